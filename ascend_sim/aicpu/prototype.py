"""What the host knows of an operator before it runs: its prototype, and its outputs' shapes."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascend_sim.arguments import whole_number
from ascend_sim.frontend.python.tracing import passed_through
from ascend_sim.i18n import N_, Np_, listed, tr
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
        super().__init__(
            tr(
                "{name} returned Status.{status}, so it has no outputs",
                name=name,
                status=status.name,
            )
        )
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
                tr(
                    "the shape of {output} is UNKNOWN_RANK, so the host cannot allocate it. If "
                    "only a length is unknown, let infer_shape give Shape([UNKNOWN_DIM], [(least, "
                    "most)])",
                    output=output,
                )
            )
        length = N_("a length that infer_shape gives for `{output}`", output=output)
        dims = [whole_number(length, dim, UNKNOWN_DIM) for dim in self.dims]
        if [np.shape(limits) for limits in self.ranges] != [(2,)] * dims.count(UNKNOWN_DIM):
            raise ValueError(
                tr(
                    "the shape of {output} needs one (least, most) in `ranges` for each "
                    "UNKNOWN_DIM, since the host allocates the most, but infer_shape gives {given}",
                    output=output,
                    given=list(self.ranges),
                )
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
            raise ValueError(
                tr(
                    "{output} may have {size:,} elements; the limit is {most:,}",
                    output=output,
                    size=size,
                    most=MOST_ELEMENTS,
                )
            )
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
                raise TypeError(
                    tr(
                        "{part} must be a dict by name, not {given!r}",
                        part=part,
                        given=getattr(self, part),
                    )
                )
        if not callable(self.infer_shape):
            raise TypeError(
                tr("infer_shape must be a function, not {given!r}", given=self.infer_shape)
            )
        if twice := self.inputs.keys() & self.outputs.keys():
            raise ValueError(
                tr("{name} names both an input and an output: rename one", name=min(twice))
            )
        for name in self.inputs:
            self._accepted(name)
        for kind in self.outputs.values():
            if not (isinstance(kind, str) and kind in self.inputs):
                _numpy_type(kind)

    def checked_inputs(self, given: Sequence[Any]) -> dict[str, NDArray[Any]]:
        if len(given) != len(self.inputs):
            raise TypeError(
                tr(
                    "{operator} takes the inputs ({inputs}), but gets {count}. Attributes go by "
                    "keyword",
                    operator=self.name,
                    inputs=", ".join(self.inputs),
                    count=len(given),
                )
            )
        arrays = {}
        for name, value in zip(self.inputs, given, strict=True):
            array, accepted = np.asarray(value, order="C"), self._accepted(name)
            if accepted and array.dtype not in accepted:
                wanted = reduce(
                    lambda a, b: tr("{one} or {other}", one=a, other=b), map(str, accepted)
                )
                raise TypeError(
                    tr(
                        "{name} must be {wanted}, not {dtype}: use .astype",
                        name=name,
                        wanted=wanted,
                        dtype=array.dtype,
                    )
                )
            try:
                as_dtype(array.dtype)
            except TypeError:
                raise TypeError(
                    tr(
                        "{name} must hold integers, floats or bools, not {dtype}",
                        name=name,
                        dtype=array.dtype,
                    )
                ) from None
            arrays[name] = array
        return arrays

    def checked_attrs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        if unknown := given.keys() - self.attrs.keys():
            known = listed(self.attrs) or Np_("attributes", "none")
            raise TypeError(
                tr(
                    "{operator} has no attribute {name}; its prototype has: {known}",
                    operator=self.name,
                    name=min(unknown),
                    known=known,
                )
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
                tr(
                    "the infer_shape of {operator} must return an aicpu.Shape for each of "
                    "({outputs}), not {inferred!r}",
                    operator=self.name,
                    outputs=", ".join(self.outputs),
                    inferred=inferred,
                )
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
        kinds = types if isinstance(types, list | tuple) else [] if types is None else [types]
        return [_numpy_type(kind) for kind in kinds]


def arose_in_shape_inference(error: Exception) -> bool:
    """If so, the kernel has not run, and is not to blame."""
    return passed_through(error, Prototype.plan_outputs)


def _numpy_type(kind: Any) -> np.dtype[Any]:
    as_dtype(kind)
    return kind.numpy if isinstance(kind, DataType) else np.dtype(kind)
