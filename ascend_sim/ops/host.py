"""The host's share of every operator: checking arguments, choosing cores, budgeting steps."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascend_sim.runtime.settings import (
    DEFAULT_MAX_STEPS,
    current_settings,
    simulate,
    whole_number,
)

__all__ = ["as_keys", "choose_cores", "step_budget", "ub_bytes", "whole_number"]


def as_keys(keys: Any, name: str = "keys") -> NDArray[np.int64]:
    """A contiguous 1-D int64 array. Narrower integers are widened; uint64 keeps its bits."""
    if isinstance(keys, list | tuple | range) and all(_is_integer(key) for key in keys):
        # NumPy would turn a list with both -1 and 2**63 in it into floats.
        if outside := [key for key in keys if not -(1 << 63) <= int(key) < 1 << 64]:
            raise ValueError(f"{name} holds {outside[0]}, which does not fit in 64 bits")
        return np.array([int(key) % (1 << 64) for key in keys], np.uint64).view(np.int64)
    try:
        array = np.asarray(keys)
    except ValueError:
        raise ValueError(f"{name} must be 1-D, not a ragged list: concatenate its rows") from None
    if array.dtype.kind not in "iu":
        cure = "map text to integers with datasets.text_ids"
        if array.dtype.kind not in "USO":
            cure = "a float cannot hold a 64-bit ID, so keep IDs as integers from the start"
        raise TypeError(f"{name} must be integers, not {array.dtype}: {cure}")
    if array.ndim != 1:
        raise ValueError(f"{name} must be 1-D, not of shape {array.shape}: use np.ravel({name})")
    return np.ascontiguousarray(array.astype(np.int64, copy=False))


def choose_cores(cores: Any, useful: int) -> int:
    """The caller's number of cores, or as many as have something worth doing."""
    available = current_settings().chip.cores
    if cores is None:
        return max(min(useful, available), 1)
    return whole_number("cores", cores, 1, available)


def ub_bytes() -> int:
    return current_settings().chip.ub_bytes


def step_budget(steps: int) -> AbstractContextManager[object]:
    """Allow `steps` beyond the default, unless the caller has chosen a limit."""
    if current_settings().max_steps_chosen:
        return nullcontext()
    return simulate(max_steps=DEFAULT_MAX_STEPS + steps)


def _is_integer(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)
