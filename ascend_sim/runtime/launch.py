"""`@asc.jit` and `kernel[blocks](...)`: from NumPy arrays to a finished `Run`."""

import functools
import inspect
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascend_sim.arguments import whole_number
from ascend_sim.diagnostics.findings import Kind
from ascend_sim.frontend.protocol import FrontEnd, Sharers
from ascend_sim.frontend.python import error_hints
from ascend_sim.frontend.python.front_end import PythonFrontEnd
from ascend_sim.i18n import N_, Message, tr
from ascend_sim.machine.context import running_actor, who_is_running
from ascend_sim.machine.dtypes import DataType, as_dtype, kind_of
from ascend_sim.machine.memory import map_arrays
from ascend_sim.machine.scalars import Scalar, unwrap
from ascend_sim.runtime import scalar_unit, ub_limits
from ascend_sim.runtime.actor import current_actor
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.runtime.block import Block
from ascend_sim.runtime.device import Device
from ascend_sim.runtime.run import Run, collector_paused
from ascend_sim.runtime.scheduler import Scheduler, Task
from ascend_sim.runtime.settings import current_settings
from ascend_sim.sanitizer.overwritten import overwritten_tensors
from ascend_sim.trace.names import made_up_name
from ascend_sim.trace.regions import Region

_BLOCKS = N_("the number of blocks")


