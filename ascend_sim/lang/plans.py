"""The plan cache. A loop makes the same call again and again, so its operands are checked once."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from ascend_sim.lang.memory.tensors import LocalTensor, require_local
from ascend_sim.runtime import budget
from ascend_sim.runtime.block import Block
from ascend_sim.trace.sites import Site

Tensors = tuple[LocalTensor, ...]

_Shape = TypeVar("_Shape", bound=Hashable)
_Plan = TypeVar("_Plan")
_PLANS_KEPT = 4096


def plan_for(
    block: Block,
    site: Site,
    make: Callable[[Block, str, Tensors, _Shape], _Plan],
    op: str,
    tensors: Tensors,
    shape: _Shape,
) -> _Plan:
    """What `make` gave for this line with the same tensors and shape. It may use nothing else."""
    key: tuple[object, ...] = (op, site, shape)
    for tensor in tensors:
        if type(tensor) is not LocalTensor or tensor.lease.ended_at:
            require_local(block, op, tensor)
        key += tensor.key
    plan: Any = block.plans.get(key)
    if plan is None:
        block.charge(budget.PLAN)
        if len(block.plans) == _PLANS_KEPT:
            block.plans.clear()
        for tensor in tensors:
            require_local(block, op, tensor)
        plan = block.plans[key] = make(block, op, tensors, shape)
    return plan  # type: ignore[no-any-return]
