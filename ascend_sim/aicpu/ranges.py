"""Whole loops as one call: count, compress and copy.

Each stands for a plain C++ loop, and costs what that loop would, but the simulator does it at
once. With `wide`, the loop tests 16 bytes of the mask in one NEON instruction.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascend_sim.aicpu.pointers import Pointer, checked_pointer, require_int
from ascend_sim.aicpu.worker import NO_COMPILE, Worker, current_worker
from ascend_sim.machine.dtypes import int64
from ascend_sim.machine.scalars import Scalar

NEON_BYTES = 16

# In cycles, and all estimates.
_TEST_CYCLES = 2  # of one element, or of 16 at once
_MOVE_CYCLES = 1  # of one element, or of 16 B at once
_INDEX_CYCLES = 2  # more, for each element of a broadcast input
_CALL_STEPS = 60


def count(mask: Pointer, n: Any, wide: bool = False) -> Scalar:
    """How many of `n` elements are true. It adds them up, so it has no branch to get wrong."""
    call = _Call("count", n)
    chosen = call.read_mask(mask)
    call.finish(_TEST_CYCLES * (-(-call.n // NEON_BYTES) if wide else call.n))
    return Scalar(int(np.count_nonzero(chosen)), int64)


def compress(dst: Pointer, src: Pointer, mask: Pointer, n: Any, wide: bool = False) -> Scalar:
    """Write to `dst`, in order, those of `n` elements whose mask is true, and count them.

    With `wide`, 16 that are all false are skipped at once, and 16 that are all true are copied.
    """
    call = _Call("compress", n)
    chosen = call.read_mask(mask)
    call.require_one_type(dst, src)
    kept = call.read(src, call.n)[chosen]
    cycles, tested = 0, chosen
    if wide:
        groups = chosen[: call.n - call.n % NEON_BYTES].reshape(-1, NEON_BYTES)
        full, mixed = groups.all(axis=1), groups.any(axis=1) & ~groups.all(axis=1)
        tested = np.concatenate([groups[mixed].ravel(), chosen[groups.size :]])
        cycles = _TEST_CYCLES * len(groups) + _MOVE_CYCLES * int(full.sum()) * kept.itemsize
        call.mispredict(mixed)
    call.mispredict(tested)
    call.write(dst, kept)
    call.finish(cycles + _TEST_CYCLES * tested.size + _MOVE_CYCLES * int(tested.sum()))
    return Scalar(kept.size, int64)


def copy(dst: Pointer, src: Pointer, n: Any) -> None:
    """Copy `n` elements. The two ranges may overlap (memmove)."""
    call = _Call("copy", n)
    call.require_one_type(dst, src)
    values = call.read(src, call.n).copy()
    origins = src.array.writers
    origins = None if origins is None else origins[src.index : src.index + call.n].copy()
    call.write(dst, values)
    if origins is not None and dst.array.writers is not None:
        dst.array.writers[dst.index : dst.index + call.n] = origins
    call.finish(_MOVE_CYCLES * -(-values.nbytes // NEON_BYTES))


class _Call:
    def __init__(self, op: str, n: Any) -> None:
        self.worker: Worker = current_worker()
        self.op, self.site, self.n = (
            op,
            self.worker.here(2),
            require_int(self.worker, n, "the count"),
        )
        if self.n < 0:
            cure = "clamp the end of a range to no less than its start."
            self.worker.fail(
                "operand", f"{op} gets a count of {self.n}.", "as a size_t, it is huge.", cure
            )
        self._memory_ns = self._cycles = self._mispredicted = 0.0
        self._text = op

    def read_mask(self, mask: Pointer) -> NDArray[np.bool_]:
        if checked_pointer(self.worker, self.op, mask).array.dtype.size != 1:
            problem = (
                f"{self.op} takes {mask.array.region} as a mask, but it is {mask.array.dtype}."
            )
            self.worker.fail(
                "operand", problem, NO_COMPILE, "pass a bool mask, in the right place."
            )
        chosen: NDArray[np.bool_] = self.read(mask, self.n) != 0
        return chosen

    def require_one_type(self, dst: Pointer, src: Pointer) -> None:
        to, source = (checked_pointer(self.worker, self.op, p).array for p in (dst, src))
        if to.dtype is not source.dtype:
            types = " and ".join(f"{array.region} as {array.dtype}" for array in (to, source))
            problem = f"{self.op} mixes types: {types}."
            self.worker.fail("operand", problem, NO_COMPILE, "give the two one type.")

    def read(self, pointer: Pointer, n: int) -> NDArray[Any]:
        self._reach(pointer, n, writes=False)
        return pointer.array.elements[pointer.index : pointer.index + n]

    def write(self, pointer: Pointer, values: NDArray[Any]) -> None:
        self._reach(pointer, values.size, writes=True)
        pointer.array.elements[pointer.index : pointer.index + values.size] = values
        stop = pointer.index + values.size
        self._text = f"{self.op} to {pointer.array.region.name}[{pointer.index}:{stop}]"

    def mispredict(self, outcomes: Any) -> None:
        """A predictor does as well as the better of two guesses: the commoner, and the last."""
        taken, changes = np.count_nonzero(outcomes), np.count_nonzero(outcomes[1:] != outcomes[:-1])
        self._mispredicted += int(min(taken, outcomes.size - taken, changes))

    def finish(self, cycles: float) -> None:
        """The core computes while memory streams, so only the longer of the two counts."""
        worker = self.worker
        compute_ns = (cycles + self._cycles) * worker.cycle_ns
        branches_ns = self._mispredicted * worker.chip.aicpu_mispredict_cycles * worker.cycle_ns
        worker.charge("compute", compute_ns)
        worker.charge("branches", branches_ns)
        worker.charge("memory", max(self._memory_ns - compute_ns - branches_ns, 0))
        worker.spend(_CALL_STEPS + (self.n >> 7))
        worker.device.scheduler.note(self._text, self.site)

    def _reach(self, pointer: Pointer, n: int, writes: bool) -> None:
        if not n:
            return
        worker, array = self.worker, pointer.array
        worker.require_inside(array, pointer.index, n, self.op, writes)
        worker.judge(array, pointer.index, n, self.op, self.site, writes)
        start, stop = (
            at * array.dtype.size // array.repeats for at in (pointer.index, pointer.index + n)
        )
        self._memory_ns += worker.launch.caches.stream(
            worker.stretch.core, array.allocation, start, stop
        )
        self._cycles += _INDEX_CYCLES * n * (array.repeats > 1)
