"""What the host knows of an operator before it runs: its prototype, and its outputs' shapes."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascend_sim.arguments import whole_number
from ascend_sim.frontend.python.tracing import passed_through
from ascend_sim.i18n import N_
from ascend_sim.machine.dtypes import DataType, as_dtype

UNKNOWN_DIM = -1
UNKNOWN_RANK = (-2,)
MOST_ELEMENTS = 1 << 28


class Status(IntEnum):
    """What a kernel returns (KERNEL_STATUS_OK and so on)."""

    OK = 0
    PARAM_INVALID = 1
    INNER_ERROR = 2
    TIMEOUT = 3
    PROTOBUF_ERROR = 4
    SHARDER_ERROR = 5


class StatusError(RuntimeError):
    """A kernel returned a status other than OK."""

    def __init__(self, name: str, status: Status) -> None:
        super().__init__(f"{name} returned Status.{status.name}, so it has no outputs")
        self.status = status


@dataclass(frozen=True)
class Shape:
    """An output's lengths. Each that is `UNKNOWN_DIM` needs a (least, most) in `ranges`."""

    dims: Sequence[int]
    ranges: Sequence[tuple[int, int]] = ()

    def bounds(self, output: str) -> list[tuple[int, int]]:
        """The least and the most length of every axis."""
        if tuple(self.dims) == UNKNOWN_RANK:
            raise ValueError(
                f"the shape of {output} is UNKNOWN_RANK, so the host cannot allocate it. If only "
                "a length is unknown, let infer_shape give Shape([UNKNOWN_DIM], [(least, most)])"
            )
        length = f"a length that infer_shape gives for `{output}`"
        dims = [whole_number(length, dim, UNKNOWN_DIM) for dim in self.dims]
        if [np.shape(limits) for limits in self.ranges] != [(2,)] * dims.count(UNKNOWN_DIM):
            raise ValueError(
                f"the shape of {output} needs one (least, most) in `ranges` for each UNKNOWN_DIM, "
                f"since the host allocates the most, but infer_shape gives {list(self.ranges)}"
            )
        ranges = iter(self.ranges)
        bounds = []
        for least, most in (next(ranges) if dim == UNKNOWN_DIM else (dim, dim) for dim in dims):
            least, most = whole_number(length, least, 0), whole_number(length, most, 0)
            if least > most:
                problem = N_(
                    "infer_shape gives `{output}` the range ({least}, {most}), which starts above "
                    "its end. If the output can be empty, start the range at 0"
                )
                raise ValueError(problem.text({"output": output, "least": least, "most": most}))
            bounds.append((least, most))
        if (size := math.prod(most for _, most in bounds)) > MOST_ELEMENTS:
            raise ValueError(f"{output} may have {size:,} elements; the limit is {MOST_ELEMENTS:,}")
        return bounds


@dataclass(frozen=True)
class Prototype:
    """An operator's declaration (REG_OP, or OpDef).

    inputs       each input's name, and the type or list of types that it takes; None for any
    outputs      each output's name, and its type, or the name of the input whose type it has
    infer_shape  gets the inputs' shapes and then the attributes by name, but never the data, and
                 returns a `Shape`, or a list with one for each output
    attrs        each attribute's name, and its default
    """

    name: str
    inputs: Mapping[str, Any]
    outputs: Mapping[str, Any]
    infer_shape: Callable[..., Any]
    attrs: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for part in ("inputs", "outputs", "attrs"):
            if not isinstance(getattr(self, part), Mapping):
                raise TypeError(f"{part} must be a dict by name, not {getattr(self, part)!r}")
        if not callable(self.infer_shape):
            raise TypeError(f"infer_shape must be a function, not {self.infer_shape!r}")
        if twice := self.inputs.keys() & self.outputs.keys():
            raise ValueError(f"{min(twice)} names both an input and an output: rename one")
        for name in self.inputs:
            self._accepted(name)
        for kind in self.outputs.values():
            if not (isinstance(kind, str) and kind in self.inputs):
                _numpy_type(kind)

    def checked_inputs(self, given: Sequence[Any]) -> dict[str, NDArray[Any]]:
        if len(given) != len(self.inputs):
            raise TypeError(
                f"{self.name} takes the inputs ({', '.join(self.inputs)}), but gets {len(given)}. "
                "Attributes go by keyword"
            )
        arrays = {}
        for name, value in zip(self.inputs, given, strict=True):
            array, accepted = np.asarray(value, order="C"), self._accepted(name)
            if accepted and array.dtype not in accepted:
                wanted = " or ".join(map(str, accepted))
                raise TypeError(f"{name} must be {wanted}, not {array.dtype}: use .astype")
            try:
                as_dtype(array.dtype)
            except TypeError:
                raise TypeError(
                    f"{name} must hold integers, floats or bools, not {array.dtype}"
                ) from None
            arrays[name] = array
        return arrays

    def checked_attrs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        if unknown := given.keys() - self.attrs.keys():
            known = ", ".join(self.attrs) or "none"
            raise TypeError(
                f"{self.name} has no attribute {min(unknown)}; its prototype has: {known}"
            )
        return {**self.attrs, **given}

    def plan_outputs(
        self, inputs: Mapping[str, NDArray[Any]], attrs: Mapping[str, Any]
    ) -> dict[str, tuple[np.dtype[Any], list[tuple[int, int]]]]:
        """Each output's type, and the bounds of its lengths."""
        self._require_signature()
        inferred = self.infer_shape(*(array.shape for array in inputs.values()), **attrs)
        shapes = inferred if isinstance(inferred, list | tuple) else [inferred]
        if len(shapes) != len(self.outputs) or not all(isinstance(s, Shape) for s in shapes):
            raise TypeError(
                f"the infer_shape of {self.name} must return an aicpu.Shape for each of "
                f"({', '.join(self.outputs)}), not {inferred!r}"
            )
        plans = {}
        for (name, kind), shape in zip(self.outputs.items(), shapes, strict=True):
            follows = isinstance(kind, str) and kind in inputs
            plans[name] = inputs[kind].dtype if follows else _numpy_type(kind), shape.bounds(name)
        return plans

    def _require_signature(self) -> None:
        try:
            inspect.signature(self.infer_shape).bind(*self.inputs, **self.attrs)
        except TypeError:
            problem = N_(
                "infer_shape gets the shape of each input, and then every attribute by name, even "
                "one that it does not use. Give it the parameters ({names})"
            )
            names = [*(f"{name}_shape" for name in self.inputs), *self.attrs]
            raise TypeError(problem.text({"names": ", ".join(names)})) from None

    def _accepted(self, name: str) -> list[np.dtype[Any]]:
        types = self.inputs[name]
        listed = types if isinstance(types, list | tuple) else [] if types is None else [types]
        return [_numpy_type(kind) for kind in listed]


def arose_in_shape_inference(error: Exception) -> bool:
    """If so, the kernel has not run, and is not to blame."""
    return passed_through(error, Prototype.plan_outputs)


def _numpy_type(kind: Any) -> np.dtype[Any]:
    as_dtype(kind)
    return kind.numpy if isinstance(kind, DataType) else np.dtype(kind)
