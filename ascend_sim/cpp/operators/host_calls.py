"""An operator's host code as it runs: it declares a prototype, and then serves its functions."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

from numpy.typing import NDArray

from ascend_sim.cpp.builds import Build
from ascend_sim.cpp.front_end import Stack
from ascend_sim.cpp.host import Host
from ascend_sim.cpp.operators.attributes import Attribute, counted
from ascend_sim.cpp.operators.data_types import FORMAT_ND, UNDEFINED
from ascend_sim.cpp.operators.prototype import Parameter, Prototype
from ascend_sim.cpp.operators.template_keys import TemplateKeys, template_parameters
from ascend_sim.cpp.operators.tiling import Tiling, TilingClasses
from ascend_sim.cpp.parameters import Struct, type_from
from ascend_sim.cpp.platform_facts import SYSTEM_WORKSPACE_BYTES
from ascend_sim.cpp.process import Process
from ascend_sim.diagnostics.findings import Finding, Kind, WarningKind
from ascend_sim.i18n import N_, Message
from ascend_sim.runtime.actor import Words
from ascend_sim.runtime.settings import current_settings
from ascend_sim.trace.sites import Site

MOST_BYTES = 2 << 30  # of one output, or of the workspace

DOES_NOT_BUILD = N_("the operator's package does not build.")
NOT_LAUNCHED = N_("the operator's call fails, and the kernel is not launched.")


class Description(NamedTuple):
    """A tensor, as a host function sees it."""

    type: int = UNDEFINED
    format: int = FORMAT_ND
    shape: Sequence[int] = ()

    def packed(self) -> bytes:
        numbers = self.type, self.format, len(self.shape), *self.shape
        return struct.pack(f"={len(numbers)}q", *numbers)


class OperatorHost(Host):
    calls_with_layouts = (*Host.calls_with_layouts, "tiling_struct")
    null_cure = N_(
        "the context gives a null pointer for an input, output or attribute that the prototype "
        "lacks, and for an optional input that is absent. Check the index: each counts from 0."
    )

    def __init__(self, build: Build, process: Process) -> None:
        super().__init__(build, process)
        self.prototype, self.tiling_classes = Prototype(), TilingClasses()
        self.template_keys = TemplateKeys()
        self.functions: dict[str, Stack] = {}  # where each was registered
        self.warnings: list[Finding] = []
        # The call that is being made.
        self.inputs: Mapping[Parameter, NDArray[Any]] = {}
        self.tensors: dict[Parameter, Description] = {}
        self.attributes = b""
        self.saved_class: str | None = None  # that of SaveToBuffer

        self._values_wanted: list[int] = []
        self._results: list[Any] = []
        self._status = 0
        self._tiling_layout = Struct(0, {})
        self.request("describe")

    def call(self, function: str) -> list[Any]:
        """The results of InferShape or one of its relatives: one for each output."""
        prototype, self._results = self.prototype, []
        tensors = (
            counted([self.tensors.get(each, Description()).packed() for each in group.values()])
            for group in (prototype.inputs, prototype.outputs)
        )
        self.request(
            function, b"".join([prototype.name.encode(), b"\0", *tensors, self.attributes])
        )
        self.running = self.functions[function]
        if self._status:
            problem = N_("the operator's {function} function does not return ge::GRAPH_SUCCESS.")
            cure = N_("find the test in it that refuses these inputs. printf works there.")
            self.fail(Kind.OPERAND, (problem, NOT_LAUNCHED, cure), function=function)
        return self._results

    def tiling(self) -> Tiling:
        blocks, key, workspace, needs_atomic, size, data = self.call("Tiling")
        most = current_settings().chip.max_blocks
        if not 1 <= blocks <= most:
            self._refuse_tiling(
                N_("the tiling function leaves the number of blocks at {blocks:,}.", blocks=blocks),
                N_("call context->SetBlockDim with a number from 1 to {most:,}.", most=most),
            )
        if size > len(data) > 0:
            self._refuse_tiling(
                N_("the tiling data has {size:,} B, which is more than its buffer.", size=size),
                N_("pass tiling.GetDataSize() to SetDataSize."),
            )
        # The system's part is asked for only by those who use a call that needs it.
        workspace -= SYSTEM_WORKSPACE_BYTES * (workspace >= SYSTEM_WORKSPACE_BYTES)
        if workspace > MOST_BYTES:
            self._refuse_tiling(
                N_("the tiling function asks for {size:,} B of workspace.", size=workspace),
                N_("the simulator allows {most:,} B. Is the size negative?", most=MOST_BYTES),
            )
        for output in self.prototype.outputs.values():
            if output.first_values and not needs_atomic:
                words = (
                    N_("{name} has an InitValue, but the tiling function does not switch it on."),
                    N_("the output may start with whatever was there before."),
                    N_("call context->SetNeedAtomic(true) in the tiling function."),
                )
                self.warn(words, name=output.name)
        layout = self._tiling_layout
        fields = layout.unpacked(data.ljust(layout.size, b"\0")) if data else {}
        return Tiling(blocks, key, workspace, data, fields)

    def at(self, site: Site) -> "OperatorHost":
        """The next finding is about this line."""
        self.running = self.running._replace(sites=(site,))
        return self

    def warn(self, words: Words, **facts: object) -> None:
        warning = self.finding(WarningKind.PROTOTYPE, words, **facts)
        if all(warning.message != earlier.message for earlier in self.warnings):
            self.warnings.append(warning)

    def on_operator(self, name: str) -> None:
        self.prototype.name = name

    def on_declare(self, group: str, name: str, field: str, value: Any) -> None:
        declared = getattr(self.prototype, group)
        if name not in declared:
            is_attribute = declared is self.prototype.attributes
            declared[name] = Attribute(name) if is_attribute else Parameter(name, self.site)
        setattr(declared[name], field, value)

    def on_chip(self, name: str) -> None:
        self.prototype.chips[name] = self.site

    def on_setting(self, key: str, value: str) -> None:
        self.prototype.settings[key] = value

    def on_launch_if_empty(self, launches: bool) -> None:
        self.prototype.launches_if_empty = launches

    def on_function(self, name: str) -> None:
        self.functions[name] = self.running

    def on_values_wanted(self, inputs: list[int]) -> None:
        self._values_wanted += inputs

    def on_status(self, status: int) -> None:
        self._status = status

    def on_result(self, *values: Any) -> None:
        self._results += values

    def on_input_values(self, index: int) -> bytes:
        parameter = list(self.prototype.inputs.values())[index]
        if not (parameter.host_reads_values or index in self._values_wanted):
            words = (
                N_("the host reads the values of {name}, but the prototype does not say so."),
                N_("the values are in the device's memory, so the host gets a useless pointer."),
                N_('add .ValueDepend(REQUIRED) to Input("{name}").'),
            )
            self.warn(words, name=parameter.name)
        return self.inputs[parameter].tobytes()

    def on_attribute_read(self, index: int, type_name: str | None) -> None:
        attribute = list(self.prototype.attributes.values())[index]
        is_float = attribute.kind == "Float"
        if is_float != (type_name == "float32") or attribute.kind.startswith("List"):
            words = (
                N_("attribute {index} is {name}, of the kind {kind}, but is read as another type."),
                N_("its bytes are not converted, so the value is wrong."),
                N_("attributes count from 0 in the prototype's order. Check the index and type."),
            )
            self.warn(words, index=index, name=attribute.name, kind=attribute.kind)

    def on_tiling_field(self, *field: Any) -> None:
        self.tiling_classes.add_field(*field)

    def on_tiling_class(self, operator: str, name: str) -> None:
        self.tiling_classes.registered[operator] = name

    def on_tiling_saved(self, name: str) -> None:
        self.saved_class, self._tiling_layout = name, self.tiling_classes.layout(name)

    def on_tiling_struct(self, written: list[Any]) -> None:
        if isinstance(layout := type_from(written), Struct):
            self._tiling_layout = layout

    def on_template_parameters(self, parameters: list[Any]) -> None:
        self.template_keys.parameters = template_parameters(parameters)

    def on_template_choices(self, choices: list[Any]) -> None:
        self.template_keys.choices = list(map(template_parameters, choices))

    def on_template_key(self, *values: int) -> int:
        if (key := self.template_keys.key_for(values)) is None:
            self._refuse_tiling(
                N_("no ASCENDC_TPL_ARGS_SEL allows the template arguments {given}.", given=values),
                N_(
                    "give a value for each of {names}, in that order, or add this combination.",
                    names=", ".join(each.name for each in self.template_keys.parameters),
                ),
            )
        return key

    def _refuse_tiling(self, problem: Message, cure: Message) -> NoReturn:
        self.fail(Kind.OPERAND, (problem, NOT_LAUNCHED, cure))
