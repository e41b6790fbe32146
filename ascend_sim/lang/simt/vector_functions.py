"""Vector functions of both kinds, and `vf_call`, by which a kernel's own code starts one."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.frontend.protocol import Sharers
from ascend_sim.i18n import N_, tr
from ascend_sim.lang.memory.tensors import GlobalTensor, LocalTensor, require_address, require_local
from ascend_sim.lang.memory.ub_arrays import UbAddress
from ascend_sim.lang.operands import require_int, require_simt
from ascend_sim.machine.context import who_is_running
from ascend_sim.runtime import ub_limits
from ascend_sim.runtime.actor import current_actor
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.runtime.launch import plain_function, why_unbound
from ascend_sim.runtime.simt.thread import Thread
from ascend_sim.runtime.simt.thread_block import ThreadBlock


class VectorFunction:
    def __init__(self, function: Callable[..., Any], simt: bool) -> None:
        self.function = plain_function(function, "simt_vf" if simt else "simd_vf")
        self.simt = simt
        self.signature = inspect.signature(function)
        self.__name__ = getattr(function, "__name__", "function")
        functools.update_wrapper(self, function, updated=())

    def __call__(self, *args: Any) -> None:
        call = f"asc.vf_call({self.__name__}{', threads' * self.simt}, ...)"
        cure = N_("start it from a kernel, with {call}.", call=call)
        if who_is_running() is None:
            raise TypeError(tr("a vector function does not run on the host: {fix}", fix=cure))
        if self.simt and type(actor := current_actor()) is not Thread:
            actor.reject(N_("{name} is called with no threads.", name=self.__name__), cure)
        vf_call(self, *args)

    def __getitem__(self, _: object) -> None:
        problem = N_(
            "{name} is not a kernel: launch a function marked @asc.jit, and let that use "
            "asc.vf_call({name}, ...)"
        )
        raise TypeError(problem.text({"name": self.__name__}))

    def __repr__(self) -> str:
        return f"<{'SIMT' if self.simt else 'SIMD'} function {self.__name__}>"  # not prose


def simt_vf(function: Callable[..., Any]) -> VectorFunction:
    """Mark the code of one thread (`__simt_vf__`). Start it with `vf_call(fn, threads, *args)`."""
    return VectorFunction(function, simt=True)


def simd_vf(function: Callable[..., Any]) -> VectorFunction:
    """Mark a group of vector calls on UB (`__simd_vf__`). Start it with `vf_call(fn, *args)`."""
    return VectorFunction(function, simt=False)


def vf_call(function: VectorFunction, /, *args: Any) -> None:
    """`vf_call(simt_fn, threads, *args)` or `vf_call(simd_fn, *args)` (asc_vf_call).

    The call joins the vector pipe's queue and the caller goes on, so whoever uses its results on
    another pipe needs a flag. A tensor among a SIMT function's arguments arrives as its address.
    """
    actor = current_actor()
    if isinstance(actor, Thread) or (isinstance(actor, Block) and actor.in_simd_function):
        actor.fail(
            Kind.UNSUPPORTED,
            N_("a vector function is called from inside another."),
            N_("it does not compile: vector functions do not nest."),
            N_("call one after the other from the kernel. For a helper, use a plain function."),
        )
    block = current_block()
    require_simt(block, "vf_call")
    if not isinstance(function, VectorFunction):
        given = repr(getattr(function, "__name__", function))
        block.reject(
            N_("vf_call needs a vector function, not {given}.", given=given),
            N_("put @asc.simt_vf or @asc.simd_vf above its def, and pass it with no brackets."),
        )
    (_call_simt if function.simt else _call_simd)(block, function, args)


def _call_simt(block: Block, function: VectorFunction, args: tuple[Any, ...]) -> None:
    most = block.chip.max_threads
    if not args or isinstance(args[0], GlobalAddress | GlobalTensor | LocalTensor):
        cure = N_("write asc.vf_call({name}, threads, ...).", name=function.__name__)
        block.reject(N_("vf_call is not told how many threads to start."), cure)
    threads = require_int(block, args[0], "threads", None)
    if not 1 <= threads <= most:
        problem = N_("vf_call asks for {threads:,} threads, but a block has from 1 to {most:,}.")
        block.fail(
            Kind.OPERAND,
            problem.given(threads=threads, most=most),
            N_("the call fails at run time."),
            N_("start a fixed number, and let each loop: for i in range(thread, n, threads)."),
        )
    arguments = [_as_threads_see_it(block, argument) for argument in args[1:]]
    _check_signature(function, arguments)
    site, partition = block.site(), block.device.run.partition
    partition.first_simt_call = partition.first_simt_call or site
    ub_limits.check(block)
    block.review(function.function, arguments, sharers=Sharers.THREADS, site=site)
    ThreadBlock(block, threads, site).run(function.function, arguments)


def _call_simd(block: Block, function: VectorFunction, args: tuple[Any, ...]) -> None:
    _check_signature(function, args)
    for argument in args:
        if isinstance(argument, GlobalAddress | GlobalTensor):
            problem = N_("the SIMD function {name} is given {region}, in GM.")
            block.fail(
                Kind.OPERAND,
                problem.given(name=function.__name__, region=argument.region),
                N_("it does not compile: a SIMD function sees only UB."),
                N_("copy the data to UB first, or use a SIMT function, whose threads reach GM."),
            )
    block.in_simd_function, auto_sync = True, block.auto_sync
    auto_sync.now_running(block.site())
    try:
        function.function(*args)
    finally:
        block.in_simd_function = False
        auto_sync.now_running(None)


def _as_threads_see_it(block: Block, argument: Any) -> Any:
    if isinstance(argument, LocalTensor):
        return UbAddress.of(require_local(block, "vf_call", argument))
    if isinstance(argument, GlobalTensor):
        require_address(block, argument.address, "vf_call")
        skipped = argument.start - argument.address.offset
        in_bytes = argument.address.reinterpret_cast("uint8") + skipped
        return in_bytes.reinterpret_cast(argument.dtype)
    if isinstance(argument, GlobalAddress | np.ndarray):
        require_address(block, argument, "vf_call")
    return argument


def _check_signature(function: VectorFunction, arguments: Any) -> None:
    signature = function.signature
    try:
        signature.bind(*arguments)
    except TypeError as error:
        problem = N_("{call} gets {count} arguments: {reason}")
        if function.simt:
            problem = N_("{call} gets {count} arguments after the number of threads: {reason}")
        call = f"{function.__name__}({', '.join(signature.parameters)})"
        reason = why_unbound(signature, arguments, {}) or error
        raise TypeError(
            str(problem.given(call=call, count=len(arguments), reason=reason))
        ) from None
