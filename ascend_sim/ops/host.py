"""The host's share of every operator: checking arguments, choosing cores, budgeting steps."""

import math
import numbers
from contextlib import AbstractContextManager
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ascend_sim.arguments import whole_number
from ascend_sim.diagnostics.findings import Finding, KernelError, Kind
from ascend_sim.diagnostics.phrases import NO_COMPILE
from ascend_sim.i18n import N_, Message, tr
from ascend_sim.runtime.budget import DEFAULT_MAX_STEPS
from ascend_sim.runtime.settings import current_settings, simulate

_MOST_SELECTED = 1 << 28
# One compare of 32-bit lanes.
_SMALLEST_TILE = 64
# A shorter tile is mostly start-up time, so a short input is not spread any thinner.
_SMALLEST_SHARE = 256
# For small buffers, and for rounding each buffer up to 32 B.
_UB_RESERVE = 256
# More than the simulator spends on one round of a tile's calls, and on one row of a table.
_STEPS_PER_ROUND = 2000
_STEPS_PER_ROW = 2000


def as_keys(keys: Any, name: str = "keys") -> NDArray[np.int64]:
    """A contiguous 1-D int64 array. Narrower integers are widened; uint64 keeps its bits."""
    if isinstance(keys, list | tuple | range) and all(_is_integer(key) for key in keys):
        # NumPy would turn a list with both -1 and 2**63 in it into floats.
        if outside := [key for key in keys if not -(1 << 63) <= int(key) < 1 << 64]:
            raise ValueError(
                tr("{name} holds {key}, which does not fit in 64 bits", name=name, key=outside[0])
            )
        return np.array([int(key) % (1 << 64) for key in keys], np.uint64).view(np.int64)
    try:
        array = np.asarray(keys)
    except ValueError:
        raise ValueError(
            tr("{name} must be 1-D, not a list of lists: concatenate its rows", name=name)
        ) from None
    if array.dtype.kind not in "iu":
        cure = N_("map text to integers with datasets.text_ids")
        if array.dtype.kind not in "USO":
            cure = N_("a float cannot hold a 64-bit ID, so keep IDs as integers from the start")
        raise TypeError(
            tr(
                "{name} must be integers, not {dtype}: {fix}",
                name=name,
                dtype=array.dtype,
                fix=cure,
            )
        )
    if array.ndim != 1:
        raise ValueError(
            tr(
                "{name} must be 1-D, not of shape {shape}: use np.ravel({name})",
                name=name,
                shape=array.shape,
            )
        )
    return np.ascontiguousarray(array.astype(np.int64, copy=False))


def as_ordered_keys(keys: Any, name: str = "keys") -> NDArray[np.int64]:
    """As `as_keys`, for an operator whose order would change if a key were taken by its bits."""
    array = as_keys(keys, name)
    given = keys if isinstance(keys, list | tuple | range) else np.asarray(keys)
    if not isinstance(given, np.ndarray) or given.dtype.kind == "u":
        for index in np.flatnonzero(array < 0):
            if given[index] >= 0:
                raise ValueError(
                    tr(
                        "{name}[{index}] is {value}, and from 2**63 on a key would sort as a "
                        "negative int64: if that order will do, pass {name} as uint64 "
                        ".view(np.int64)",
                        name=name,
                        index=index,
                        value=given[index],
                    )
                )
    return array


def as_row_numbers(ids: Any, rows: int) -> NDArray[np.int64]:
    array = as_keys(ids, "ids")
    if (outside := np.flatnonzero((array < 0) | (array >= rows))).size:
        index = int(outside[0])
        given = ids if isinstance(ids, list | tuple | range) else np.asarray(ids)
        raise ValueError(
            tr(
                "ids[{index}] is {value}, but must be 0 or more and less than the table's "
                "{rows:,} rows: map raw IDs to rows first, with ops.hash_bucket",
                index=index,
                value=given[index],
                rows=rows,
            )
        )
    return array


def as_table(table: Any) -> NDArray[Any]:
    """A contiguous array of numbers, whose first axis counts its rows."""
    array = _as_array(table, "table")
    if array.dtype.kind not in "biufc":
        raise TypeError(tr("table must hold numbers, not {dtype}", dtype=array.dtype))
    if array.ndim == 0:
        raise ValueError(
            tr("table must have a row for each ID, not be the single number {table!r}", table=table)
        )
    return np.ascontiguousarray(array)


def as_selection(x: Any, mask: Any) -> tuple[NDArray[Any], NDArray[np.bool_], tuple[int, ...]]:
    """Contiguous values and a bool mask, and the shape that the two broadcast to."""
    values, chosen = _as_array(x, "x"), _as_array(mask, "mask")
    if values.dtype.kind not in "biuf" or values.itemsize > 8:
        raise TypeError(
            tr(
                "x must hold bools, integers or floats up to 64 bits, not {dtype}",
                dtype=values.dtype,
            )
        )
    if chosen.dtype != bool and (chosen.size or not isinstance(mask, list | tuple)):
        raise TypeError(
            tr("mask must be bool, not {dtype}: compare it, as in mask != 0", dtype=chosen.dtype)
        )
    try:
        shape = np.broadcast_shapes(values.shape, chosen.shape)
    except ValueError:
        raise ValueError(
            tr(
                "mask has the shape {mask}, which does not broadcast with x's {shape}: from the "
                "last axis back, their extents must be equal or 1",
                mask=chosen.shape,
                shape=values.shape,
            )
        ) from None
    if math.prod(shape) > _MOST_SELECTED:
        raise ValueError(
            tr(
                "x and mask broadcast to {shape}, and the limit is {most:,}",
                shape=shape,
                most=_MOST_SELECTED,
            )
        )
    return np.asarray(values, order="C"), np.asarray(chosen, bool, order="C"), shape


