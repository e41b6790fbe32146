"""What keeps this machine from building any C++. None of it is a fault of the learner's code."""

from ascend_sim.i18n import N_, Message, fold
from ascend_sim.installing import pip_install

ZIGLANG = "ziglang>=0.17,<0.18"  # the `cpp` extra, which pip can get without this package


class SetupError(RuntimeError):
    """The compiler or the cache cannot be used. The message gives the cause and the cure."""

    def _render_traceback_(self) -> list[str]:
        """A notebook shows the message alone."""
        return fold(str(self)).splitlines()


class CannotStart(SetupError):
    """A compiler, or the program that it has made, does not run."""

    def __init__(self, problem: Message) -> None:
        super().__init__(problem)
        self.problem = problem


class NoCompiler(SetupError):
    """`problem` is the message without its cure, which is pip's `install` with `arguments`."""

    def __init__(self, problem: Message, reinstall: bool = False) -> None:
        super().__init__(problem)
        self.problem = problem
        self.arguments = [*["--force-reinstall"] * reinstall, ZIGLANG]

    def __str__(self) -> str:
        return self._with_cure(in_notebook=False)

    def _render_traceback_(self) -> list[str]:
        return fold(self._with_cure(in_notebook=True)).splitlines()

    def command(self, in_notebook: bool = False) -> str:
        *flags, requirement = self.arguments
        return pip_install(" ".join([*flags, f'"{requirement}"']), in_notebook)

    def _with_cure(self, in_notebook: bool) -> str:
        cure = N_("Install a compiler with this command (about 100 MB), and then try again:")
        return f"{self.problem + cure}\n    {self.command(in_notebook)}"
