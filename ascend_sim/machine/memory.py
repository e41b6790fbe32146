"""Global memory: the NumPy arrays of a launch, seen as bytes, and the junk in fresh memory."""

import math
import operator
import weakref
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from ascend_sim.i18n import tr
from ascend_sim.machine.chips import BLOCK_BYTES
from ascend_sim.machine.dtypes import as_dtype
from ascend_sim.machine.intervals import IntervalSet

Bytes = NDArray[np.uint8]

_JUNK_PERIOD = 1 << 18
_GM_BASE = 0x1000_0000
_GM_ALIGNMENT = 512

# For each live array from `empty`, by id: the bytes that nobody has written yet.
_unwritten: dict[int, IntervalSet] = {}
# For each of those that is padded: its bytes of padding, and whether it is a workspace.
_padded: dict[int, tuple[int, bool]] = {}


@lru_cache(maxsize=4)
def _junk_pattern(seed: int) -> bytes:
    return np.random.default_rng([seed, 0xBAD]).bytes(_JUNK_PERIOD)


def fill_with_junk(data: Bytes, seed: int) -> None:
    """What fresh memory holds: seeded, so repeatable, but never handy zeros."""
    pattern = np.frombuffer(_junk_pattern(seed), np.uint8)
    for start in range(0, data.size, _JUNK_PERIOD):
        data[start : start + _JUNK_PERIOD] = pattern[: data.size - start]


def empty(n: Any, dtype: Any) -> NDArray[Any]:
    """An array of `n` elements (or of that shape) that is undefined, as a device allocation is.

    A kernel that lets an element reach a result before anyone has written it is reported.
    """
    element = as_dtype(dtype)
    try:
        shape = tuple(map(operator.index, n if isinstance(n, tuple) else (n,)))
    except TypeError:
        raise TypeError(tr("n must be a whole number of elements, not {n!r}", n=n)) from None
    if any(extent < 0 for extent in shape):
        raise ValueError(tr("n must be 0 or more, not {n!r}", n=n))
    array = np.empty(shape, element.numpy if dtype is element else dtype)
    fill_with_junk(_bytes_of(array), seed=0)
    _unwritten[id(array)] = unwritten = IntervalSet()
    unwritten.add(0, array.nbytes)
    weakref.finalize(array, _unwritten.pop, id(array))
    return array


