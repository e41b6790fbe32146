"""Lesson 17: two kernels' lines, paired by their traces, and a kernel with one change made."""

from dataclasses import dataclass
from typing import NamedTuple

from ascend_sim import cpp
from ascend_sim.cpp.kernel import CppKernel
from ascend_sim.display.html import templates
from ascend_sim.i18n import N_, Np_
from ascend_sim.runtime.run import Run
from ascend_sim.trace.pipes import PIPE_LABELS
from ascend_sim.trace.records import Instruction, ScalarOps
from ascend_sim.trace.sites import Site


class Pair(NamedTuple):
    """One instruction, and the line that issued it in each language."""

    pipe: str
    python: Site
    cpp: Site


@dataclass(frozen=True, repr=False)
class LineByLine:
    pairs: tuple[Pair, ...]

    def _repr_html_(self) -> str:
        template = templates("ascend_sim.course").get_template("line_by_line.html")
        headings = N_("pipe"), "Python", Np_("its number", "line"), "Ascend C"
        return template.render(pairs=self.pairs, headings=headings)

    def __repr__(self) -> str:
        return "\n".join(f"{p.pipe:5}{p.python.text}\n     {p.cpp.text}" for p in self.pairs)


def line_by_line(python: Run, ascend_c: Run) -> LineByLine:
    """The last tile of block 0, in two runs that issue the same instructions."""
    left, right = _last_tile(python), _last_tile(ascend_c)
    if [(each.pipe, each.op) for each in left] != [(each.pipe, each.op) for each in right]:
        problem = N_(
            "the two kernels do not make the same calls in the same order, so their lines cannot "
            "be paired. Compare them with viz.pipeline."
        )
        raise ValueError(str(problem))
    both = zip(left, right, strict=True)
    return LineByLine(tuple(Pair(PIPE_LABELS[a.pipe], a.site, b.site) for a, b in both))


def _last_tile(run: Run) -> list[Instruction]:
    """A tile ends when its output buffer is freed, so it starts after the last but one of those."""
    calls = [each for each in run.trace if each.block == 0 and not isinstance(each, ScalarOps)]
    ends = [0, *(i + 1 for i, each in enumerate(calls) if each.site is calls[-1].site)]
    return calls[ends[-2] :] if calls else []


def with_change(kernel: CppKernel, old: str, new: str) -> CppKernel:
    """Compile a copy of a kernel's `%%ascendc` cell, with each `old` replaced by `new`.

    The copy is called source.cpp, and its lines have the same numbers as the cell's.
    """
    code = "\n" + kernel.cell.partition("\n")[2]
    if old not in code:
        problem = N_("the cell that defines {kernel} does not contain {old!r}.")
        raise ValueError(str(problem.given(kernel=kernel.__name__, old=old)))
    changed: CppKernel = getattr(cpp.compile(code.replace(old, new)), kernel.__name__)
    return changed
