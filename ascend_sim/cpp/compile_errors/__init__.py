"""What a compiler says, cut down to its first errors at the learner's own lines."""

from collections.abc import Iterable

from ascend_sim.cpp.compile_errors.complaints import complaints_in
from ascend_sim.cpp.compile_errors.explaining import Explainer, Explanation
from ascend_sim.cpp.preprocessed import Preprocessed
from ascend_sim.cpp.sources import Source
from ascend_sim.i18n import N_, fold

_ERRORS_SHOWN = 3
_LAST_LINES_SHOWN = 10


class CompileError(Exception):
    """The source does not compile. `output` is all that the compiler said."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output

    def _render_traceback_(self) -> list[str]:
        """A notebook shows the message alone."""
        return fold(f"CompileError: {self}").splitlines()


def explained(
    output: str, main: Source, source: Preprocessed | None, defines: Iterable[str] = ()
) -> CompileError:
    """There is no `source` if the preprocessor itself has failed."""
    explainer, shown = Explainer(main, source, defines), list[Explanation]()
    has_more = False
    for complaint in complaints_in(output):
        explanation = explainer.explain(complaint)
        if any(explanation.keys & other.keys or not explanation.lines for other in shown):
            continue
        if has_more := len(shown) == _ERRORS_SHOWN:
            break
        shown.append(explanation)
        if explanation.causes_others:
            break
    parts = [explanation.text() for explanation in shown]
    if not parts:
        parts.append(str(N_("the compiler has failed, and names no line.")))
        parts += [f"    {line}" for line in output.splitlines()[-_LAST_LINES_SHOWN:]]
    if has_more:
        parts.append(str(N_("More errors follow. Fix the first one first: it may cause the rest.")))
    return CompileError("\n".join(parts), output)
