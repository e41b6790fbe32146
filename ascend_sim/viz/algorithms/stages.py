"""The arrays in which a kernel records its tile after each stage, checked for drawing."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ascend_sim.i18n import Message, tr

MOST_LANES = 16
MOST_STAGES = 10


def recorded(name: str, rows: ArrayLike) -> NDArray[Any]:
    """A row for the input, and one for the state after each stage."""
    table = _integers(name, rows)
    if table.ndim != 2 or not (2 <= len(table) <= MOST_STAGES + 1 and table.shape[1] >= 2):
        raise ValueError(
            tr(
                "{name} must have a row for the input and one for each of 1 to {most} stages, "
                "of 2 lanes or more, not the shape {shape}",
                name=name,
                most=MOST_STAGES,
                shape=table.shape,
            )
        )
    if table.shape[1] > MOST_LANES:
        raise ValueError(
            tr(
                "{name} has {lanes:,} lanes, and at most {most} can be drawn: "
                "pass the first few, as in {name}[:, :{most}]",
                name=name,
                lanes=table.shape[1],
                most=MOST_LANES,
            )
        )
    return table


def shaped(name: str, rows: ArrayLike, shape: tuple[int, ...], meaning: Message) -> NDArray[Any]:
    table = _integers(name, rows)
    if table.shape != shape:
        raise ValueError(
            tr(
                "{name} must have {meaning}, so the shape {shape}, not {given}",
                name=name,
                meaning=meaning,
                shape=shape,
                given=table.shape,
            )
        )
    return table


def _integers(name: str, rows: ArrayLike) -> NDArray[Any]:
    table = np.asarray(rows)
    if table.dtype.kind not in "iu":
        raise TypeError(
            tr("{name} must be an array of integers, not of {dtype}", name=name, dtype=table.dtype)
        )
    return table
