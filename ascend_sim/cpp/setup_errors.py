"""What keeps this machine from building any C++. None of it is a fault of the learner's code."""

from ascend_sim.i18n import N_, Message, fold
from ascend_sim.installing import pip_install

ZIGLANG = "ziglang>=0.17"  # the `cpp` extra, which pip can get without a source of this package


class SetupError(RuntimeError):
    """The compiler or the cache cannot be used. The message gives the cause and the cure."""

    def _render_traceback_(self) -> list[str]:
        """A notebook shows the message alone."""
        return fold(str(self)).splitlines()


class NoCompiler(SetupError):
    """`problem` is the message without the command that installs one."""

    def __init__(self, problem: Message) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return self._with_cure(in_notebook=False)

    def _render_traceback_(self) -> list[str]:
        return fold(self._with_cure(in_notebook=True)).splitlines()

    def _with_cure(self, in_notebook: bool) -> str:
        cure = N_("Install a compiler with this command (about 100 MB), and then try again:")
        command = pip_install(f'"{ZIGLANG}"', in_notebook)
        return f"{self.problem + cure}\n    {command}"
