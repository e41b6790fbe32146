"""Tiling keys that stand for a kernel's template arguments (ASCENDC_TPL_ARGS_DECL)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ascend_sim.cpp.operators.data_types import TYPES

_LIST = 1  # ASCENDC_TPL_UI_LIST. The other two modes start with ranges
_ANY = -1  # ASCENDC_TPL_INPUT or ASCENDC_TPL_OUTPUT


class TemplateParameter(NamedTuple):
    """As `template_argument.h` writes it."""

    kind: str
    name: str
    bits: int
    listed: Sequence[int]

    @property
    def values(self) -> list[int]:
        if self.kind != "ranges":
            return list(self.listed)
        mode, *rest = self.listed
        if mode == _LIST or not rest:
            return rest
        ends, others = rest[1 : 1 + 2 * rest[0]], rest[1 + 2 * rest[0] :]
        ranges = zip(ends[::2], ends[1::2], strict=False)
        return [value for first, last in ranges for value in range(first, last + 1)] + others

    def allows(self, value: int) -> bool:
        return value in self.values or _ANY in self.listed


class Instance(NamedTuple):
    arguments: str
    tiling_struct: str | None


@dataclass
class TemplateKeys:
    parameters: list[TemplateParameter] = field(default_factory=list)
    choices: list[list[TemplateParameter]] = field(default_factory=list)
    instances: dict[int, Instance] = field(default_factory=dict)  # by the keys made so far

    def key_for(self, values: Sequence[int]) -> int | None:
        """None, if no ASCENDC_TPL_ARGS_SEL has these values. The first has the lowest bits."""
        if len(values) != len(self.parameters):
            return None
        given = {each.name: value for each, value in zip(self.parameters, values, strict=True)}
        for choice in self.choices:
            limits = (each for each in (*self.parameters, *choice) if each.name in given)
            if all(each.allows(given[each.name]) for each in limits):
                key = 0
                for each in reversed(self.parameters):
                    value = given[each.name]
                    key = key << each.bits | (
                        each.values.index(value) if each.kind == "ranges" else value
                    )
                arguments = ", ".join(_spelled(each, given[each.name]) for each in self.parameters)
                structs = (each.name for each in choice if each.kind == "struct")
                self.instances[key] = Instance(arguments, next(structs, None))
                return key
        return None


def template_parameters(written: Sequence[Sequence[Any]]) -> list[TemplateParameter]:
    return [TemplateParameter(*each) for each in written]


def _spelled(parameter: TemplateParameter, value: int) -> str:
    return TYPES[value].in_cpp if parameter.kind == "type" and value in TYPES else str(value)