class Kernel:
    """A function that runs on the device. `kernel[blocks](*args)` launches it.

    `kernel[blocks, dyn_ub_size](*args)` also gives each block that many bytes of dynamic UB.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self.__name__ = getattr(function, "__name__", "kernel")
        functools.update_wrapper(self, function, updated=())

    def __getitem__(self, blocks: Any) -> Callable[..., Run]:
        return functools.partial(self._launch, blocks)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Inside another kernel, this is an ordinary call of a helper."""
        if who_is_running() is None:
            problem = N_("a kernel is launched with a number of blocks: write {kernel}[1](...)")
            raise TypeError(problem.text({"kernel": self.__name__}))
        return self._function(*args, **kwargs)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else Kernel(self._function.__get__(instance, owner))

    def __repr__(self) -> str:
        return f"<kernel {self.__name__}>"

    def _launch(self, blocks: Any, /, *args: Any, **kwargs: Any) -> Run:
        if who_is_running() is not None:
            current_actor().fail(
                Kind.UNSUPPORTED,
                N_("{kernel} is launched from inside a kernel."),
                N_("only the host can launch a kernel."),
                N_("call it as a helper, without the square brackets: {kernel}(...)."),
                kernel=self.__name__,
            )
        return self._run(*launch_size(blocks), args, kwargs)

    def _run(
        self, blocks: int, dynamic_ub: int, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Run:
        call, addresses = self._bind(args, kwargs)
        return run_blocks(self.__name__, blocks, dynamic_ub, addresses, PythonFrontEnd(), call)

    def _bind(
        self, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> tuple[functools.partial[Any], list[GlobalAddress]]:
        signature = inspect.signature(self._function)
        try:
            signature.bind(*args, **kwargs)
        except TypeError as error:
            call = f"{self.__name__}({', '.join(signature.parameters)})"
            reason = why_unbound(signature, args, kwargs) or error
            raise TypeError(tr("{call}: {reason}", call=call, reason=reason)) from None
        positional = [
            name
            for name, parameter in signature.parameters.items()
            if parameter.kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD
        ]
        positional += [
            made_up_name(N_("argument {number}", number=index + 1))
            for index in range(len(positional), len(args))
        ]
        values = dict(zip(positional, args, strict=False)) | kwargs

        arrays = {}
        for name, value in values.items():
            parameter = signature.parameters.get(name)
            annotation = parameter and parameter.annotation
            if annotation in (int, "int") and not isinstance(unwrap(value), int | None):
                problem = N_("{name} is declared an int, but gets a {kind}", name=name)
                raise TypeError(problem.text({"kind": type(value).__name__}))
            if value is None and parameter and _is_optional(parameter):
                continue
            if isinstance(value, np.ndarray) or "GlobalAddress" in str(annotation):
                arrays[name] = checked_array(name, value)
            elif isinstance(value, np.generic) and kind_of(value.dtype) in "iufc":
                values[name] = Scalar(value.item(), _element_type(name, value))
        values |= addresses_of(arrays)
        addresses = [values[name] for name in arrays]
        by_position = [values.pop(name) for name in positional[: len(args)]]
        return functools.partial(self._function, *by_position, **values), addresses


def jit(function: Callable[..., Any]) -> Kernel:
    """Mark a function as a kernel (`__global__ __aicore__` in Ascend C) or a kernel's helper.

    `kernel[blocks](*args)` runs it once per block and returns a `Run`. NumPy arrays are the
    kernel's global memory, and are written in place.
    """
    if isinstance(function, Kernel):
        return function
    return Kernel(plain_function(function, "jit"))


def launch_size(given: Any) -> tuple[int, int]:
    """The number of blocks and the bytes of dynamic UB, from what stands in the square brackets."""
    blocks, dynamic_ub = given if isinstance(given, tuple) and len(given) == 2 else (given, 0)
    dynamic_ub = whole_number("dyn_ub_size", dynamic_ub, 0)
    most = current_settings().chip.max_blocks
    return whole_number(_BLOCKS, blocks, 1, most), dynamic_ub


def addresses_of(arrays: Mapping[str, NDArray[Any]]) -> dict[str, GlobalAddress]:
    """Lay a launch's arrays out in GM."""
    addresses = {}
    for name, (allocation, start) in map_arrays(arrays).items():
        array = arrays[name]
        region = Region(name, allocation.index, start, start + array.nbytes)
        place = (region, allocation, allocation.data, start)
        addresses[name] = GlobalAddress(as_dtype(array.dtype), *place, array.flags.writeable)
    return {name: addresses[name] for name in arrays}


def run_blocks(
    name: str,
    blocks: int,
    dynamic_ub: int,
    addresses: Collection[GlobalAddress],
    front_end: FrontEnd,
    call: Callable[[], Any],
) -> Run:
    """Make `call` once for each block, under the settings now in force."""
    settings = current_settings()
    run, cores = Run(name, settings.chip, blocks, dynamic_ub), settings.chip.cores
    allocations = sorted({a.allocation for a in addresses}, key=lambda each: each.index)
    device = Device(settings, run, allocations, front_end, Scheduler(settings.seed))
    with device.running(addresses), collector_paused():
        # Blocks beyond the number of cores wait for a later round.
        for first in range(0, blocks, cores):
            _run_round(device, range(first, min(first + cores, blocks)), call)
        for warning in overwritten_tensors(run.trace, run.buffers) if settings.sanitize else ():
            device.findings.add(warning)
    return run


def plain_function(function: Callable[..., Any], mark: str) -> Callable[..., Any]:
    lazy = (inspect.isgeneratorfunction, inspect.iscoroutinefunction, inspect.isasyncgenfunction)
    if not callable(function) or any(is_lazy(function) for is_lazy in lazy):
        problem = N_("@asc.{mark} goes on a function with no yield or async, not {given!r}")
        raise TypeError(problem.text({"mark": mark, "given": function}))
    return function


def why_unbound(
    signature: inspect.Signature, args: Sequence[Any], kwargs: Mapping[str, Any]
) -> Message | None:
    """For the wrong number of arguments, which Python itself reports only in English."""
    parameters = signature.parameters.values()
    try:
        given = {*signature.bind_partial(*args).arguments, *kwargs}
    except TypeError:
        return N_("too many positional arguments")
    if not given <= signature.parameters.keys():
        return None  # a keyword may be misspelt
    required = (p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD))
    missing = [p.name for p in required if p.default is p.empty and p.name not in given]
    return N_("missing a required argument: {name!r}", name=missing[0]) if missing else None


def _is_optional(parameter: inspect.Parameter) -> bool:
    # By its text, as an annotation may be a string that was never evaluated.
    written = str(parameter.annotation)
    return parameter.default is None or re.search(r"\b(None|Optional)\b", written) is not None


def checked_array(name: str, value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        raise TypeError(
            tr(
                "{name} must be a NumPy array, not a {kind}: pass np.array({name}, dtype=...)",
                name=name,
                kind=type(value).__name__,
            )
        )
    _element_type(name, value)
    if not value.flags.c_contiguous:
        problem = N_("{name} is not contiguous in memory: pass np.ascontiguousarray({name})")
        raise ValueError(problem.text({"name": name}))
    return value


def _element_type(name: str, value: Any) -> DataType:
    try:
        return as_dtype(value.dtype)
    except TypeError:
        problem = N_(
            "{name} holds {dtype}, which the chip does not know: convert it with .astype to an "
            "integer or float type in native byte order"
        )
        raise TypeError(problem.text({"name": name, "dtype": value.dtype})) from None


def _run_round(device: Device, indices: range, call: Callable[[], Any]) -> None:
    started: list[Block] = []

    def run_block(index: int) -> None:
        block = Block(device, index)
        started.append(block)
        running_actor.set(block)
        try:
            ub_limits.check(block)
            if len(device.run.buffers) == 1:  # the first to start
                block.review(call, sharers=Sharers.BLOCKS if device.run.blocks > 1 else None)
            call()
        except Exception as error:
            error_hints.annotate(error, N_("(in block {block} of the kernel)", block=index))
            raise
        block.finish()

    try:
        device.run_tasks([Task(functools.partial(run_block, index), index) for index in indices])
        # The blocks of a round overlap in time, so none sees another's closing write-back.
        for block in started:
            scalar_unit.drop_lines(block, block.cache.lines(), None)
    finally:
        for block in started:
            block.close()
