"""What is special about an answer in C++. Only such an answer makes this import `cpp`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from ascend_sim.course.checks.exercise import Cause, CheckFailed
from ascend_sim.course.operator_projects import OperatorProject
from ascend_sim.diagnostics.findings import source_line
from ascend_sim.i18n import N_, Message
from ascend_sim.runtime.run import Run
from ascend_sim.trace.accesses import AccessKind
from ascend_sim.trace.records import ScalarOps
from ascend_sim.trace.regions import UB, Region
from ascend_sim.trace.sites import Site

WANTS_PYTHON = N_(
    "This exercise is answered in Python, and your answer is in Ascend C. Write it as the "
    "exercise's own cell does, without %%ascendc."
)
_WANTS_CPP = N_(
    "This exercise is answered in Ascend C, and your answer is in Python. Write it in a cell that "
    "starts with %%ascendc."
)
# Enough for a tail and a tiling struct in each block, and for a sum or two from each row.
_ACCESSES_PER_BLOCK = 32
_ELEMENTS_PER_ACCESS = 32


def is_cpp(thing: object) -> bool:
    """An answer or an error that comes from `ascend_sim.cpp`, or an operator project."""
    from_cpp = type(thing).__module__.startswith("ascend_sim.cpp.")
    return from_cpp or isinstance(thing, OperatorProject)


def cells_of(answer: object) -> list[str]:
    """The text of the cells that hold its C++."""
    return answer.cells() if isinstance(answer, OperatorProject) else [getattr(answer, "cell", "")]


def is_setup_error(error: BaseException) -> bool:
    """The machine cannot compile, which says nothing about the answer."""
    if not is_cpp(error):
        return False
    from ascend_sim.cpp.setup_errors import SetupError

    return isinstance(error, SetupError)


def is_compile_error(error: BaseException) -> bool:
    if not is_cpp(error):
        return False
    from ascend_sim.cpp import CompileError

    return isinstance(error, CompileError)


def wrong_language(problem: Message) -> CheckFailed:
    return CheckFailed(str(problem), cause=Cause.WRONG_LANGUAGE)


def require_language(answer: object, cpp: bool) -> None:
    if is_cpp(answer) != cpp:
        raise wrong_language(_WANTS_CPP if cpp else WANTS_PYTHON)


def require_compiled(answer: object) -> None:
    from ascend_sim.cpp.unbuilt import UnbuiltKernel

    if isinstance(answer, UnbuiltKernel):
        with failing_if_uncompiled():
            answer.refuse()


@contextmanager
def failing_if_uncompiled() -> Iterator[None]:
    """A template, or code for one chip, is compiled only when it is launched."""
    try:
        yield
    except Exception as error:
        if is_compile_error(error):
            raise CheckFailed(str(error), cause=Cause.COMPILE_ERROR) from None
        raise


@contextmanager
def quiet_operators() -> Iterator[None]:
    """An operator prints its warnings, and a check puts them under its verdict."""
    from ascend_sim.cpp.operators.operator import prints_warnings

    token = prints_warnings.set(False)
    try:
        yield
    finally:
        prints_warnings.reset(token)


def refuse_scalar_work(runs: list[Run], elements: int, allowed: int) -> None:
    """Scalar arithmetic is free, but data can reach it only through scalar loads and stores.

    So a timed answer may make few of them: `allowed`, and a share of its `elements`.
    """
    by_line: Counter[Site] = Counter()
    for run in runs:
        by_line += _scalar_accesses(run)
    blocks = sum(run.blocks for run in runs)
    limit = allowed + elements // _ELEMENTS_PER_ACCESS + _ACCESSES_PER_BLOCK * blocks
    if by_line.total() > limit:
        ((site, _),) = by_line.most_common(1)
        problem = N_(
            "Its results are right, but it makes {count:,} scalar loads and stores, and the limit "
            "is {limit:,}. Most are made here:",
            count=by_line.total(),
            limit=limit,
        )
        cure = N_(
            "Scalar arithmetic in C++ takes no modelled time, so this exercise times only vector "
            "and copy work. Process the elements with vector calls. Keep GetValue, SetValue and "
            "pointers for a few values, such as the tiling or a reduced sum."
        )
        message = f"{problem}\n{source_line(site)}\n{cure}"
        raise CheckFailed(message, cause=Cause.SCALAR_WORK, run=runs[-1])


def _scalar_accesses(run: Run) -> Counter[Site]:
    """An array in GM, such as the tiling, counts for no more loads than it has bytes."""
    by_line: Counter[Site] = Counter()
    loads: Counter[Region] = Counter()
    for record in run.trace:
        if isinstance(record, ScalarOps) and record.op == AccessKind.SET_VALUE:
            by_line[record.site] += record.work.count
        elif isinstance(record, ScalarOps) and record.op == AccessKind.GET_VALUE:
            region, count = record.reads[0].region, record.work.count
            if region.memory != UB:
                count = min(count, region.size - loads[region])
                loads[region] += count
            by_line[record.site] += count
    return by_line