def as_float32(values: Any, name: str) -> NDArray[np.float32]:
    """A list has no type of its own, so it is converted; an array is never rounded in silence."""
    array = _as_array(values, name)
    listed = isinstance(values, list | tuple) and array.dtype.kind in "iuf"
    if not listed and array.dtype.name != "float32":
        raise TypeError(
            tr(
                "{name} must be float32, not {dtype}: pass np.asarray({name}, np.float32)",
                name=name,
                dtype=array.dtype,
            )
        )
    return np.asarray(array, np.float32, order="C")


def as_summands(x: Any) -> NDArray[Any]:
    """A contiguous 1-D array of int32, int64 or float32. A list becomes one of the last two."""
    if isinstance(x, list | tuple | range) and all(type(value) is int for value in x):
        return as_keys(x, "x")
    array = _as_array(x, "x")
    if isinstance(x, list | tuple) and array.dtype.kind == "f":
        array = array.astype(np.float32)
    if array.dtype.name not in ("int32", "int64", "float32"):
        raise TypeError(
            tr("x must be int32, int64 or float32, not {dtype}: use .astype", dtype=array.dtype)
        )
    if array.ndim != 1:
        raise ValueError(
            tr("x must be 1-D, not of shape {shape}: use np.ravel(x)", shape=array.shape)
        )
    return np.ascontiguousarray(array, array.dtype.name)


def finite_number(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real) or isinstance(value, bool):
        raise TypeError(tr("{name} must be a number, not {value!r}", name=name, value=value))
    if not abs(float(value)) <= float(np.finfo(np.float32).max):
        raise ValueError(
            tr("{name} must be finite as a float32, not {value}", name=name, value=value)
        )
    return float(value)


def chip_has(call: str, dtype: str) -> bool:
    return dtype in current_settings().chip.types.get(call, ())


def has_wide_lanes() -> bool:
    """Does the vector unit compute on int64? If not, the kernels of `ops.narrow` do the work."""
    return chip_has("add", "int64")


def refuse(problem: Message, cure: Message) -> NoReturn:
    """The chip lacks what an operator needs. A message may name it as `{chip}`."""
    chip = current_settings().chip.name
    finding = Finding(Kind.UNSUPPORTED, 0, problem, NO_COMPILE, cure, (), chip=chip)
    finding.actor = N_("the host")
    raise KernelError(finding)


def choose_cores(cores: Any, useful: int) -> int:
    """The caller's number of cores, or as many as have something worth doing."""
    available = current_settings().chip.cores
    if cores is None:
        return max(min(useful, available), 1)
    return whole_number("cores", cores, 1, available)


def ub_bytes_beside_threads() -> int:
    chip = current_settings().chip
    return chip.ub_bytes - chip.data_cache_min_bytes


def rows_that_fit(bytes_per_row: int) -> int:
    return max((current_settings().chip.ub_bytes - _UB_RESERVE) // bytes_per_row, 1)


def largest_tile(bytes_per_element: int) -> int:
    """The greatest power of two that fits in UB."""
    return max(1 << (rows_that_fit(bytes_per_element).bit_length() - 1), _SMALLEST_TILE)


def choose_tiling(
    n: int, cores: Any, per_core: int, bytes_per_element: int, for_one_core: int = 0
) -> tuple[int, int]:
    """The blocks to launch, and a power of two that gives each one tile if UB can hold it.

    Up to `for_one_core` elements, cores would lose more by waiting for each other than they gain.
    """
    blocks = choose_cores(cores, -(-n // per_core) if n > for_one_core else 1)
    share = max(-(-n // blocks), min(n, _SMALLEST_SHARE), _SMALLEST_TILE)
    tile = min(1 << (share - 1).bit_length(), largest_tile(bytes_per_element))
    return (choose_cores(None, min(blocks, -(-n // tile))) if cores is None else blocks), tile


def tile_budget(n: int, tile: int, blocks: int, rounds: int = 1) -> AbstractContextManager[object]:
    """Steps for a kernel that works on each tile `rounds` times."""
    return step_budget((n // tile + blocks) * rounds * (_STEPS_PER_ROUND + tile // 4))


def row_budget(rows: int) -> AbstractContextManager[object]:
    return step_budget(rows * _STEPS_PER_ROW)


def step_budget(steps: int) -> AbstractContextManager[object]:
    """Around each launch: allow `steps` beyond the default, unless the caller has chosen a limit.

    Where vector calls may overlap, the kernels leave the barriers between them to the compiler.
    """
    settings = current_settings()
    return simulate(
        max_steps=... if settings.max_steps_chosen else DEFAULT_MAX_STEPS + steps,
        auto_sync=settings.auto_sync or not settings.chip.vector_in_order,
    )


def _as_array(values: Any, name: str) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError:
        raise ValueError(
            tr("{name} has rows of different lengths: give all its rows one length", name=name)
        ) from None


def _is_integer(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)
