"""Finding the learner's name for a buffer, so that messages and pictures can use it."""

import ast
import dis
import linecache
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from operator import length_hint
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
    names = _names_at(frame.f_code.co_filename, frame.f_code, frame.f_lasti)
    if len(names) < 2:
        return next(iter(names), None)
    # As in `a, b = (make() for _ in range(2))`. A generator keeps its iterator in ".0".
    left = length_hint(frame.f_locals.get(".0"), len(names))
    return names[-1 - left] if left < len(names) else None


@lru_cache(maxsize=1024)  # each block asks again
def _names_at(filename: str, code: CodeType, offset: int) -> list[str | None]:
    _, end_line, _, end_column = next(islice(code.co_positions(), offset // 2, None))
    source = "".join(linecache.getlines(filename))
    return _named_results(source).get((end_line, end_column), [])


@lru_cache(maxsize=32)
def _named_results(source: str) -> dict[tuple[int | None, int | None], list[str | None]]:
    """The names that each expression is assigned or passed to, by where the expression ends."""
    pairs: list[tuple[list[str | None], ast.expr]] = []
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError:  # a cell with IPython's own syntax in it
        return {}
    for node in nodes:
        match node:
            case ast.keyword(name, value):
                pairs.append(([name], value))
            case ast.Assign([ast.Tuple(targets), *_], ast.Tuple(values)):
                pairs += [([_name(t)], value) for t, value in zip(targets, values, strict=False)]
            case ast.Assign([ast.Tuple(targets), *_], ast.GeneratorExp(value, [loop])):
                pairs += [(list(map(_name, targets)), value)] * (not loop.ifs)
            case ast.Assign([target, *_], value):
                pairs.append(([_name(target)], value))
    named = ((names, part) for names, value in pairs if any(names) for part in _viewed(value))
    return {(part.end_lineno, part.end_col_offset): names for names, part in named}


def _name(target: ast.expr) -> str | None:
    return getattr(target, "id", None) or getattr(target, "attr", None)


def _viewed(value: ast.expr) -> Iterator[ast.expr]:
    """An expression, and what it is a view of: `f()` in `f()[8:]`, `f() + 8` and `f().g()`."""
    yield value
    match value:
        case ast.Subscript(inner) | ast.BinOp(inner) | ast.Call(ast.Attribute(inner)):
            yield from _viewed(inner)
