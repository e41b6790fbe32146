"""Registering a kernel for a prototype, and the host's part in calling the result."""

from __future__ import annotations

import functools
import inspect
import math
import random
from collections.abc import Callable
from typing import Any

import numpy as np

from ascend_sim.aicpu.context import Context, Tensor, TensorShape
from ascend_sim.aicpu.cores import Caches, EarliestFirst
from ascend_sim.aicpu.pointers import new_array
from ascend_sim.aicpu.prototype import UNKNOWN_DIM, Prototype, Status, StatusError
from ascend_sim.aicpu.run import CpuRun, Stretch
from ascend_sim.aicpu.worker import Launch, Worker
from ascend_sim.diagnostics.findings import KernelError
from ascend_sim.machine.context import running_actor
from ascend_sim.machine.memory import empty, unwritten_part
from ascend_sim.runtime import error_hints
from ascend_sim.runtime.device import Device
from ascend_sim.runtime.scheduler import Task
from ascend_sim.runtime.settings import current_settings


class CpuOperator:
    """`operator(*inputs, **attrs)` returns its outputs, and then the `Run`."""

    def __init__(self, prototype: Prototype, kernel: Callable[..., Any]) -> None:
        self.prototype, self._kernel = prototype, kernel
        self.__name__ = getattr(kernel, "__name__", prototype.name)
        functools.update_wrapper(self, kernel, updated=())

    def __repr__(self) -> str:
        return f"<AI CPU kernel {self.__name__} for {self.prototype.name}>"

    def __call__(self, *given: Any, **given_attrs: Any) -> tuple[Any, ...]:
        if (actor := running_actor.get()) is not None:
            problem, cure = (
                f"{self.__name__} is launched from inside a kernel.",
                "call it from the host.",
            )
            actor.fail("unsupported", problem, "only the host can launch an operator.", cure)
        inputs, attrs = (
            self.prototype.checked_inputs(given),
            self.prototype.checked_attrs(given_attrs),
        )
        plans = self.prototype.plan_outputs(inputs, attrs)
        # The host cannot know how much the kernel will need, so it allocates the upper bound.
        rooms = {
            name: empty(math.prod(most for _, most in bounds), dtype)
            for name, (dtype, bounds) in plans.items()
        }

        settings = current_settings()
        device = Device(settings, 1, [])
        device.scheduler = settings.scheduler or EarliestFirst()
        device.scheduler.launching(self.__name__, 1, ())
        context = Context([], [], attrs)
        for name, values in (inputs | rooms).items():
            array = new_array(device, name, values, writable=name in rooms)
            array.allocation.unwritten = unwritten_part(values)
            bounds = plans[name][1] if name in rooms else [(dim, dim) for dim in values.shape]
            dims = [low if low == high else UNKNOWN_DIM for low, high in bounds]
            array.writers = np.full(values.size, -1, np.int32) if name in rooms else None
            tensors = context.outputs if name in rooms else context.inputs
            tensors.append(Tensor(array, TensorShape(name, bounds, dims)))

        launch = Launch(device, Caches(settings.chip), random.Random(settings.seed))
        try:
            task = Task(functools.partial(self._compute, launch, context), 0, name="main")
            device.scheduler.run([task], device.deadlock)
        except KernelError as error:
            error.run = CpuRun(
                self.__name__, device, launch.stretches, _writers(context), error.finding
            )
            raise
        device.scheduler.launched()
        run = CpuRun(self.__name__, device, launch.stretches, _writers(context))
        for simulation in settings.watchers:
            simulation.runs.append(run)
        used = zip(rooms.values(), context.outputs, strict=True)
        return *(np.array(room[: t.num_elements()]).reshape(t.shape.dims) for room, t in used), run

    def _compute(self, launch: Launch, context: Context) -> None:
        worker = Worker(launch)
        worker.begin(Stretch(0, worker.chip.aicpu_launch_ns, worker.chip.aicpu_launch_ns))
        try:
            kernel: Any = self._kernel() if inspect.isclass(self._kernel) else self._kernel
            status = getattr(kernel, "compute", kernel)(context)
        except Exception as error:
            error_hints.annotate(error, "the AI CPU's own thread")
            raise
        if not isinstance(status, int) or isinstance(status, bool) or status not in list(Status):
            worker.fail(
                "operand",
                f"{self.__name__} returns {status!r}, which is no status.",
                "it does not compile: Compute returns a uint32_t.",
                "end with `return aicpu.Status.OK`. Results go into ctx.output(0).",
            )
        if status != Status.OK:
            raise StatusError(self.__name__, Status(status))
        for output in context.outputs:
            _require_finished(worker, output)


def register_cpu_kernel(prototype: Prototype) -> Callable[[Callable[..., Any]], CpuOperator]:
    """Mark the kernel of an operator: a class with `compute(self, ctx)`, or just that function.

    It returns a `Status`. One prototype may have several kernels (REGISTER_CPU_KERNEL).
    """
    if not isinstance(prototype, Prototype):
        raise TypeError(
            f"write @aicpu.register_cpu_kernel(prototype), with a Prototype, not {prototype!r}"
        )

    def register(kernel: Callable[..., Any]) -> CpuOperator:
        if not callable(getattr(kernel, "compute", None) if inspect.isclass(kernel) else kernel):
            raise TypeError(
                f"a kernel is a function of ctx, or a class with compute, not {kernel!r}"
            )
        return CpuOperator(prototype, kernel)

    return register


def _require_finished(worker: Worker, output: Tensor) -> None:
    array, shape = output.array, output.shape
    if UNKNOWN_DIM in shape.dims:
        worker.fail(
            "operand",
            f"the kernel ends with the shape of {array.region} still unknown.",
            "the host reads the shape back, and cannot tell how much of the output is real.",
            "before returning, call the output's get_tensor_shape().set_dim_sizes([count]).",
        )
    used = output.num_elements() * array.dtype.size
    if used and (gaps := array.allocation.unwritten.within(0, used)):
        missing = sum(stop - start for start, stop in gaps) // array.dtype.size
        worker.report_fault(
            "uninitialised",
            f"{array.region} has the shape {shape.dims}, but nothing has written {missing:,} of "
            f"its elements, from element {gaps[0][0] // array.dtype.size} on.",
            "there is no error, and the next operator gets whatever the memory held before.",
            "leave no gaps between the shards' results, and set the shape to what was written.",
        )


def _writers(context: Context) -> dict[str, Any]:
    known = (t for t in context.outputs if t.array.writers is not None)
    return {t.shape.name: t.array.writers[: t.num_elements()] for t in known}  # type: ignore[index]
