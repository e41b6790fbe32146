"""Steps on the rows of a matrix in UB, for the routines that reduce and broadcast."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import ONLY_DEBUG, SKIP_THE_CALL
from ascend_sim.i18n import N_
from ascend_sim.lang.adv.routine import Routine, part
from ascend_sim.lang.memory.tensors import LocalTensor, require_local
from ascend_sim.lang.memory.views import require_apart, require_same_type
from ascend_sim.lang.operands import require_int, require_type
from ascend_sim.lang.vector.lanes import BinaryRepeatParams, CopyRepeatParams, Lanes, leading
from ascend_sim.lang.vector.mask_state import set_mask_count, set_mask_norm
from ascend_sim.lang.vector.moves import copy
from ascend_sim.machine.chips import BLOCK_BYTES, MAX_REPEATS, REPEAT_BYTES
from ascend_sim.runtime import budget
from ascend_sim.runtime.block import Block
from ascend_sim.sanitizer.undefined import bits_of, lanes_of
from ascend_sim.trace.pipes import V
from ascend_sim.trace.records import VectorCall, VectorWork

# Few enough for the repeat field, and a whole number of blocks of 16-bit results.
ROWS_PER_CALL = 240


_Arrange = Callable[[NDArray[Any]], Any]


class Rows(NamedTuple):
    """Rows that start `pitch` elements apart, which is a whole number of blocks."""

    tensor: LocalTensor
    pitch: int

    @property
    def stride(self) -> int:
        return self.pitch * self.tensor.dtype.size // BLOCK_BYTES

    def at(self, row: int, column: int = 0) -> LocalTensor:
        dtype = self.tensor.dtype
        return part(self.tensor, dtype, (row * self.pitch + column) * dtype.size)

    def starting(self, row: int, column: int = 0) -> "Rows":
        return Rows(self.at(row, column), self.pitch)


def pieces(total: int, most: int) -> Iterator[tuple[int, int]]:
    """The start and the length of each piece."""
    return ((start, min(most, total - start)) for start in range(0, total, most))


def check_types(block: Block, op: str, dst: LocalTensor, src: LocalTensor, row: str) -> None:
    require_same_type(block, op, require_local(block, op, dst), require_local(block, op, src))
    require_type(block, op, dst.dtype, row)


def checked_shape(block: Block, op: str, name: str, shape: Any, ranks: range) -> tuple[int, ...]:
    if not isinstance(shape, list | tuple) or len(shape) not in ranks:
        cure = N_("pass a list of {low} to {high} lengths.", low=ranks[0], high=ranks[-1])
        if len(ranks) == 1:
            cure = N_("pass the number of rows and the number of columns, as a list.")
        block.reject(
            N_("{op} gets {given} as its {parameter}."),
            cure,
            op=op,
            parameter=name,
            given=repr(shape),
        )
    lengths = tuple(require_int(block, length, name) for length in shape)
    if 0 in lengths:
        problem = N_("{op} gets a length of 0 in its {parameter}.", op=op, parameter=name)
        block.fail(Kind.OPERAND, problem, ONLY_DEBUG, SKIP_THE_CALL)
    return lengths


def operands(
    block: Block, op: str, dst: LocalTensor, results: int, src: LocalTensor, elements: int
) -> tuple[Lanes, Lanes]:
    out, source = leading(block, op, dst, results), leading(block, op, src, elements)
    require_apart(block, op, out.extent, source.extent, may_coincide=False)
    return out, source


@contextmanager
def running(routine: Routine) -> Iterator[None]:
    """The steps start in normal mode. A routine that does not work in registers resets the mask."""
    block = routine.block
    outside, block.vector_mask = block.vector_mask, None
    with routine.running():
        yield
    block.vector_mask = outside if block.chip.register_based else None


def copy_rows(
    routine: Routine, dst: Rows, src: Rows, rows: int, width: int, src_blk_stride: int = 1
) -> None:
    """With a block stride of 0, each row of `dst` is filled with one block of `src`."""
    strides = (dst.stride, src.stride) if rows > 1 else (0, 0)
    params = CopyRepeatParams(1, src_blk_stride, *strides)
    set_mask_count()
    for row, count in pieces(rows, MAX_REPEATS):
        routine.step(copy, dst.at(row), src.at(row), [width, 0], count, params)
    set_mask_norm()


def combine_rows(
    routine: Routine, call: Callable[..., None], dst: Rows, src: Rows, rows: int, width: int
) -> None:
    """`dst = call(dst, src)`: row by row, or a row to a repeat if that takes fewer calls."""
    strips = list(pieces(width, REPEAT_BYTES // dst.tensor.dtype.size))
    if rows <= len(strips) or max(dst.stride, src.stride) > MAX_REPEATS:
        for row in range(rows):
            routine.step(call, dst.at(row), dst.at(row), src.at(row), width)
        return
    params = BinaryRepeatParams(1, 1, 1, dst.stride, dst.stride, src.stride)
    for row, count in pieces(rows, MAX_REPEATS):
        for column, mask in strips:
            total = dst.at(row, column)
            routine.step(call, total, total, src.at(row, column), mask, count, params)


def register_loop(
    routine: Routine,
    instruction: str,
    repeats: int,
    lanes: tuple[Lanes, Lanes],
    compute: _Arrange,
    spoils: _Arrange,
) -> None:
    """A routine that is one loop over registers, which take any type and start at any element.

    It costs as much as `repeats` of the basic `instruction`. `compute` gives the destination's
    values from the source's, and `spoils` does the same for which of them hold junk.
    """
    block, (out, source) = routine.block, lanes
    site, dtype = block.site(), source.dtype
    work = VectorWork(dtype, max(source.array.size, out.array.size), repeats)
    call = VectorCall(block.index, V, instruction, site, source.spans, out.spans, work)
    if block.issue_vector(call, budget.for_vector_call(work, 16, slowness=40)):
        bits = block.undefined.mask(source.extent)
        junk = bits_of(np.ravel(spoils(lanes_of(bits, dtype))), dtype)
        block.undefined.assign(
            out.extent.start, junk, block.undefined.origin(source.extent, bits, site)
        )
    out.array[:] = np.ravel(compute(source.array))
