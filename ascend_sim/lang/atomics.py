"""Atomic updates of GM: a mode for copies on every chip, and single elements on the 950."""

from collections.abc import Callable
from typing import Any

from ascend_sim.diagnostics.findings import Finding, Kind
from ascend_sim.i18n import N_, Np_
from ascend_sim.lang.memory.tensors import tensor_at
from ascend_sim.lang.memory.views import gm_span
from ascend_sim.lang.operands import require_type, scalar_operand
from ascend_sim.machine.dtypes import as_dtype
from ascend_sim.machine.scalars import Scalar
from ascend_sim.runtime import scalar_unit
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.trace.accesses import AccessKind
from ascend_sim.trace.records import AtomicMode


def set_atomic_add(dtype: Any) -> None:
    """From here on, copies to GM add to what is there, which must be defined (SetAtomicAdd)."""
    _set_mode(AccessKind.ATOMIC_ADD, dtype)


def set_atomic_max(dtype: Any) -> None:
    """From here on, copies to GM keep the larger of the two values (SetAtomicMax)."""
    _set_mode(AccessKind.ATOMIC_MAX, dtype)


def set_atomic_min(dtype: Any) -> None:
    """From here on, copies to GM keep the smaller of the two values (SetAtomicMin)."""
    _set_mode(AccessKind.ATOMIC_MIN, dtype)


def set_atomic_none() -> None:
    """Make copies to GM plain again. A kernel must do so before it ends (DisableDmaAtomic)."""
    current_block().atomic_mode = None


def atomic_add(address: Any, value: Any) -> Scalar:
    """Add to one element of GM in one indivisible step, and return its old value (AtomicAdd)."""
    return _update(AccessKind.ATOMIC_ADD, address, lambda old, value: old + value, value)


def atomic_cas(address: Any, expected: Any, new: Any) -> Scalar:
    """Store `new` if the element equals `expected`. Return its old value either way (AtomicCas)."""
    return _update(AccessKind.ATOMIC_CAS, address, scalar_unit.swap_if_equal, expected, new)


def _set_mode(op: AccessKind, dtype: Any) -> None:
    block, element = current_block(), as_dtype(dtype)
    require_type(block, f"set_{op}", element, f"set_{op}")
    block.atomic_mode = AtomicMode(op, element, block.site())
    block.exit_checks[_no_mode_left_on] = None


def _no_mode_left_on(block: Block) -> None:
    if block.atomic_mode:
        finding = Finding(
            Kind.FLAG,
            block.index,
            N_("the atomic copy mode is still on when the kernel ends."),
            N_(
                "the mode stays on after the kernel, and the next one's stores turn into atomic "
                "updates."
            ),
            N_("call asc.set_atomic_none() after the last atomic copy."),
            [(Np_("what a line does", "switched on"), block.atomic_mode.site)],
        )
        block.report(finding)


def _update(op: AccessKind, address: Any, change: Callable[..., Any], *operands: Any) -> Scalar:
    block = current_block()
    tensor = tensor_at(block, address, op)
    dtype = tensor.dtype
    require_type(block, op, dtype, op)
    span = gm_span(block, op, tensor, tensor.start, tensor.start + dtype.size, writes=True)
    numbers = [scalar_operand(block, operand, dtype, op) for operand in operands]
    return scalar_unit.update_gm(block, op, span, dtype, lambda old: change(old, *numbers))
