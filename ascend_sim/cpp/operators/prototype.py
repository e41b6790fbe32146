"""What an operator's `OpDef` declares, and which of its type combinations suit a call."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascend_sim.cpp.operators.attributes import Attribute
from ascend_sim.cpp.operators.data_types import FORMAT_ND, TYPES, name_of
from ascend_sim.i18n import N_, listed
from ascend_sim.trace.sites import Site

_COMBINATIONS_SHOWN = 24


@dataclass(eq=False)
class Parameter:
    """An input or an output. Its fields are set by name, from `op_def_registry.h`."""

    name: str
    site: Site
    is_optional: bool = False
    is_list: bool = False
    types: Sequence[int] = ()
    types_combine: bool = False  # each goes with every combination of the other parameters
    formats: Sequence[int] = ()
    formats_combine: bool = False
    type_follows: str | None = None
    shape_follows: str | None = None
    shape_from_kernel: bool = False
    host_reads_values: bool = False
    first_values: Sequence[float] = ()

    def format_in(self, column: int) -> int:
        return _in_column(self.formats, column, FORMAT_ND)  # type: ignore[no-any-return]

    def first_value_in(self, column: int) -> Any:
        return _in_column(self.first_values, column, None)


class Combination(NamedTuple):
    """One type for each parameter. `column` is their place in the parameters' lists."""

    column: int
    types: Mapping[Parameter, int]


@dataclass
class Prototype:
    name: str = ""
    inputs: dict[str, Parameter] = field(default_factory=dict)
    outputs: dict[str, Parameter] = field(default_factory=dict)
    attributes: dict[str, Attribute] = field(default_factory=dict)
    chips: dict[str, Site] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    launches_if_empty: bool = False

    def __str__(self) -> str:
        names = [*self.inputs, *(f"{name}=" for name in self.attributes)]
        return f"{self.name}({', '.join(names)}) -> {', '.join(self.outputs)}"

    @property
    def parameters(self) -> list[Parameter]:
        return [*self.inputs.values(), *self.outputs.values()]

    @property
    def in_columns(self) -> list[Parameter]:
        """Those whose n-th types belong together."""
        return [each for each in self.parameters if each.types and not each.types_combine]

    def combinations(self) -> Iterator[Combination]:
        free = [each for each in self.parameters if each.types_combine]
        columns = range(max((len(each.types) for each in self.in_columns), default=1))
        for column, *chosen in itertools.product(columns, *(each.types for each in free)):
            types = {each: each.types[column] for each in self.in_columns}
            types |= zip(free, chosen, strict=True)
            for each in self.parameters:
                if each.type_follows:
                    types[each] = types[self.inputs[each.type_follows]]
            yield Combination(column, types)

    def bound_inputs(self, args: Sequence[Any], keywords: dict[str, Any]) -> dict[Parameter, Any]:
        """Those that are present. Any that is given by its name is taken out of `keywords`."""
        values = dict(zip(self.inputs, args, strict=False))
        for name in list(self.inputs)[len(args) :]:
            values[name] = None if name in self.attributes else keywords.pop(name, None)
        missing = [
            name
            for name, value in values.items()
            if value is None and not self.inputs[name].is_optional
        ]
        problem = N_("{prototype} needs an array for its input {names}.", names=listed(missing))
        if len(args) > len(self.inputs):
            problem = N_(
                "{prototype} gets {count} arguments by position, which is more than it has "
                "inputs. Attributes go by keyword, and outputs are returned.",
                count=len(args),
            )
        elif not missing:
            return {self.inputs[name]: value for name, value in values.items() if value is not None}
        raise TypeError(str(problem.given(prototype=self)))

    def suitable(self, values: Mapping[Parameter, Any]) -> list[Combination]:
        """The combinations that take these inputs and outputs, those in the format ND first."""
        simulated = [
            each for each in self.combinations() if all(t in TYPES for t in each.types.values())
        ]
        found = [
            each
            for each in simulated
            if all(_fits(value, each.types[key]) for key, value in values.items())
        ]
        if not found:
            raise TypeError(self._no_such_types(values, simulated))
        return sorted(
            found, key=lambda each: any(p.format_in(each.column) != FORMAT_ND for p in each.types)
        )

    def _no_such_types(self, values: Mapping[Parameter, Any], supported: list[Combination]) -> str:
        given = (f"{p.name}: {getattr(v, 'dtype', type(v).__name__)}" for p, v in values.items())
        rows = dict.fromkeys(
            ", ".join(f"{p.name}: {name_of(each.types[p])}" for p in values) for each in supported
        )
        problem = N_(
            "{operator} does not take ({given}). Convert the arrays with .astype, or add their "
            "types to the prototype. It takes:",
            operator=self.name,
            given=", ".join(given),
        )
        if not rows:
            problem = N_("no type combination of {operator} is simulated.", operator=self.name)
        shown = [f"  ({row})" for row in list(rows)[:_COMBINATIONS_SHOWN]]
        return "\n".join([str(problem), *shown, *["  ..."] * (len(rows) > len(shown))])


def as_tensor(value: Any, number: int) -> NDArray[Any]:
    return np.asarray(value, TYPES[number].numpy)


def _fits(value: Any, number: int) -> bool:
    """An array must have the very type. Python's own numbers and lists take any that holds them."""
    name = TYPES[number].name
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.name == name
    try:
        plain = np.asarray(value)
        if "float" in name:
            return plain.dtype.kind in "iuf"
        exact = plain.dtype.kind in ("b" if name == "bool" else "iu")
        return exact and np.array_equal(plain, as_tensor(value, number))
    except (OverflowError, ValueError):
        return False


def _in_column(values: Sequence[Any], column: int, otherwise: Any) -> Any:
    return values[min(column, len(values) - 1)] if values else otherwise
