"""What a picture is of: the run behind an argument, its block, and its fault."""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Mapping
from typing import Any

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.runtime.run import Run
from ascend_sim.trace.records import Region
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.style import FONT_POINTS, LINE, MARGIN, Picture
from ascend_sim.viz.drawing.text import drawable, many, wrap

# An exception stands for its `.run`.
Subject = Run | Exception
Subjects = Subject | Mapping[Any, Subject]

_UNITS = {"aicore": ("AI Core", "pipeline"), "aicpu": ("AI CPU", "shard_timeline")}


def as_run(subject: object, argument: str = "run", unit: str | None = "aicore") -> Run:
    run = getattr(subject, "run", None) if isinstance(subject, Exception) else subject
    if isinstance(run, Run):
        if unit not in (None, run.unit):
            where, picture = _UNITS[run.unit]
            raise ValueError(f"{run.name} ran on the {where}: draw it with viz.{picture}")
        return run
    if isinstance(subject, Exception):
        raise ValueError(
            f"this {type(subject).__name__} holds no run to draw, as no launch led to it: {subject}"
        )
    raise TypeError(
        f"{argument} must be a Run, which a launch such as kernel[1](x, y) returns, or a "
        f"KernelError, not {'None' if subject is None else type(subject).__name__}"
    )


def as_runs(subjects: object, most: int) -> dict[str, Run]:
    """Runs by label. A lone run is labelled with its kernel's name."""
    if not isinstance(subjects, Mapping):
        run = as_run(subjects, "runs, unless it is a dict of runs by label,")
        return {run.name: run}
    if not 1 <= len(subjects) <= most:
        raise ValueError(f"runs must hold from 1 to {most} runs, not {len(subjects)}")
    return {str(label): as_run(run, f"runs[{label!r}]") for label, run in subjects.items()}


def fault_of(run: Run) -> Finding | None:
    return run.error or next(iter(run.findings), None)


def choose_block(block: int | None, *runs: Run) -> int:
    """The block asked for; if none was, the one at fault, or else the first."""
    if block is None:
        return next((fault.block for fault in map(fault_of, runs) if fault), 0)
    blocks = max(run.blocks for run in runs)
    if not 0 <= whole("block", block) < blocks:
        raise ValueError(
            f"block must be from 0 to {blocks - 1:,}, as the launch had {many(blocks, 'block')}, "
            f"not {block}"
        )
    return int(block)


def whole(name: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None


def finite(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not math.isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}")
    return float(value)


def fault_lines(run: Run) -> list[str]:
    """The fault's kind, place and problem, wrapped for a picture. Empty for a sound run."""
    fault = fault_of(run)
    if fault is None:
        return []
    others = "" if run.error or len(run.findings) < 2 else f" (first of {len(run.findings)})"
    place = f", {fault.lines[0][1]}" if fault.lines else ""
    who = fault.who or f"block {fault.block}"
    verb = "Stopped by" if run.error else "Went on after"
    text = f"✖ {verb} [{fault.kind}]{others} in {who}{place}: {fault.problem}"
    return wrap(text.replace("`", ""), style.WIDTH_INCHES - 2 * MARGIN, FONT_POINTS, 3)


def write_fault(picture: Picture, down: float, run: Run) -> float:
    """Write `fault_lines` from `down` on, and return the level of the next line."""
    for line in fault_lines(run):
        picture.write(MARGIN, down, line, color=style.FAULT)
        down += LINE
    return down


def buffer_name(region: Region) -> str:
    """The learner's name for a buffer, with its line where the font cannot spell the name."""
    name = drawable(region.name)
    return name if name == region.name or not region.site else f"{name} (line {region.site.line})"
