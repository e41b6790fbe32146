"""The rules for numbers and types among the operands, each with the message for breaking it."""

import math
from typing import Any

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import NO_COMPILE
from ascend_sim.i18n import N_, Message
from ascend_sim.machine.chips import BLOCK_BYTES, CHIPS
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.scalars import unwrap
from ascend_sim.runtime.actor import Actor
from ascend_sim.runtime.block import Block

# By the row of the chip's type table.
_WAYS_ROUND = {
    **dict.fromkeys(
        ("bitwise_and", "bitwise_or", "bitwise_not", "xor"),
        N_("reinterpret_cast the operands to asc.uint16, and scale the count to match."),
    ),
    "bitwise_xor": N_(
        "use asc.adv.xor: reinterpret_cast the operands to asc.uint16, and scale the count to "
        "match."
    ),
    "ands": N_("fill a scratch tensor with asc.duplicate, and use asc.bitwise_and."),
    "compare": N_("cast to float32 where that is exact, or subtract and look at the sign bit."),
    "select": N_("reinterpret_cast to the float type of the same width."),
    "scatter": N_("gather with the inverse offsets, or write the elements with set_value."),
    "atomic_add": N_("add with a copy: asc.set_atomic_add, then asc.data_copy_pad."),
    "atomic_cas": N_("reinterpret_cast the address to an unsigned type, on a chip that has CAS."),
}
_SAME_BITS_IF_SIGNED = ("add", "sub", "mul", "adds", "muls", "reduce_sum")
# By the type of what was given.
_NOT_WHOLE = {
    "float": N_("divide with // rather than /."),
    "slice": N_("take one element at a time. For the pointer n elements on, write p + n."),
    "NoneType": N_("an argument is missing. Copies and vector calls end with a count of elements."),
    "DataCopyExtParams": N_("it is data_copy_pad that takes DataCopyExtParams."),
}


def require_int(actor: Actor, value: Any, name: str | Message, low: int | None = 0) -> int:
    """An integer operand: a Python int, or a typed or NumPy integer."""
    number = value if type(value) is int else unwrap(value)
    if not isinstance(number, int):
        problem = N_("{name} must be a whole number, not {given}.", name=name, given=repr(value))
        actor.reject(problem, _NOT_WHOLE.get(type(number).__name__, N_("pass an integer.")))
    if low is not None and number < low:
        actor.fail(
            Kind.OPERAND,
            N_("{name} is {value}, but must be {low} or more.", name=name, value=number, low=low),
            N_("the field is unsigned, so a negative number would become a huge one."),
            N_("skip the call when there is nothing left to do."),
        )
    return number


def scalar_operand(block: Block, value: Any, dtype: DataType, op: str, stored: bool = False) -> Any:
    """A number, as the operation's element type holds it. It may be `stored`, and not used."""
    number = unwrap(value)
    if not isinstance(number, int | float):
        block.reject(
            N_("{op} needs a number, not {given}.", op=op, given=repr(value)),
            N_(
                "read an element with get_value. Vector calls that end in s (adds, muls) and the "
                "shifts take a number; the others (add, mul) take two tensors."
            ),
        )
    if isinstance(number, float) and not dtype.is_float and not math.isfinite(number):
        block.fail(
            Kind.OPERAND,
            N_("{op} gets {value}, which {dtype} cannot hold.", op=op, value=number),
            N_("the value is undefined."),
            N_("{dtype} runs from {dtype.low} to {dtype.high}: use one of those."),
            dtype=dtype,
        )
    return block.convert(number, dtype, op, stored)


def require_type(block: Block, op: str | Message, dtype: DataType, row: str) -> None:
    """`row` is that of the chip's type table."""
    accepted = block.chip.types.get(row, frozenset())
    if dtype.name in accepted:
        return
    problem = N_("the {chip} has no {op}.")
    if accepted:
        types = ", ".join(sorted(accepted))
        problem = N_("{op} on the {chip} takes {types}, not {dtype}.", types=types, dtype=dtype)
    signed = dtype.name.removeprefix("u")
    if signed in accepted and row in _SAME_BITS_IF_SIGNED:
        cure = N_("reinterpret_cast to asc.{signed}: a sum or product keeps the same bits.")
    elif dtype.size == 8 and accepted and not any(name.endswith("64") for name in accepted):
        cure = N_("work on 32-bit halves, or use the scalar unit.")
    else:
        cure = _WAYS_ROUND.get(row, N_("cast to a type that it takes."))
    if others := [name for name, chip in CHIPS.items() if dtype.name in chip.types.get(row, ())]:
        cure += N_("The {other} has it.", other=others[0])
    on_chip = N_("it does not compile, or compiles and covers only a part of the elements.")
    block.fail(Kind.UNSUPPORTED, problem, on_chip, cure, op=op, chip=block.chip.name, signed=signed)


def require_simt(actor: Actor, op: str) -> None:
    chip = actor.device.run.chip
    if not chip.max_threads:
        problem = N_(
            "the {chip} has no {op}: its vector unit runs no threads, so it has no vector "
            "functions, no Data Cache, and none of the arrays that go with them."
        )
        cure = N_("use a TPipe's buffers with vector calls and scalar code. The 950 has it.")
        actor.fail(Kind.UNSUPPORTED, problem, NO_COMPILE, cure, chip=chip.name, op=op)


def round_up(size: int, multiple: int = BLOCK_BYTES) -> int:
    return -(-size // multiple) * multiple
