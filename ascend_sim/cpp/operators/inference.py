"""The types and shapes of an operator's outputs."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from ascend_sim.cpp.operators.data_types import TYPES, UNDEFINED, name_of
from ascend_sim.cpp.operators.host_calls import (
    MOST_BYTES,
    NOT_LAUNCHED,
    Description,
    OperatorHost,
)
from ascend_sim.cpp.operators.prototype import Combination, Parameter
from ascend_sim.diagnostics.findings import Kind
from ascend_sim.i18n import N_

_Arrays = Mapping[Parameter, NDArray[Any]]

_ONLY_IN_A_GRAPH = N_(
    "a call through aclnn works, since its caller supplies the outputs. In a graph it fails."
)


def describe_tensors(
    host: OperatorHost, candidates: Sequence[Combination], supplied: _Arrays
) -> Combination:
    """Fill `host.tensors`. An output that the caller has `supplied` needs no inference."""
    outputs = list(host.prototype.outputs.values())
    wanted = [output for output in outputs if output not in supplied]

    def describe(combination: Combination) -> None:
        for each in (*host.inputs, *outputs):
            array = host.inputs.get(each, supplied.get(each))
            form, shape = each.format_in(combination.column), () if array is None else array.shape
            host.tensors[each] = Description(combination.types[each], form, shape)

    describe(chosen := candidates[0])
    if wanted and "InferDataType" in host.functions:
        inferred = dict(zip(outputs, host.call("InferDataType"), strict=True))
        describe(chosen := _with_types(host, candidates, {each: inferred[each] for each in wanted}))
    for output, shape in _shapes(host, wanted).items():
        _require_allocatable(host, output, shape)
        host.tensors[output] = host.tensors[output]._replace(shape=shape)
    return chosen


def _with_types(
    host: OperatorHost, candidates: Sequence[Combination], inferred: Mapping[Parameter, int]
) -> Combination:
    def differing(combination: Combination) -> list[Parameter]:
        return [p for p, t in inferred.items() if t not in (combination.types[p], UNDEFINED)]

    chosen = min(candidates, key=lambda combination: len(differing(combination)))
    for output in differing(chosen):
        host.warn(
            (
                N_("InferDataType gives {name} the type {inferred}, but the prototype has {type}."),
                _ONLY_IN_A_GRAPH,
                N_("make the two agree. The simulator has used {type}."),
            ),
            name=output.name,
            inferred=name_of(inferred[output]),
            type=name_of(chosen.types[output]),
        )
    return chosen


def _shapes(host: OperatorHost, wanted: list[Parameter]) -> dict[Parameter, Sequence[int]]:
    outputs = host.prototype.outputs.values()
    if not wanted:
        return {}
    if "InferShape" not in host.functions:
        return {output: _followed_shape(host, output) for output in wanted}
    shapes = dict(zip(outputs, host.call("InferShape"), strict=True))
    unknown = [output for output in wanted if min(shapes[output], default=0) < 0]
    if unknown and "InferShapeRange" in host.functions:
        greatest = dict(zip(outputs, host.call("InferShapeRange"), strict=True))
        shapes |= {output: greatest[output] for output in unknown}
    return {output: tuple(shapes[output]) for output in wanted}


def _followed_shape(host: OperatorHost, output: Parameter) -> Sequence[int]:
    inputs = host.prototype.inputs
    if (leader := inputs.get(output.shape_follows or output.name)) not in host.inputs:
        leader = next(iter(host.inputs), None)
        words = (
            N_("the operator has no InferShape, so {name} gets the shape of the first input."),
            _ONLY_IN_A_GRAPH,
            N_("register one with SetInferShape, or supply the outputs with out=."),
        )
        host.at(output.site).warn(words, name=output.name)
    return host.inputs[leader].shape if leader else ()


def _require_allocatable(host: OperatorHost, output: Parameter, shape: Sequence[int]) -> None:
    size = math.prod(shape) * TYPES[host.tensors[output].type].numpy.itemsize
    if min(shape, default=0) < 0 or size > MOST_BYTES:
        words = (
            N_("{name} would have the shape {shape}, which cannot be allocated."),
            NOT_LAUNCHED,
            N_(
                "correct InferShape. If only the kernel knows the shape, give the greatest in "
                "InferShapeRange, or supply an array that is large enough with out=."
            ),
        )
        host.fail(Kind.OPERAND, words, name=output.name, shape=str(list(shape)))
