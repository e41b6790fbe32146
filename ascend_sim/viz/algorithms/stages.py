"""The arrays in which a kernel records its tile after each stage, checked for drawing."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

MOST_LANES = 16
MOST_STAGES = 10


def recorded(name: str, rows: ArrayLike) -> NDArray[Any]:
    """A row for the input, and one for the state after each stage."""
    table = _integers(name, rows)
    if table.ndim != 2 or not (2 <= len(table) <= MOST_STAGES + 1 and table.shape[1] >= 2):
        raise ValueError(
            f"{name} must have a row for the input and one for each of 1 to {MOST_STAGES} stages, "
            f"of 2 lanes or more, not the shape {table.shape}"
        )
    if table.shape[1] > MOST_LANES:
        raise ValueError(
            f"{name} has {table.shape[1]:,} lanes, and at most {MOST_LANES} can be drawn: "
            f"pass the first few, as in {name}[:, :{MOST_LANES}]"
        )
    return table


def shaped(name: str, rows: ArrayLike, shape: tuple[int, ...], meaning: str) -> NDArray[Any]:
    table = _integers(name, rows)
    if table.shape != shape:
        raise ValueError(f"{name} must have {meaning}, so the shape {shape}, not {table.shape}")
    return table


def _integers(name: str, rows: ArrayLike) -> NDArray[Any]:
    table = np.asarray(rows)
    if table.dtype.kind not in "iu":
        raise TypeError(f"{name} must be an array of integers, not of {table.dtype}")
    return table
