"""What keeps this machine from building any C++. None of it is a fault of the learner's code."""

from ascend_sim.i18n import N_, Message, fold, joined
from ascend_sim.installing import pip_install

ZIGLANG = "ziglang>=0.17,<0.18"  # the `cpp` extra, which pip can get without this package
_INSTALL = N_("Install a compiler with this command (100 MB), and try again with no restart:")


class SetupError(RuntimeError):
    """The compiler or the cache cannot be used."""

    def __init__(self, problem: Message, cure: Message | str = "") -> None:
        super().__init__(problem, cure)
        self.problem, self.cure = problem, cure

    def __str__(self) -> str:
        return joined(self.problem, self.cure)

    def _render_traceback_(self) -> list[str]:
        """A notebook shows the message alone."""
        return fold(str(self)).splitlines()


class CannotStart(SetupError):
    """A compiler, or the program that it has made, does not run."""


class NoCompiler(SetupError):
    """Its cure is one command: pip's `install`, with `arguments`."""

    def __init__(self, problem: Message, reinstall: bool = False) -> None:
        self.arguments = [*["--force-reinstall"] * reinstall, ZIGLANG]
        super().__init__(problem, self._command(in_notebook=False))

    def __str__(self) -> str:
        return f"{self.problem + _INSTALL}\n    {self.cure}"

    def _render_traceback_(self) -> list[str]:
        return [*fold(str(self.problem + _INSTALL)).splitlines(), f"    {self._command(True)}"]

    def _command(self, in_notebook: bool) -> str:
        *flags, requirement = self.arguments
        return pip_install(" ".join([*flags, f'"{requirement}"']), in_notebook)
