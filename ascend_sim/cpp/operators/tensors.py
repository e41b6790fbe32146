"""The device's copies of an operator's tensors, and the results that come back from them."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascend_sim.cpp.operators.data_types import TYPES
from ascend_sim.cpp.operators.host_calls import OperatorHost
from ascend_sim.cpp.operators.prototype import Parameter, Prototype
from ascend_sim.cpp.operators.tiling import Tiling
from ascend_sim.diagnostics.findings import Kind, WarningKind
from ascend_sim.i18n import N_
from ascend_sim.machine.memory import copy_into, padded_copy, padded_empty, unwritten_ranges

Arrays = dict[Parameter, NDArray[Any]]

_SHAPE_SLOTS = 9  # a rank and eight extents
_RANK_BITS = (1 << 31) - 1  # the next bit says how wide the output's elements are


class DeviceTensors:
    """The caller's arrays are copied. Only `supplied` changes, or `given` if there is no output."""

    def __init__(
        self, host: OperatorHost, given: Mapping[Parameter, Any], supplied: Arrays, column: int
    ) -> None:
        self._host, self._given, self._supplied = host, given, supplied
        self._inputs = {each: padded_copy(array) for each, array in host.inputs.items()}
        outputs = host.prototype.outputs.values()
        self.outputs: Arrays = {each: self._allocated(each, column) for each in outputs}
        self._unknown = [each for each in outputs if each.shape_from_kernel]
        self._shapes = padded_empty((len(self._unknown), _SHAPE_SLOTS), np.uint64)

    def arguments(self, tiling: Tiling) -> list[NDArray[Any] | None]:
        return [
            *map(self._inputs.get, self._host.prototype.inputs.values()),
            *self.outputs.values(),
            *([self._shapes] if self._unknown else []),
            padded_empty((tiling.workspace_bytes,), np.uint8, is_workspace=True),
            padded_copy(np.frombuffer(tiling.data, np.uint8)),
        ]

    def results(self, tiling: Tiling) -> list[NDArray[Any]]:
        for each in self._changed_inputs():
            (self._warn_of_change if self.outputs else self._change_in_place)(each)
        results = []
        for output, array in self.outputs.items():
            if output in self._supplied:
                copy_into(self._supplied[output], array)
                array = self._supplied[output]
            if output in self._unknown:
                array = self._cut_to_shape(output, array)
            self._warn_of_gaps(output, array, tiling.key)
            results.append(array)
        return results

    def _changed_inputs(self) -> list[Parameter]:
        """But for those that share their name with an output."""
        before, outputs = self._host.inputs, self._host.prototype.outputs
        copies = ((each, copy) for each, copy in self._inputs.items() if each.name not in outputs)
        return [each for each, copy in copies if copy.tobytes() != before[each].tobytes()]

    def _change_in_place(self, changed: Parameter) -> None:
        if not _is_writable(self._given[changed]):
            problem = N_("{operator} changes {name} in place, so pass a writable NumPy array.")
            operator = self._host.prototype.name
            raise TypeError(str(problem.given(operator=operator, name=changed.name)))
        copy_into(self._given[changed], self._inputs[changed])

    def _warn_of_change(self, changed: Parameter) -> None:
        words = (
            N_("the kernel changes its input {name}."),
            N_("the caller's tensor changes too. The simulator has given the kernel a copy."),
            N_("keep partial results in the workspace, or declare an Output of the same name."),
        )
        self._host.at(changed.site).warn(words, name=changed.name)

    def _allocated(self, output: Parameter, column: int) -> NDArray[Any]:
        number, _, shape = self._host.tensors[output]
        dtype, namesake = TYPES[number].numpy, self._host.prototype.inputs.get(output.name)
        if namesake in self._inputs:  # the operator works in place
            array = self._inputs[namesake]
            if (array.dtype, array.shape) == (dtype, tuple(shape)):
                return array
        if (value := output.first_value_in(column)) is not None:
            return padded_copy(np.full(shape, value, dtype))
        if output in self._supplied:
            return padded_copy(self._supplied[output])
        return padded_empty(tuple(shape), dtype)

    def _cut_to_shape(self, output: Parameter, array: NDArray[Any]) -> NDArray[Any]:
        rank, *extents = self._shapes[self._unknown.index(output)].tolist()
        rank &= _RANK_BITS
        if rank > len(extents) or math.prod(shape := extents[:rank]) > array.size:
            words = (
                N_("the kernel writes no shape for {name} that fits its {size:,} elements."),
                N_(
                    "the host reads the shape back, and cannot tell how much of the output is real."
                ),
                N_("write its rank and then its extents, as uint64_t, to the shape parameter."),
            )
            self._host.at(output.site).fail(Kind.OPERAND, words, name=output.name, size=array.size)
        return array.reshape(-1)[: math.prod(shape)].reshape(shape)

    def _warn_of_gaps(self, output: Parameter, array: NDArray[Any], key: int) -> None:
        if not (gaps := unwritten_ranges(array)):
            return
        missing = -(-sum(stop - start for start, stop in gaps) // array.itemsize)
        cure = N_("check that the blocks and tiles cover every element, the remainder too.")
        if "InferShape" in self._host.functions and output not in self._supplied:
            cure = N_(
                "if the shape {shape} is too large, correct InferShape. If it is right, check that "
                "the blocks and tiles cover every element, the remainder too.",
                shape=str(array.shape),
            )
        if missing == array.size:
            cure = N_(
                "check that no tile has the length 0, and that the kernel has a branch for the "
                "tiling key {key}.",
                key=key,
            )
        problem = N_(
            "nothing has written {missing:,} of the {size:,} elements of {name}, from element "
            "{first:,} on.",
            missing=missing,
            size=array.size,
            name=output.name,
            first=gaps[0][0] // array.itemsize,
        )
        on_chip = N_("there is no error, and those elements hold whatever was there before.")
        host = self._host.at(output.site)
        host.warnings.append(host.finding(WarningKind.UNWRITTEN, (problem, on_chip, cure)))


def supplied_outputs(prototype: Prototype, out: Any) -> Arrays:
    """From `out=`: an array, or a tuple with an array or None for each output."""
    given = out if isinstance(out, tuple | list) else [out]
    if out is not None and (
        len(given) != len(prototype.outputs) or not all(a is None or _is_writable(a) for a in given)
    ):
        problem = N_("out= takes a writable NumPy array for each output of {prototype}.")
        raise TypeError(str(problem.given(prototype=prototype)))
    pairs = zip(prototype.outputs.values(), given, strict=False)
    return {output: array for output, array in pairs if array is not None}


def _is_writable(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.flags.writeable
