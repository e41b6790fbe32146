"""What a kernel is given: its tensors, its attributes, and the cores."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, NoReturn

import numpy as np

from ascend_sim.aicpu.pointers import Pointer
from ascend_sim.aicpu.prototype import MOST_ELEMENTS, UNKNOWN_DIM, Status
from ascend_sim.aicpu.sharding import Pool, Work, check_work, shards
from ascend_sim.aicpu.worker import Array, current_worker
from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import list_of
from ascend_sim.i18n import N_, Np_
from ascend_sim.lang.operands import require_int
from ascend_sim.machine.dtypes import DataType
from ascend_sim.runtime import budget


@dataclass(eq=False)
class TensorShape:
    name: str
    bounds: list[tuple[int, int]]
    dims: list[int]

    def get_dim_sizes(self) -> list[int]:
        """The axes' lengths. One that the kernel has yet to set is `UNKNOWN_DIM` (GetDimSizes)."""
        return list(self.dims)

    def set_dim_sizes(self, dims: Sequence[Any]) -> None:
        """Say how much of an output was used. It allocates nothing (SetDimSizes)."""
        worker = current_worker()
        listed = isinstance(dims, list | tuple)
        sizes = [require_int(worker, dim, "dims", None) for dim in dims] if listed else []
        fits = all(low <= n <= high for n, (low, high) in zip(sizes, self.bounds, strict=False))
        if not (listed and fits and len(sizes) == len(self.bounds)):
            allowed: list[object] = [
                low if low == high else N_("{low} to {high}", low=low, high=high)
                for low, high in self.bounds
            ]
            worker.fail(
                Kind.OPERAND,
                N_("`{name}` is given the shape {given}, but must be [{allowed}].", name=self.name),
                N_(
                    "the next operator reads past the memory that the host allocated, or is "
                    "refused."
                ),
                N_(
                    "pass a list of lengths, and let infer_shape's range cover every case, from an "
                    "empty result to the largest."
                ),
                given=str(sizes if listed else dims),
                allowed=reduce(_as_in_a_shape, allowed) if allowed else "",
            )
        self.dims = sizes


@dataclass(eq=False)
class Tensor:
    array: Array
    shape: TensorShape

    def get_data(self, broadcast_to: Sequence[int] | None = None) -> Pointer:
        """A pointer to the elements in row-major order (GetData).

        With `broadcast_to`, an input is seen in that shape, by strides of zero and with no copy.
        """
        worker, array, dims = current_worker(), self.array, self.shape.dims
        if broadcast_to is None or list(broadcast_to) == dims:
            return Pointer(array)
        try:
            if array.writable or math.prod(broadcast_to) > MOST_ELEMENTS:
                raise ValueError
            seen = np.broadcast_to(array.elements.reshape(dims), broadcast_to).ravel()
        except ValueError:
            problem = N_("{region}, of shape {dims}, cannot be seen as {wanted}.", dims=str(dims))
            problem = problem.given(region=array.region, wanted=list(broadcast_to))
            cure = N_("broadcast only inputs, to the shape that np.broadcast_shapes gives them.")
            worker.fail(Kind.OPERAND, problem, N_("its strides would reach other data."), cure)
        worker.charge(budget.for_index(seen.size))
        repeats = max(seen.size // max(array.elements.size, 1), 1)
        return Pointer(replace(array, elements=seen, repeats=repeats))

    def num_elements(self) -> int:
        """How many it has; for an output of unknown length, how many there is room for."""
        dims = self.shape.dims
        return self.array.elements.size if UNKNOWN_DIM in dims else math.prod(dims)

    def get_data_type(self) -> DataType:
        """The element type. A bool is held as uint8 (GetDataType)."""
        return self.array.dtype

    def get_tensor_shape(self) -> TensorShape:
        return self.shape

    def __array__(self, *_: object, **__: object) -> NoReturn:
        problem = N_("{region} is used as a NumPy array.", region=self.array.region)
        current_worker().reject(
            problem, N_("take its pointer, p = tensor.get_data(), and read p[i].")
        )


@dataclass(eq=False)
class Context:
    """The one argument of a kernel (CpuKernelContext)."""

    inputs: list[Tensor]
    outputs: list[Tensor]
    attrs: Mapping[str, Any]

    def input(self, index: int) -> Tensor:
        return _choose("ctx.input", self.inputs, index)

    def output(self, index: int) -> Tensor:
        return _choose("ctx.output", self.outputs, index)

    def get_attr(self, name: str) -> Any:
        if name not in self.attrs:
            problem = N_("there is no attribute {name!r}.", name=name)
            cure = N_("declare it in the prototype, which has: {names}.")
            names = list_of(self.attrs) if self.attrs else Np_("attributes", "none")
            current_worker().fail(Kind.OPERAND, problem, _NULL, cure, names=names)
        return self.attrs[name]


_NULL = N_("the call returns a null pointer.")


def _choose(call: str, tensors: list[Tensor], index: Any) -> Tensor:
    worker = current_worker()
    if not 0 <= (number := require_int(worker, index, "index", None)) < len(tensors):
        each = N_("{call}({number}) is {region}", call=call)
        known = [each.given(number=k, region=t.array.region) for k, t in enumerate(tensors)]
        names = list_of(known) if known else ""
        problem = N_("there is no {call}({number}).", call=call, number=number)
        worker.fail(Kind.OPERAND, problem, _NULL, N_("count from 0: {names}.", names=names))
    return tensors[number]


def get_cpu_num(ctx: Context) -> int:
    """How many cores the AI CPU has (CpuKernelUtils::GetCPUNum)."""
    return current_worker().chip.aicpu_cores


def parallel_for(ctx: Context, total: Any, per_unit_size: Any, work: Work) -> Status:
    """Call `work(start, end)` on each of `shards(total, per_unit_size)`, and wait for them all.

    They run side by side and finish in any order (CpuKernelUtils::ParallelFor).
    """
    worker = current_worker()
    if worker.stretch.shard is not None:
        worker.fail(
            Kind.UNSUPPORTED,
            N_("parallel_for is called from inside a shard."),
            N_("the cores are all taken, so the inner shards gain nothing."),
            N_("make one parallel_for after another, from the kernel's own code."),
        )
    check_work(worker, work)
    cores = worker.chip.aicpu_cores
    total = require_int(worker, total, "total", None)
    if ranges := shards(total, require_int(worker, per_unit_size, "per_unit_size", None), cores):
        Pool(worker, ranges, cores, work).run()
    return Status.OK


def _as_in_a_shape(first: object, then: object) -> object:
    return Np_("the lengths in a shape", "{first}, {next}", first=first, next=then)
