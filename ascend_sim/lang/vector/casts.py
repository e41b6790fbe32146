"""`cast`: converting between element types, with saturation and a choice of rounding."""

from functools import cache, partial
from typing import Any

import numpy as np

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import NO_COMPILE
from ascend_sim.i18n import N_
from ascend_sim.lang.enums import RoundMode, require_enum
from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.vector.elementwise import Operation, apply
from ascend_sim.lang.vector.lanes import UnaryRepeatParams
from ascend_sim.runtime.block import Block

_NEAREST = (RoundMode.CAST_NONE, RoundMode.CAST_RINT)
_ROUNDINGS = {"CAST_FLOOR": np.floor, "CAST_CEIL": np.ceil, "CAST_TRUNC": np.trunc}
_INTEGERS = [np.dtype(f"{kind}{size}") for kind in "iu" for size in (1, 2, 4, 8)]
_LIMITS = {dtype: (np.iinfo(dtype).min, np.iinfo(dtype).max) for dtype in _INTEGERS}


def cast(
    dst: LocalTensor,
    src: LocalTensor,
    round_mode: RoundMode,
    count: Any = None,
    repeat_times: int | None = None,
    repeat_params: UnaryRepeatParams | None = None,
    *,
    mask: Any = None,
) -> None:
    """Convert `count` elements of `src` to the type of `dst` (Cast).

    An integer that does not fit **saturates** at the largest or smallest value: it does not wrap.
    Between integers use `asc.RoundMode.CAST_NONE`.
    """
    operation = _CASTS[require_enum(RoundMode, round_mode, "round_mode")]
    apply(operation, (dst, src), count, repeat_times, repeat_params, mask)


def _check_pair(mode: RoundMode, block: Block, op: str, tensors: tuple[LocalTensor, ...]) -> None:
    target, source = (tensor.dtype for tensor in tensors)
    casts = block.chip.casts
    if (source.name, target.name) not in casts:
        reachable = sorted(to for start, to in casts if start == source.name)
        signed = source.name.removeprefix("u")
        cure = N_("from {source} it casts to {types}; go in two steps.", types=", ".join(reachable))
        if source.size == target.size and source.is_float == target.is_float:
            cure = N_("the bits stay the same, so use reinterpret_cast, which is free.")
        elif (signed, target.name) in casts:
            cure = N_("cast from a signed view of the bits: src.reinterpret_cast(asc.{signed}).")
        elif not reachable:
            cure = N_("it casts nothing from {source}; reinterpret_cast to a type that it takes.")
        problem = N_("the {chip} has no cast from {source} to {target}.", chip=block.chip.name)
        facts = {"source": source, "target": target, "signed": signed}
        block.fail(Kind.UNSUPPORTED, problem, NO_COMPILE, cure, **facts)
    to_whole = source.is_float and (not target.is_float or target is source)
    if to_whole and mode in (RoundMode.CAST_NONE, RoundMode.CAST_ODD):
        problem = N_("a cast from {source} to {target} cannot use {mode}.", mode=mode.name)
        cure = N_("say how to round: CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND or CAST_TRUNC.")
        block.reject(problem, cure, source=source, target=target)


def _convert(mode: RoundMode, values: Any, out: Any) -> None:
    if out.dtype.kind == "f":
        same = values.dtype == out.dtype
        out[...] = _to_whole(values, mode) if same else _to_float(values, out.dtype, mode)
        return
    low, high = _LIMITS[out.dtype]
    if values.dtype.kind == "f":
        rounded = np.nan_to_num(_to_whole(values.astype(np.float64), mode))
        # The largest int64 is no float64, so saturate by comparing and not by clipping.
        out[...] = np.where(rounded >= high, high, np.maximum(rounded, low).astype(out.dtype))
    else:
        out[...] = values.clip(*_shared_range(values.dtype, out.dtype))


@cache
def _shared_range(source: np.dtype[Any], target: np.dtype[Any]) -> tuple[Any, Any]:
    lows, highs = zip(_LIMITS[source], _LIMITS[target], strict=True)
    return np.array(max(lows), source), np.array(min(highs), source)


def _to_whole(values: Any, mode: RoundMode) -> Any:
    if mode is RoundMode.CAST_ROUND:
        truncated = np.trunc(values)
        return truncated + np.copysign(np.abs(values - truncated) >= 0.5, values)
    return _ROUNDINGS.get(mode.name, np.rint)(values)


def _to_float(values: Any, dtype: np.dtype[Any], mode: RoundMode) -> Any:
    nearest = values.astype(dtype)
    if mode in _NEAREST:
        return nearest
    # Python compares its integers with floats exactly, which NumPy cannot do for int64.
    exact = values.astype(object if values.dtype == np.int64 else np.float64)
    seen = nearest.astype(exact.dtype)
    below = np.where(seen > exact, np.nextafter(nearest, dtype.type(-np.inf)), nearest)
    above = np.where(seen < exact, np.nextafter(nearest, dtype.type(np.inf)), nearest)
    if mode is RoundMode.CAST_ROUND:
        low, high = below.astype(np.float64), above.astype(np.float64)
        if exact.dtype == object:
            low, high = (np.frompyfunc(int, 1, 1)(side) for side in (low, high))
        return np.where(low + high == 2 * exact, np.where(values < 0, below, above), nearest)
    take_below = {
        RoundMode.CAST_FLOOR: True,
        RoundMode.CAST_CEIL: False,
        RoundMode.CAST_TRUNC: values > 0,
        RoundMode.CAST_ODD: below.view(f"u{dtype.itemsize}") & 1 == 1,
    }[mode]
    return np.where(take_below, below, above)


_CASTS = {
    mode: Operation(
        "cast",
        partial(_convert, mode),
        check_types=partial(_check_pair, mode),
        masks_any_width=True,
        slowness=4 if mode in _NEAREST else 32,
    )
    for mode in RoundMode
}
