"""Checking what a picture is asked to draw: runs, blocks, numbers and labelled entries."""

import math
import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascend_sim.arguments import whole_number
from ascend_sim.i18n import N_, tr
from ascend_sim.runtime.run import Run
from ascend_sim.viz.drawing.fallback import as_label
from ascend_sim.viz.drawing.faults import fault_of
from ascend_sim.viz.drawing.text import Words
from ascend_sim.viz.drawing.wording import (
    n_blocks,
)

# An exception stands for its `.run`.
RunLike = Run | Exception
RunsLike = RunLike | Mapping[Any, RunLike]

_UNITS = {"aicore": ("AI Core", "pipeline"), "aicpu": ("AI CPU", "shard_timeline")}


def as_run(given: object, argument: Words = "run", unit: str | None = "aicore") -> Run:
    run = getattr(given, "run", None) if isinstance(given, Exception) else given
    if isinstance(run, Run):
        if unit not in (None, run.unit):
            where, picture = _UNITS[run.unit]
            raise ValueError(
                tr(
                    "{name} ran on the {unit}: draw it with viz.{picture}",
                    name=run.name,
                    unit=where,
                    picture=picture,
                )
            )
        return run
    if isinstance(given, Exception):
        raise ValueError(
            tr(
                "this {kind} holds no run to draw, as no launch led to it: {error}",
                kind=type(given).__name__,
                error=given,
            )
        )
    raise TypeError(
        tr(
            "{argument} must be a Run, which a launch such as kernel[1](x, y) returns, or a "
            "KernelError, not {kind}",
            argument=argument,
            kind="None" if given is None else type(given).__name__,
        )
    )


def as_runs(runs: object, most: int) -> dict[str, Run]:
    """Runs by label. A lone run is labelled with its kernel's name."""
    if not isinstance(runs, Mapping):
        run = as_run(runs, N_("runs, unless it is a dict of runs by label,"))
        return {run.name: run}
    check_entries("runs", runs, most, '{"mine": run}')
    return {as_label(label): as_run(run, f"runs[{label!r}]") for label, run in runs.items()}


def choose_block(block: int | None, *runs: Run) -> int:
    """The block asked for; if none was, the one at fault, or else the first."""
    if block is None:
        return next((fault.block for fault in map(fault_of, runs) if fault), 0)
    blocks = max(run.blocks for run in runs)
    if not 0 <= whole_number("block", block) < blocks:
        raise ValueError(
            tr(
                "block must be from 0 to {last:,}, as the launch had {blocks}, not {block}",
                last=blocks - 1,
                blocks=n_blocks(blocks),
                block=block,
            )
        )
    return int(block)


def up_to(name: str, value: int | None, last: int) -> int:
    """`value`, or `last` in place of None."""
    return last if value is None else whole_number(name, value, 0, last)


def check_entries(name: str, entries: object, most: int, example: str) -> None:
    """A dict by label, with no more entries than the picture has room for."""
    if not isinstance(entries, Mapping):
        raise TypeError(
            tr(
                "{name} must be a dict with labels as its keys, as in {example}",
                name=name,
                example=example,
            )
        )
    if not 1 <= len(entries) <= most:
        raise ValueError(
            tr(
                "{name} must have from 1 to {most} entries, not {given}",
                name=name,
                most=most,
                given=len(entries),
            )
        )


def finite(name: Words, value: Any) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(tr("{name} must be a number, not {value!r}", name=name, value=value))
    if not math.isfinite(value):
        raise ValueError(tr("{name} must be finite, not {value}", name=name, value=value))
    return float(value)


def floats(name: str, values: object, gaps: bool = False) -> NDArray[np.float64]:
    """With `gaps`, the array may hold None, NaN or infinity."""
    try:
        array = np.asarray(values, float)
    except (TypeError, ValueError):
        raise TypeError(
            tr(
                "{name} must hold numbers, in lists of one length; for a run, take duration_us",
                name=name,
            )
        ) from None
    if not (gaps or np.isfinite(array).all()):
        raise ValueError(tr("{name} must hold finite numbers only", name=name))
    return array
