"""The types beyond those that all of a thread's atomics take: 16-bit floats, in a few of them."""

from ascend_sim.diagnostics.findings import Kind, WarningKind
from ascend_sim.diagnostics.phrases import NO_COMPILE, type_list
from ascend_sim.i18n import N_
from ascend_sim.runtime.actor import Actor
from ascend_sim.runtime.bad_addresses import Address
from ascend_sim.trace.accesses import AccessKind


def check_atomic_type(actor: Actor, op: AccessKind, address: Address, result_used: bool) -> None:
    dtype, memory = address.dtype, "GM" if address.allocation else "UB"
    if dtype.name not in (accepted := _accepted(actor, op, memory)):
        cure = N_("use a 32-bit type.")
        if dtype.name in _accepted(actor, op, "GM"):
            cure = N_("use a 32-bit type, or keep the array in GM, where atomics take 64 bits too.")
        problem = N_("{op} in {memory} takes {types}, not {dtype}.", op=op, dtype=dtype)
        types = type_list(accepted)
        actor.fail(Kind.UNSUPPORTED, problem, NO_COMPILE, cure, memory=memory, types=types)
    if result_used and dtype.size == 2:
        actor.warn(
            WarningKind.DISCOURAGED,
            N_("the old value that {op} returns is used, but it is unreliable for {dtype}."),
            N_("the element is updated correctly, but the value that comes back may be wrong."),
            N_("call {op} as a statement of its own. If you need the old value, use float32."),
            op=op,
            dtype=dtype,
        )


def _accepted(actor: Actor, op: AccessKind, memory: str) -> frozenset[str]:
    types, row = actor.device.run.chip.types, f"simt_{memory.lower()}"
    return types.get(f"{row}_{op}", types[f"{row}_atomic"])
