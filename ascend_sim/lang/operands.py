"""The rules for numbers and types among the operands, each with the message for breaking it."""

import math
from typing import Any, NoReturn

from ascend_sim.diagnostics.findings import Kind, WarningKind
from ascend_sim.diagnostics.phrases import (
    FIELD_IS_UNSIGNED,
    NO_COMPILE,
    NO_CURE,
    SKIP_THE_CALL,
    type_list,
)
from ascend_sim.i18n import N_, Message
from ascend_sim.machine.chips import BLOCK_BYTES, CHIPS
from ascend_sim.machine.dtypes import DataType, as_dtype, bfloat16
from ascend_sim.machine.scalars import unwrap
from ascend_sim.machine.wrapping import WrappedInt
from ascend_sim.runtime.actor import Actor
from ascend_sim.runtime.bad_addresses import cure_for_index
from ascend_sim.runtime.block import Block

_FILL_AND_AND = N_("fill a scratch tensor with asc.duplicate, and use asc.bitwise_and.")
# By the row of the chip's type table.
_WAYS_ROUND = {
    **dict.fromkeys(
        ("bitwise_and", "bitwise_or", "bitwise_not", "xor"),
        N_("reinterpret_cast the operands to asc.uint16, and scale the count to match."),
    ),
    **dict.fromkeys(
        ("compare", "compare_scalar"),
        N_("cast to float32 where that is exact, or subtract and look at the sign bit."),
    ),
    "ands": _FILL_AND_AND,
    "atomic_cas": N_("reinterpret_cast the address to an unsigned type."),
}
_WITHOUT_THE_CALL = {
    "bitwise_xor": N_(
        "use asc.adv.xor: reinterpret_cast the operands to asc.uint16, and scale the count to "
        "match."
    ),
    "ands": _FILL_AND_AND,
    "scatter": N_("gather with the inverse offsets, or write the elements with set_value."),
    "atomic_add": N_("add with a copy: asc.set_atomic_add, then asc.data_copy_pad."),
    "atomic_cas": N_("let each block write only elements of its own."),
    "brcb": N_("use asc.gather, with each offset repeated."),
    "set_pad_value": N_("give the value in asc.DataCopyPadExtParams."),
    "sort": N_("use asc.sort32, and then asc.mrg_sort."),
    "log": N_("use asc.ln."),
    "sigmoid": N_("compute 1 / (1 + exp(-x)) with asc.muls, asc.exp, asc.adds and asc.div."),
}
_SAME_BITS_IF_SIGNED = ("add", "sub", "mul", "adds", "muls", "reduce_sum")
_MOVE_BITS = ("select", "gather", "scatter", "gather_mask", "copy", "brcb", "broadcast")
_AMOUNTS_OF_WORK = (
    "count", "mask", "repeat", "repeat_time", "repeat_times", "block_count", "block_len",
    "buffer_size",
)  # fmt: skip
# By the type of what was given.
_NOT_WHOLE = {
    "float": N_("divide with // rather than /."),
    "NoneType": N_("an argument is missing. Copies and vector calls end with a count of elements."),
    "DataCopyExtParams": N_("it is data_copy_pad that takes DataCopyExtParams."),
}


def require_int(actor: Actor, value: Any, name: str | Message, low: int | None = 0) -> int:
    """An integer operand: a Python int, or a typed or NumPy integer."""
    if type(value) is int and (low is None or value >= low):
        return value
    if not isinstance(number := unwrap(value), int):
        problem = N_(
            "{parameter} must be a whole number, not {given}.", parameter=name, given=repr(value)
        )
        if name in ("index", "offset"):
            actor.reject(problem, cure_for_index(number))
        actor.reject(problem, _NOT_WHOLE.get(type(number).__name__, N_("pass an integer.")))
    if type(number) is WrappedInt and low is not None:  # an offset carries its wrap to its address
        actor.takes_wrapped_count(number, name)
        number = int(number)
    if low is not None and number < low:
        _refuse_too_small(actor, name, number, low)
    return number


def _refuse_too_small(actor: Actor, name: str | Message, number: int, low: int) -> NoReturn:
    on_chip = FIELD_IS_UNSIGNED
    cure = NO_CURE
    if number >= 0:
        on_chip = N_("it does not compile, or the behaviour is undefined.")
        cure = N_("pass at least {low}, or leave the call out if it is not needed.", low=low)
    elif name in _AMOUNTS_OF_WORK and not low:
        cure = SKIP_THE_CALL
    problem = N_(
        "{parameter} is {value}, but must be {low} or more.", parameter=name, value=number, low=low
    )
    actor.fail(Kind.OPERAND, problem, on_chip, cure)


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
        types = type_list(accepted)
        problem = N_("{op} on the {chip} takes {types}, not {dtype}.", types=types, dtype=dtype)
    cure = _way_round(row, dtype, accepted)
    if others := [name for name, chip in CHIPS.items() if dtype.name in chip.types.get(row, ())]:
        cure += N_("The {other} has it.", other=others[0])
    on_chip = N_("it does not compile, or compiles and covers only a part of the elements.")
    block.fail(Kind.UNSUPPORTED, problem, on_chip, cure, op=op, chip=block.chip.name)


def _way_round(row: str, dtype: DataType, accepted: frozenset[str]) -> Message:
    signed = dtype.name.removeprefix("u")
    if not accepted:
        return _WITHOUT_THE_CALL.get(row, N_("write it with calls that this chip has."))
    if signed in accepted and row in _SAME_BITS_IF_SIGNED:
        return N_("reinterpret_cast to asc.{to}: a sum or product keeps the same bits.", to=signed)
    as_wide = [name for name in sorted(accepted) if _size_of(name) == dtype.size]
    if as_wide and row in _MOVE_BITS:
        return N_("it only moves bits, so reinterpret_cast to asc.{to}.", to=as_wide[-1])
    if row == "data_copy_pad":
        return N_("it only moves bytes, so reinterpret_cast both sides to asc.uint32.")
    if dtype.size == 8 and not dtype.is_float and not as_wide:
        return N_("work on 32-bit halves, or use the scalar unit.")
    if row in _WAYS_ROUND:
        return _WAYS_ROUND[row]
    if dtype is bfloat16 and "float32" in accepted:
        return N_("cast to float32 with CAST_NONE, compute there, and cast back with CAST_RINT.")
    return N_("cast to a type that it takes.")


def warn_of_unlisted(block: Block, call: str | Message, cure: Message) -> None:
    """For one of the chip's `unlisted` calls."""
    block.warn(
        WarningKind.UNDOCUMENTED,
        N_("the manual says that the {chip} does not support {call}.", chip=block.chip.name),
        N_("it is in Huawei's present source code, but nothing promises that it works."),
        cure,
        call=call,
    )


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


def _size_of(name: str) -> int:
    """NumPy knows the name bfloat16 only after that type's library has been imported."""
    return (bfloat16 if name == bfloat16.name else as_dtype(name)).size
