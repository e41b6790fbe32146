"""What a compiler says, cut down to its first errors at the learner's own lines."""

from collections.abc import Mapping

from ascend_sim.cpp.sources import Source


class CompileError(Exception):
    """The source does not compile. `output` is all that the compiler said."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output

    def _render_traceback_(self) -> list[str]:
        """A notebook shows the message alone."""
        return f"CompileError: {self}".splitlines()


def explained(output: str, sources: Mapping[str, Source]) -> CompileError:
    """`sources` are by the names under which the compiler knows them."""
    return CompileError(output[:6000], output)
