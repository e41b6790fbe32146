"""`cast`: converting between element types, with saturation and a choice of rounding."""

from functools import partial
from typing import Any, NoReturn

from ascend_sim.diagnostics.findings import Kind, WarningKind
from ascend_sim.diagnostics.phrases import list_of, type_list
from ascend_sim.i18n import N_
from ascend_sim.lang.enums import RoundMode, require_enum
from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.vector.conversions import NEAREST, convert
from ascend_sim.lang.vector.elementwise import Operation, apply
from ascend_sim.lang.vector.lanes import UnaryRepeatParams
from ascend_sim.machine.cast_tables import modes_of
from ascend_sim.machine.dtypes import DataType, as_dtype, float16, float64, int32
from ascend_sim.runtime.block import Block, current_block

_WRITES_NOTHING = N_(
    "it compiles, and writes nothing: the destination keeps its old bytes. Only a debugging build "
    "stops here."
)


def cast(
    dst: LocalTensor,
    src: LocalTensor,
    round_mode: RoundMode,
    count: Any = None,
    repeat_times: int | None = None,
    repeat_params: UnaryRepeatParams | None = None,
    is_set_mask: bool = True,
    *,
    mask: Any = None,
) -> None:
    """Convert `count` elements of `src` to the type of `dst` (Cast).

    An integer that does not fit **saturates** at the largest or smallest value: it does not wrap.
    Each pair of types has its own modes. Between integers, and where no value needs rounding, use
    `asc.RoundMode.CAST_NONE`.
    """
    block, mode = current_block(), require_enum(RoundMode, round_mode, "round_mode")
    are_tensors = type(dst) is LocalTensor and type(src) is LocalTensor  # or `apply` says so
    if not are_tensors or _is_carried_out(block, src.dtype, dst.dtype, mode, repeat_times):
        operation = _CASTS[mode, block.chip.register_based]
        form = count, repeat_times, repeat_params, mask
        apply(operation, (dst, src), *form, is_set_mask=is_set_mask)


def _is_carried_out(
    block: Block, source: DataType, target: DataType, mode: RoundMode, repeat_times: Any
) -> bool:
    """The mode is an argument at run time, so no compiler refuses a wrong one."""
    casts, pair = block.chip.casts, (source.name, target.name)
    if pair not in casts:
        _refuse_pair(block, source, target)
    if repeat_times is not None and float64 in (source, target):
        problem = N_("{op} takes float64 in the count form only.", op="cast")
        cure = N_("give a count in place of the mask and the repeats.")
        block.report_fault(Kind.UNSUPPORTED, problem, _WRITES_NOTHING, cure)
        return False
    listed, unlisted = modes_of(casts, pair)
    if mode._name_ in listed:  # `name` is a property, and several times as slow
        return True
    facts = {"source": source, "target": target, "mode": mode.name, "chip": block.chip.name}
    if mode.name in unlisted:
        block.warn(
            WarningKind.UNDOCUMENTED,
            N_("the manual of the {chip} does not list {mode} from {source} to {target}."),
            N_("it works in Huawei's present source code, but nothing promises that it will."),
            N_("use {listed}, which rounds to the nearest.", listed=listed[0]),
            **facts,
        )
        return True
    cure = N_("say how to round, with one of {modes}.", modes=list_of(listed))
    if len(listed) == 1:
        cure = N_("use {only}, the only mode of this cast.", only=listed[0])
    problem = N_("a cast from {source} to {target} cannot use {mode}.")
    block.report_fault(Kind.OPERAND, problem, _WRITES_NOTHING, cure, **facts)
    return False


def _refuse_pair(block: Block, source: DataType, target: DataType) -> NoReturn:
    casts, signed = block.chip.casts, source.name.removeprefix("u")
    reachable = sorted(to for start, to in casts if start == source.name)
    problem = N_("the {chip} has no cast from {source} to {target}.")
    on_chip = N_("it does not compile, or it compiles and writes nothing.")
    if source is int32 and target is float16:
        problem = N_("a cast from int32 to float16 needs SetDeqScale, which is not simulated.")
        on_chip = N_("it ignores the mode, and multiplies by the scale that SetDeqScale last set.")
    if source is target:
        cure = N_("the type is already right. To move the elements, use asc.data_copy.")
        if source.is_float:
            cure += N_("To round them to whole numbers, cast from float32 to float32.")
    elif source.size == target.size and not (source.is_float or target.is_float):
        cure = N_("the bits stay the same, so use reinterpret_cast, which is free.")
    elif (signed, target.name) in casts:
        cure = N_(
            "if every value fits {signed}, cast from a signed view of the bits: "
            "src.reinterpret_cast(asc.{signed})."
        )
    elif between := [name for name in reachable if (name, target.name) in casts]:
        cure = N_("go in two steps, through {middle}.", middle=_widest(between, source, target))
    elif reachable:
        cure = N_("from {source} it casts only to {types}.", types=type_list(reachable))
    else:
        cure = N_("it casts nothing from {source}; reinterpret_cast to a type that it takes.")
    facts = {"source": source, "target": target, "signed": signed, "chip": block.chip.name}
    block.fail(Kind.UNSUPPORTED, problem, on_chip, cure, **facts)


def _widest(names: list[str], source: DataType, target: DataType) -> DataType:
    """The type in the middle that loses least: an integer between integers, and else a float."""
    floats = source.is_float or target.is_float
    return max(map(as_dtype, names), key=lambda each: (each.is_float == floats, each.size))


_CASTS = {
    (mode, keeps_minus_zero): Operation(
        "cast",
        partial(convert, mode, keeps_minus_zero),
        check_types=lambda *_: None,
        masks_any_width=True,
        slowness=4 if mode in NEAREST else 32,
    )
    for mode in RoundMode
    for keeps_minus_zero in (True, False)
}
