"""An answer that still has its stub: not started, or written above the stub's line."""

import ast
import json
import linecache
from contextlib import suppress
from functools import cache
from traceback import FrameSummary

from ascend_sim.course import cpp_cells
from ascend_sim.course.checks.cpp_answers import cells_of
from ascend_sim.course.checks.exercise import Cause, CheckFailed
from ascend_sim.course.originals import CHINESE, course_root
from ascend_sim.course.origins import code_digest, releases
from ascend_sim.frontend.python.tracing import learners_lines
from ascend_sim.i18n import N_

_NOT_STARTED = N_("Exercise {id}: not started yet")
_UNFINISHED = N_(
    "Exercise {id} does not pass yet. `{function}` still raises NotImplementedError at line "
    "{line}. If your code is written, delete that line, and run its cell again."
)


def not_started(exercise_id: str) -> CheckFailed:
    return CheckFailed(_NOT_STARTED.text({"id": exercise_id}), cause=Cause.NOT_STARTED)


def failure_of_a_stub(exercise_id: str, error: NotImplementedError) -> CheckFailed:
    places = learners_lines(error)
    if all(_is_only_a_stub(at) or code_digest(_cell_of(at)) in _given_cells() for at in places):
        return not_started(exercise_id)
    facts = {"id": exercise_id, "function": places[0].name, "line": places[0].lineno}
    return CheckFailed(_UNFINISHED.text(facts), cause=Cause.UNFINISHED)


def is_cpp_stub(answer: object) -> bool:
    """In C++ the stub is a comment, so only cells that are as they were given are not started."""
    cells = cells_of(answer)
    has_a_stub = any(stub in cell for cell in cells for stub in cpp_cells.STUBS.values())
    return has_a_stub and all(code_digest(cell) in _given_cells() for cell in cells)


def _cell_of(place: FrameSummary) -> str:
    return "".join(linecache.getlines(place.filename))


def _is_only_a_stub(place: FrameSummary) -> bool:
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(_cell_of(place))):
            if isinstance(node, ast.FunctionDef) and node.body[-1].lineno == place.lineno:
                code = node.body[bool(ast.get_docstring(node)) :]
                return len(code) == 1 and isinstance(code[0], ast.Raise)
    return False


@cache
def _given_cells() -> set[str]:
    """The digests of the exercise notebooks' cells, in each edition and each release."""
    folder = course_root() / "exercises"
    paths = (*folder.glob("*.ipynb"), *folder.glob(f"{CHINESE}/*.ipynb"))
    notebooks = (json.loads(path.read_bytes()) for path in paths)
    today = {code_digest("".join(cell["source"])) for each in notebooks for cell in each["cells"]}
    earlier = (cells for release in releases().values() for cells in release["code"].values())
    return today.union(*earlier) - {code_digest("")}
