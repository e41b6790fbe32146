"""Finding the learner's name for a buffer, so that messages and pictures can use it."""

import ast
import dis
import linecache
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from types import CodeType, FrameType

from ascend_sim.frontend.python.frames import is_simulator, learner_frames


def result_name() -> str | None:
    return _name_given_to_result(next(learner_frames()))


def buffer_name(owner: object) -> str | None:
    """For `tmp = scratch(pipe, n)` this is `tmp`, not the helper's one name for all of them."""
    helper, caller = (*islice(learner_frames(), 2), None)[:2]
    if helper and caller and _makes_one_buffer(helper.f_code):
        held = any(value is owner for value in helper.f_locals.values())
        if held and (name := _name_given_to_result(caller)):
            return name
    return name_of(owner)


def name_of(value: object) -> str | None:
    """What the kernel calls `value`: a variable, an attribute or an item of a list or dict."""
    for frame in reversed(list(learner_frames())):
        variables = dict(frame.f_locals)
        # Lasting names first, as a plain variable may be only that of a loop over several queues.
        owners = [held for held in variables.values() if _is_the_learners(held)]
        captured = {name: variables.get(name) for name in frame.f_code.co_cellvars}
        for names in (*map(vars, owners), captured, variables):
            for name, held in names.items():
                if held is value:
                    return str(name)
                if isinstance(held, list | tuple | dict) and len(held) <= 64:
                    for key, item in held.items() if isinstance(held, dict) else enumerate(held):
                        if item is value:
                            return f"{name}[{key!r}]"
    return None


def _is_the_learners(held: object) -> bool:
    return hasattr(held, "__dict__") and not is_simulator(type(held).__module__)


@lru_cache(maxsize=256)
def _makes_one_buffer(code: CodeType) -> bool:
    steps = list(dis.get_instructions(code))
    loops = any(step.opname == "FOR_ITER" for step in steps)
    return not loops and sum(step.argval == "init_buffer" for step in steps) == 1


def _name_given_to_result(frame: FrameType) -> str | None:
    return _name_at(frame.f_code.co_filename, frame.f_code, frame.f_lasti)


@lru_cache(maxsize=1024)  # each block asks again
def _name_at(filename: str, code: CodeType, offset: int) -> str | None:
    _, end_line, _, end_column = next(islice(code.co_positions(), offset // 2, None))
    source = "".join(linecache.getlines(filename))
    return _named_results(source).get((end_line, end_column))


@lru_cache(maxsize=32)
def _named_results(source: str) -> dict[tuple[int | None, int | None], str]:
    """The name that each expression is assigned or passed to, by where the expression ends."""
    pairs: list[tuple[ast.expr | str | None, ast.expr]] = []
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError:  # a cell with IPython's own syntax in it
        return {}
    for node in nodes:
        if isinstance(node, ast.keyword):
            pairs.append((node.arg, node.value))
        elif isinstance(node, ast.Assign):
            target, value = node.targets[0], node.value
            if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
                pairs += zip(target.elts, value.elts, strict=False)
            else:
                pairs.append((target, value))
    names: dict[tuple[int | None, int | None], str] = {}
    for named, value in pairs:
        name = getattr(named, "id", None) or getattr(named, "attr", named)
        if isinstance(name, str):
            names |= {(part.end_lineno, part.end_col_offset): name for part in _viewed(value)}
    return names


def _viewed(value: ast.expr) -> Iterator[ast.expr]:
    """An expression, and what it is a view of: `f()` in `f()[8:]`, `f() + 8` and `f().g()`."""
    yield value
    match value:
        case ast.Subscript(inner) | ast.BinOp(inner) | ast.Call(ast.Attribute(inner)):
            yield from _viewed(inner)
