"""Registering a kernel for a prototype, and the host's part in calling the result."""

import functools
import inspect
import math
from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np

from ascend_sim.aicpu.context import Context, Tensor, TensorShape
from ascend_sim.aicpu.cores import Caches, EarliestFirst
from ascend_sim.aicpu.pointers import new_array
from ascend_sim.aicpu.prototype import UNKNOWN_DIM, Prototype, Status, StatusError
from ascend_sim.aicpu.run import CpuRun, Stretch
from ascend_sim.aicpu.worker import Launch, Worker
from ascend_sim.diagnostics.findings import Kind
from ascend_sim.frontend.python import error_hints
from ascend_sim.frontend.python.front_end import PythonFrontEnd
from ascend_sim.i18n import N_, tr
from ascend_sim.machine.context import who_is_running
from ascend_sim.machine.memory import empty, unwritten_part
from ascend_sim.runtime.actor import current_actor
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
        return (
            "<"
            + tr(
                "AI CPU kernel {name} for {operator}",
                name=self.__name__,
                operator=self.prototype.name,
            )
            + ">"
        )

    def __call__(self, *given: Any, **given_attrs: Any) -> tuple[Any, ...]:
        if who_is_running() is not None:
            problem = N_("{kernel} is launched from inside a kernel.", kernel=self.__name__)
            on_chip = N_("only the host can launch an operator.")
            current_actor().fail(Kind.UNSUPPORTED, problem, on_chip, N_("call it from the host."))
        inputs = self.prototype.checked_inputs(given)
        attrs = self.prototype.checked_attrs(given_attrs)
        plans = self.prototype.plan_outputs(inputs, attrs)
        # The host cannot know how much the kernel will need, so it allocates the upper bound.
        rooms = {
            name: empty(math.prod(most for _, most in bounds), dtype)
            for name, (dtype, bounds) in plans.items()
        }

        settings, cores, context = current_settings(), EarliestFirst(), Context([], [], attrs)
        run = CpuRun(self.__name__, settings.chip)
        device = Device(settings, run, [], front_end := PythonFrontEnd(), cores)
        random = Random(settings.seed)
        launch = Launch(device, cores, Caches(run.chip), random, run.stretches, front_end.watched)
        with device.running([]):
            for name, values in (inputs | rooms).items():
                array = new_array(device, name, values, writable=name in rooms)
                array.allocation.unwritten = unwritten_part(values)
                bounds = plans[name][1] if name in rooms else [(dim, dim) for dim in values.shape]
                dims = [low if low == high else UNKNOWN_DIM for low, high in bounds]
                if name in rooms:
                    array.writers = run.writers[name] = np.full(values.size, -1, np.int32)
                tensors = context.outputs if name in rooms else context.inputs
                tensors.append(Tensor(array, TensorShape(name, bounds, dims)))
            try:
                device.run_tasks([Task(lambda: self._compute(launch, context), 0, name="main")])
            finally:
                for name, output in zip(rooms, context.outputs, strict=True):
                    run.writers[name] = run.writers[name][: output.num_elements()]
        used = zip(rooms.values(), context.outputs, strict=True)
        return *(np.array(room[: t.num_elements()]).reshape(t.shape.dims) for room, t in used), run

    def _compute(self, launch: Launch, context: Context) -> None:
        worker = Worker(launch)
        worker.begin(Stretch(0, worker.chip.aicpu_launch_ns, worker.chip.aicpu_launch_ns))
        try:
            kernel: Any = self._kernel() if inspect.isclass(self._kernel) else self._kernel
            worker.review(compute := getattr(kernel, "compute", kernel))
            status = compute(context)
        except Exception as error:
            error_hints.annotate(error, N_("(in the AI CPU's own thread of the kernel)"))
            raise
        if not isinstance(status, int) or isinstance(status, bool) or status not in list(Status):
            worker.fail(
                Kind.OPERAND,
                N_("{kernel} returns {given}, which is not a status.", given=repr(status)),
                N_("it does not compile: Compute returns a uint32_t."),
                N_("end with `return aicpu.Status.OK`. Results go into ctx.output(0)."),
                kernel=self.__name__,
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
            tr(
                "write @aicpu.register_cpu_kernel(prototype), with a Prototype, not {prototype!r}",
                prototype=prototype,
            )
        )

    def register(kernel: Callable[..., Any]) -> CpuOperator:
        if not callable(getattr(kernel, "compute", None) if inspect.isclass(kernel) else kernel):
            raise TypeError(
                tr(
                    "a kernel is a function of ctx, or a class with compute, not {kernel!r}",
                    kernel=kernel,
                )
            )
        return CpuOperator(prototype, kernel)

    return register


def _require_finished(worker: Worker, output: Tensor) -> None:
    array, shape = output.array, output.shape
    if UNKNOWN_DIM in shape.dims:
        worker.fail(
            Kind.OPERAND,
            N_("the kernel ends with the shape of {region} still unknown.", region=array.region),
            N_("the host reads the shape back, and cannot tell how much of the output is real."),
            N_("before returning, call the output's get_tensor_shape().set_dim_sizes([count])."),
        )
    used = output.num_elements() * array.dtype.size
    if used and (gaps := array.allocation.unwritten.within(0, used)):
        worker.report_fault(
            Kind.UNINITIALISED,
            N_(
                "{region} has the shape {dims}, but nothing has written {missing:,} of its "
                "elements, from element {first} on."
            ),
            N_("there is no error, and the next operator gets whatever the memory held before."),
            N_("leave no gaps between the shards' results, and set the shape to what was written."),
            region=array.region,
            dims=str(shape.dims),
            missing=sum(stop - start for start, stop in gaps) // array.dtype.size,
            first=gaps[0][0] // array.dtype.size,
        )