def padded_empty(shape: tuple[int, ...], dtype: Any, is_workspace: bool = False) -> NDArray[Any]:
    """As `empty`, but padded to 32 B as the device pads an allocation.

    A kernel may reach the padding. It holds junk, and junk may be stored there or in a workspace.
    """
    element = np.dtype(dtype)
    size = math.prod(shape) * element.itemsize
    padding = -size % BLOCK_BYTES
    whole = empty((size + padding) // element.itemsize, element)
    _padded[id(whole)] = padding, is_workspace
    weakref.finalize(whole, _padded.pop, id(whole))
    return whole[: math.prod(shape)].reshape(shape)


def padded_copy(array: NDArray[Any]) -> NDArray[Any]:
    """A padded allocation with the array's values. What nobody has written stays undefined."""
    copy = padded_empty(array.shape, array.dtype)
    copy_into(copy, array)
    return copy


def copy_into(target: NDArray[Any], source: NDArray[Any]) -> None:
    """`target[...] = source`, which also carries over what nobody has written."""
    gaps = unwritten_ranges(source)
    target[...] = source
    if place := _place_in_device_array(target):
        owner, start = place
        unwritten = _unwritten[id(owner)]
        unwritten.remove(start, start + target.nbytes)
        if gaps:  # or else their bytes would count as written by the host
            fill_with_junk(junk := np.empty(start + target.nbytes, np.uint8), seed=0)
        for low, high in gaps:
            _bytes_of(target)[low:high] = junk[start + low : start + high]
            unwritten.add(start + low, start + high)


def unwritten_ranges(array: NDArray[Any]) -> list[tuple[int, int]]:
    """As `unwritten_part`, for a contiguous view too: in bytes from the view's own start."""
    if not (place := _place_in_device_array(array)):
        return []
    owner, start = place
    ranges = unwritten_part(owner).within(start, start + array.nbytes)
    return [(low - start, high - start) for low, high in ranges]


def unwritten_part(array: NDArray[Any]) -> IntervalSet:
    """The bytes of a whole array from `empty` that neither the host nor a kernel has written."""
    if id(array) not in _unwritten:
        return IntervalSet()
    allocation = Allocation(0, 0, _bytes_of(array).data, _unwritten[id(array)])
    _forget_host_writes(allocation, word=max(array.itemsize, 4))
    return allocation.unwritten


@dataclass(eq=False)
class Allocation:
    """One stretch of GM. Arguments that share host memory share an allocation."""

    index: int
    address: int
    data: memoryview
    unwritten: IntervalSet = field(default_factory=IntervalSet)
    padding: int = 0  # bytes at the end of `data` that are no part of any array
    is_workspace: bool = False

    @property
    def results_end(self) -> int:
        """The bytes from here on are no result, so junk may be stored in them."""
        return 0 if self.is_workspace else len(self.data) - self.padding


def map_arrays(arrays: Mapping[str, NDArray[Any]]) -> dict[str, tuple[Allocation, int]]:
    """Lay contiguous arrays out in GM: each one's allocation, and its first byte in that."""
    # A view of an `empty` array is an offset into that allocation, as it would be on a device.
    extents = {name: _device_array(array) for name, array in arrays.items()}
    groups: list[list[str]] = []
    reach = 0
    for name in sorted(extents, key=lambda name: byte_bounds(extents[name])):
        low, high = byte_bounds(extents[name])
        if low >= reach:
            groups.append([])
        groups[-1].append(name)
        reach = max(reach, high)
    # Host addresses differ from run to run, so number the allocations in argument order.
    groups.sort(key=lambda group: min(map(list(arrays).index, group)))

    places = {}
    address = _GM_BASE
    for index, group in enumerate(groups):
        lowest = extents[group[0]]
        low = byte_bounds(lowest)[0]
        size = max(byte_bounds(extents[name])[0] + extents[name].nbytes for name in group) - low
        # A read-only view must not stop writes through another argument that overlaps it.
        writable = (extents[name] for name in group if extents[name].flags.writeable)
        anchor = next((array for array in writable if array.size), lowest)
        allocation = Allocation(index, address, _window(anchor, low, size).data)
        if id(lowest) in _unwritten:
            allocation.unwritten = _unwritten[id(lowest)]
            _forget_host_writes(allocation, word=max(lowest.itemsize, 4))
            allocation.padding, allocation.is_workspace = _padded.get(id(lowest), (0, False))
            allocation.unwritten.add(size - allocation.padding, size)
        address += (size // _GM_ALIGNMENT + 1) * _GM_ALIGNMENT
        for name in group:
            start = byte_bounds(arrays[name])[0] - low if arrays[name].size else 0
            places[name] = allocation, start
    return places


def runs_of(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """Each run of true values, as (first index, index past the last)."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _bytes_of(array: NDArray[Any]) -> Bytes:
    return np.asarray(array).reshape(-1).view(np.uint8)


def _window(array: NDArray[Any], low: int, size: int) -> Bytes:
    """`size` bytes from the host address `low`, which lies at or before the array's first byte."""
    first = _bytes_of(array)
    if before := byte_bounds(array)[0] - low:
        first = as_strided(first, (before + 1,), (-1,))[before:]
    return as_strided(first, (size,), (1,))


def _device_array(array: NDArray[Any]) -> NDArray[Any]:
    owner = array
    while isinstance(owner.base, np.ndarray):
        owner = owner.base
    return owner if id(owner) in _unwritten else array


def _place_in_device_array(array: NDArray[Any]) -> tuple[NDArray[Any], int] | None:
    owner = _device_array(array)
    if id(owner) not in _unwritten or not (array.flags.c_contiguous and array.size):
        return None
    return owner, byte_bounds(array)[0] - byte_bounds(owner)[0]


def _forget_host_writes(allocation: Allocation, word: int) -> None:
    """The host writes through NumPy, unseen; but where the junk has changed, it has written."""
    pattern, unwritten = _junk_pattern(0), allocation.unwritten
    for base in range(0, len(allocation.data), _JUNK_PERIOD):
        for low, high in unwritten.within(base, base + _JUNK_PERIOD):
            now = allocation.data[low:high]
            if not pattern.startswith(now, low - base):
                junk = np.frombuffer(pattern, np.uint8, high - low, low - base)
                changed = np.asarray(now) != junk
                # One written byte in 256 equals the junk by chance, so judge whole words.
                words = np.logical_or.reduceat(changed, np.arange(0, high - low, word))
                for first, last in runs_of(words):
                    unwritten.remove(low + word * first, min(low + word * last, high))
