"""An operator's attributes: from Python values to the bytes that `attributes.h` reads."""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ascend_sim.cpp.parameters import Number
from ascend_sim.i18n import N_, listed
from ascend_sim.machine.dtypes import float32, int64, uint8

_NUMBERS = {"Bool": Number(uint8, is_bool=True), "Float": Number(float32), "Int": Number(int64)}


@dataclass
class Attribute:
    """Its fields are set by name, from `op_def_registry.h`."""

    name: str
    kind: str = "Int"  # as its method is called: Float, ListInt and so on
    is_optional: bool = False
    default: Any = None

    def packed(self, value: Any) -> bytes:
        element, depth = self.kind.replace("List", ""), self.kind.count("List")
        if value is None:
            value = [] if depth else "" if element == "String" else 0
        if element == "String":
            if not isinstance(value, str):
                problem = N_("the attribute {name} takes a str, but gets {value!r}.")
                raise TypeError(str(problem.given(name=self.name, value=value)))
            rows = [(len(value), value.encode())]
        else:
            lists = self._listed(value) if depth == 2 else [value if depth else [value]]
            rows = [self._row(_NUMBERS[element], self._listed(each)) for each in lists]
        return counted([struct.pack("=2q", length, len(data)) + data for length, data in rows])

    def _row(self, number: Number, values: list[Any]) -> tuple[int, bytes]:
        plain = (value.item() if isinstance(value, np.generic) else value for value in values)
        return len(values), b"".join(number.packed(self.name, v, lambda *_: 0) for v in plain)

    def _listed(self, value: Any) -> list[Any]:
        if isinstance(value, list | tuple | range) or np.ndim(value):
            return list(value)
        problem = N_("the attribute {name} is a {kind}, so it takes a list, but gets {value!r}.")
        raise TypeError(str(problem.given(name=self.name, kind=self.kind, value=value)))


def packed_attributes(op: str, declared: Sequence[Attribute], given: Mapping[str, Any]) -> bytes:
    names = [attribute.name for attribute in declared]
    if unknown := [name for name in given if name not in names]:
        problem = N_("{operator} has no attribute {name}.", operator=op, name=unknown[0])
        if names:
            problem += N_("Its attributes are {names}.", names=listed(names))
        raise TypeError(str(problem))
    parts = []
    for attribute in declared:
        value = given.get(attribute.name)
        if value is None and (value := attribute.default) is None and not attribute.is_optional:
            problem = N_("{operator} needs a value for its attribute {name}: pass {name}=...")
            raise TypeError(str(problem.given(operator=op, name=attribute.name)))
        parts.append(attribute.packed(value))
    return counted(parts)


def counted(parts: Sequence[bytes]) -> bytes:
    return struct.pack("=q", len(parts)) + b"".join(parts)
