"""Whole loops as one call: count, compress and copy.

Each stands for a plain C++ loop, and costs what that loop would, but the simulator does it at
once. With `wide`, the loop tests 16 bytes of the mask in one NEON instruction.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascend_sim.aicpu.pointers import Pointer, array_of
from ascend_sim.aicpu.run import Cost
from ascend_sim.aicpu.worker import current_worker
from ascend_sim.diagnostics.findings import Kind
from ascend_sim.i18n import N_
from ascend_sim.lang.operands import require_int
from ascend_sim.machine.dtypes import int64
from ascend_sim.machine.scalars import Scalar
from ascend_sim.runtime import budget
from ascend_sim.trace.names import made_up_name

NEON_BYTES = 16

# In cycles, and all estimates.
_TEST_CYCLES = 2  # of one element, or of 16 at once
_MOVE_CYCLES = 1  # of one element, or of 16 B at once
_INDEX_CYCLES = 2  # more, for each element of a broadcast input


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
        self.worker = worker = current_worker()
        self.op, self.site, self.n = op, worker.site(), require_int(worker, n, "n", None)
        if self.n < 0:
            problem = N_("{op} gets a count of {count}.", op=op, count=self.n)
            cure = N_("clamp the end of a range to no less than its start.")
            worker.fail(Kind.OPERAND, problem, N_("as a size_t, it is huge."), cure)
        self._memory_ns = self._cycles = self._mispredicted = 0.0
        self._text = op

    def read_mask(self, mask: Pointer) -> NDArray[np.bool_]:
        if (array := array_of(self.worker, self.op, mask)).dtype.size != 1:
            problem = N_("{op} takes {region} as a mask, but it is {dtype}.", op=self.op)
            cure = N_("pass a bool mask, in the right place.")
            self.worker.reject(problem, cure, region=array.region, dtype=array.dtype)
        return np.asarray(self.read(mask, self.n) != 0)

    def require_one_type(self, dst: Pointer, src: Pointer) -> None:
        arrays = [array_of(self.worker, self.op, pointer) for pointer in (dst, src)]
        if arrays[0].dtype is not arrays[1].dtype:
            one, other = (N_("{name} as {dtype}", name=a.region, dtype=a.dtype) for a in arrays)
            problem = N_("{op} mixes types: {one} and {other}.", op=self.op, one=one, other=other)
            self.worker.reject(problem, N_("give the two one type."))

    def read(self, pointer: Pointer, n: int) -> NDArray[Any]:
        self._reach(pointer, n, writes=False)
        return pointer.array.elements[pointer.index : pointer.index + n]

    def write(self, pointer: Pointer, values: NDArray[Any]) -> None:
        self._reach(pointer, values.size, writes=True)
        pointer.array.elements[pointer.index : pointer.index + values.size] = values
        stop = pointer.index + values.size
        target = f"{pointer.array.region.name}[{pointer.index}:{stop}]"
        self._text = made_up_name(N_("{op} to {target}", op=self.op, target=target))

    def mispredict(self, outcomes: Any) -> None:
        """A predictor does as well as the better of two guesses: the commoner, and the last."""
        taken, changes = np.count_nonzero(outcomes), np.count_nonzero(outcomes[1:] != outcomes[:-1])
        self._mispredicted += int(min(taken, outcomes.size - taken, changes))

    def finish(self, cycles: float) -> None:
        """The core computes while memory streams, so only the longer of the two counts."""
        worker = self.worker
        compute_ns = (cycles + self._cycles) * worker.cycle_ns
        branches_ns = self._mispredicted * worker.chip.aicpu_mispredict_cycles * worker.cycle_ns
        worker.take_time(Cost.COMPUTE, compute_ns)
        worker.take_time(Cost.BRANCHES, branches_ns)
        worker.take_time(Cost.MEMORY, max(self._memory_ns - compute_ns - branches_ns, 0))
        worker.charge(budget.for_range(self.n))
        if worker.device.observer:
            worker.device.observer.did(self._text, self.site)

    def _reach(self, pointer: Pointer, n: int, writes: bool) -> None:
        if not n:
            return
        worker, array = self.worker, pointer.array
        worker.require_inside(array, pointer.index, n, self.op, writes)
        worker.judge(array, pointer.index, n, self.op, self.site, writes)
        size, core = array.dtype.size, worker.stretch.core
        start, stop = (at * size // array.repeats for at in (pointer.index, pointer.index + n))
        self._memory_ns += worker.launch.caches.stream(core, array.allocation, start, stop)
        self._cycles += _INDEX_CYCLES * n * (array.repeats > 1)
