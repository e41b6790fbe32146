"""Atomic updates of GM: a mode for copies on every chip, and single elements on the 950."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.frontend.python import Site
from ascend_sim.lang.memory.scalar_access import require_element_aligned, require_written
from ascend_sim.lang.memory.tensors import tensor_at
from ascend_sim.lang.operands import gm_span, require_type, scalar_operand
from ascend_sim.machine.dtypes import DataType, as_dtype
from ascend_sim.machine.scalars import Scalar
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.trace.records import ATOMIC, Instruction, S

_ATOMIC_STEPS = 24


@dataclass(frozen=True)
class _Mode:
    combine: np.ufunc
    dtype: DataType
    site: Site


def set_atomic_add(dtype: Any) -> None:
    """From here on, copies to GM add to what is there, which must be defined (SetAtomicAdd)."""
    _set_mode("set_atomic_add", np.add, dtype)


def set_atomic_max(dtype: Any) -> None:
    """From here on, copies to GM keep the larger of the two values (SetAtomicMax)."""
    _set_mode("set_atomic_max", np.maximum, dtype)


def set_atomic_min(dtype: Any) -> None:
    """From here on, copies to GM keep the smaller of the two values (SetAtomicMin)."""
    _set_mode("set_atomic_min", np.minimum, dtype)


def set_atomic_none() -> None:
    """Make copies to GM plain again. A kernel must do so before it ends (DisableDmaAtomic)."""
    current_block().atomic_mode = None


def atomic_add(address: Any, value: Any) -> Scalar:
    """Add to one element of GM in one indivisible step, and return its old value (AtomicAdd)."""
    return _update("atomic_add", address, lambda old, value: old + value, value)


def atomic_cas(address: Any, expected: Any, new: Any) -> Scalar:
    """Store `new` if the element equals `expected`. Return its old value either way (AtomicCas)."""
    return _update(
        "atomic_cas", address, lambda old, wanted, new: new if old == wanted else old, expected, new
    )


def _set_mode(op: str, combine: np.ufunc, dtype: Any) -> None:
    block, element = current_block(), as_dtype(dtype)
    require_type(block, op, element, "atomic_copy")
    block.spend(4)
    block.atomic_mode = _Mode(combine, element, block.here())
    block.exit_checks[_no_mode_left_on] = None


def _no_mode_left_on(block: Block) -> None:
    if block.atomic_mode:
        finding = Finding(
            "flag",
            block.index,
            "the atomic copy mode is still on when the kernel ends.",
            "the mode outlives the kernel, and the next one's stores turn into atomic updates.",
            "call asc.set_atomic_none() after the last atomic copy.",
            (("switched on", block.atomic_mode.site),),
        )
        block.report(finding)


def _update(op: str, address: Any, change: Callable[..., Any], *operands: Any) -> Scalar:
    block = current_block()
    tensor = tensor_at(block, address, op)
    dtype, allocation = tensor.dtype, tensor.address.allocation
    require_type(block, op, dtype)
    require_element_aligned(block, tensor.region, tensor.start, dtype)
    span = gm_span(block, op, tensor, tensor.start, tensor.start + dtype.size, writes=True)
    numbers = [scalar_operand(block, operand, dtype, op) for operand in operands]

    device, element = block.device, (allocation.index, span.start)
    device.scheduler.pause()  # another block may get there first
    if known := block.ordering.exchange(device.posted.get(element, {})):
        device.posted[element] = known
    block.ordering.hear(device.published.get(element))
    if heard := block.ordering.heard(S).all:
        device.published[element] = heard
    update = Instruction(block.index, S, ATOMIC, op, block.here(), writes=(span,), atomic=True)
    block.issue(update, _ATOMIC_STEPS + len(known) // 4)
    if block.sanitize:
        block.report(device.coherence.bypassed(update, block.ordering))
        require_written(block, update, span, dtype, "an atomic result")
    (old,) = dtype.layout.unpack_from(allocation.data, span.start)
    new = dtype.wrap(change(old, *numbers))
    dtype.layout.pack_into(allocation.data, span.start, new)
    allocation.unwritten.remove(span.start, span.stop)
    stored = None if op == "atomic_cas" and old != numbers[0] else new
    device.scheduler.note(op, update.site, span.region, span.start, dtype, old, stored)
    device.note_atomic(update, changed=new != old)
    return Scalar(old, dtype)
