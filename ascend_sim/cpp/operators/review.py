"""The faults of a prototype that show before any call."""

from contextlib import suppress

from ascend_sim.cpp.operators.host_calls import DOES_NOT_BUILD, NOT_LAUNCHED, OperatorHost
from ascend_sim.cpp.operators.prototype import Parameter
from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import ONLY_SIMULATOR_LACKS_IT
from ascend_sim.i18n import N_
from ascend_sim.machine.chips import as_chip
from ascend_sim.runtime.settings import current_settings


def review_prototype(host: OperatorHost) -> None:
    if "Tiling" not in host.functions:
        problem = N_("the operator has no tiling function.")
        cure = N_("in its constructor, call this->AICore().SetTiling(optiling::TilingFunc).")
        host.fail(Kind.OPERAND, (problem, NOT_LAUNCHED, cure))
    for parameter in host.prototype.parameters:
        _review_parameter(host.at(parameter.site), parameter)


def _review_parameter(host: OperatorHost, parameter: Parameter) -> None:
    prototype, name, count = host.prototype, parameter.name, len(parameter.types)
    if parameter.is_list:
        words = (
            N_("{name} is a DYNAMIC list of tensors, which is not simulated."),
            ONLY_SIMULATOR_LACKS_IT,
            N_("declare each tensor by itself."),
        )
        host.fail(Kind.UNSUPPORTED, words, name=name)
    before = prototype.parameters[: prototype.parameters.index(parameter)]
    for other in filter(None, (parameter.type_follows, parameter.shape_follows)):
        if prototype.inputs.get(other) not in before:
            problem = N_("{name} follows {other}, which is not an earlier input.", other=other)
            cure = N_("give Follow the name of an input that is declared before it.")
            host.fail(Kind.OPERAND, (problem, DOES_NOT_BUILD, cure), name=name)
    if not (count or parameter.type_follows):
        cure = N_("list its types, as in .DataType({{ge::DT_FLOAT16}}).")
        host.fail(Kind.OPERAND, (N_("{name} has no type."), DOES_NOT_BUILD, cure), name=name)
    if parameter not in prototype.in_columns:
        return
    if count != len((first := prototype.in_columns[0]).types):
        words = (
            N_("the lists of types differ in length: {count} for {name}, {wanted} for {first}."),
            DOES_NOT_BUILD,
            N_("the n-th types of all the lists belong together, so repeat a type if need be."),
        )
        facts = {"name": name, "count": count, "first": first.name, "wanted": len(first.types)}
        host.fail(Kind.OPERAND, words, **facts)
    if len(parameter.formats) not in (0, count) and not parameter.formats_combine:
        words = (
            N_("the lists of types and of formats of {name} differ in length."),
            DOES_NOT_BUILD,
            N_("give Format one ge::FORMAT_ND for each type."),
        )
        host.warn(words, name=name)


def warn_of_other_chip(host: OperatorHost) -> None:
    """Any chip runs an operator. But after a fault it matters if that was written for another."""
    chip, listed = current_settings().chip, {}
    for name, site in host.prototype.chips.items():
        with suppress(ValueError):  # it is not simulated
            listed[as_chip(name)] = site
    if listed and all(other.npu_arch != chip.npu_arch for other in listed):
        other, site = next(iter(listed.items()))
        words = (
            N_("the operator is written for the {other}, but the simulated chip is the {chip}."),
            N_("the chips differ in their sizes, types and rules, so it may be right there."),
            N_('call it inside `with asc.simulate(chip="{other}"):`.'),
        )
        host.at(site).warn(words, other=other.name, chip=chip.name)
