"""The fault of a run, and what its time leaves out, as its pictures name them."""

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.diagnostics.phrases import UNCHARGED
from ascend_sim.display.palette import FAULT, MUTED
from ascend_sim.i18n import N_, tr
from ascend_sim.runtime.run import Run
from ascend_sim.viz.drawing.style import FONT_POINTS, LINE, MARGIN, ROOM, Picture
from ascend_sim.viz.drawing.text import wrap

_STOPPED = N_("✖ Stopped by {kind} in {where}: {problem}")
_CONTINUED = N_("✖ Continued after {kind} in {where}: {problem}")


def fault_of(run: Run) -> Finding | None:
    return run.error or next(iter(run.findings), None)


def fault_lines(run: Run) -> list[str]:
    """The fault's kind, place and problem, wrapped for a picture. Empty for a sound run."""
    fault = fault_of(run)
    if fault is None:
        return []
    kind = f"[{fault.kind}]"
    if not run.error and len(run.findings) > 1:
        kind = tr("{kind} (first of {total})", kind=kind, total=len(run.findings))
    where = fault.who or tr("block {block}", block=fault.block)
    if fault.lines:
        where = tr("{who}, {place}", who=where, place=fault.lines[0][1])
    outcome = _STOPPED if run.error else _CONTINUED
    text = outcome.text({"kind": kind, "where": where, "problem": fault.problem})
    return wrap(text, ROOM, FONT_POINTS, 3)


def write_fault(picture: Picture, down: float, run: Run) -> float:
    """Write `fault_lines` from `down` on, and return the level of the next line."""
    for line in fault_lines(run):
        picture.write(MARGIN, down, line, color=FAULT)
        down += LINE
    return down


def remarks_height(run: Run) -> float:
    return LINE * (len(fault_lines(run)) + (not run.charges_arithmetic))


def write_remarks(picture: Picture, down: float, run: Run) -> float:
    """As `write_fault`, for a picture of where the time goes."""
    if not run.charges_arithmetic:
        picture.write(MARGIN, down, UNCHARGED, color=MUTED)
        down += LINE
    return write_fault(picture, down, run)
