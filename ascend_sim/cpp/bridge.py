"""The bridge: it makes the calls that a block's C++ has written down, in the kernel language."""

import struct
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

from ascend_sim.cpp.builds import Build
from ascend_sim.cpp.front_end import CppFrontEnd, stacks_of
from ascend_sim.cpp.line_table import Position
from ascend_sim.cpp.operands import Operands, public
from ascend_sim.cpp.process import Process
from ascend_sim.cpp.services import SERVICES
from ascend_sim.cpp.spelling import respelled
from ascend_sim.cpp.windows import Memory
from ascend_sim.diagnostics.findings import Kind, WarningKind
from ascend_sim.i18n import N_
from ascend_sim.machine.dtypes import element_type
from ascend_sim.machine.scalars import unwrap
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.runtime.launch import run_blocks
from ascend_sim.runtime.run import Run

_BLOCK_COUNT = struct.Struct("=q")


class Bridge:
    """It serves one launch. The process must know already which kernel its blocks run."""

    def __init__(self, build: Build, process: Process, memory: Memory, name: str) -> None:
        self._process, self._memory, self._name = process, memory, name
        lines: Mapping[str, tuple[Position, Position]] = {
            kernel.name: ends
            for kernel, ends in zip(build.kernels, build.kernel_lines, strict=True)
        }
        first, last = lines.get(name, (Position(0, 1, 0),) * 2)
        self._stacks = stacks_of(build, first)
        self._host_functions = build.host_functions.get(name, ())
        self._end = self._stacks.at(last)
        self._front_end = CppFrontEnd(build, self._stacks.at(first))

    def launch(self, blocks: int, dynamic_ub: int) -> Run:
        arrays = [array for _, array in self._memory.arrays]
        return run_blocks(self._name, blocks, dynamic_ub, arrays, self._front_end, self._run_block)

    def _warn_of_host_functions(self, block: Block) -> None:
        first = self._host_functions[0]
        self._front_end.running.set(self._stacks.at(first.position))
        block.warn(
            WarningKind.UNDOCUMENTED,
            N_("the kernel calls code that is not marked __aicore__: {names}."),
            N_("it does not compile, because a function without that word is for the host."),
            N_("write __aicore__ inline before every helper and method that a kernel calls."),
            names=", ".join(dict.fromkeys(each.name for each in self._host_functions)),
        )

    def _run_block(self) -> None:
        block = current_block()
        if self._host_functions:
            self._warn_of_host_functions(block)
        operands, stacks = Operands(block, self._memory), self._stacks
        now_running, timed = (
            self._front_end.running.set,
            block.device.settings.max_steps is not None,
        )
        read = operands.read
        answer = _BLOCK_COUNT.pack(block.device.run.blocks)
        now_running(stacks[""])
        while True:
            calls, answer = self._process.turn(block.index + 1, answer, timed), b""
            for positions, function, written, result in calls:
                if positions:
                    now_running(stacks[positions])
                try:
                    args, keywords = read(written)
                    if service := SERVICES.get(function):
                        value = service(operands, *args, **keywords)
                    elif function[0] == ".":
                        value = getattr(args.pop(0), function[1:])(*args, **keywords)
                    elif function == "end":
                        now_running(self._end)
                        return
                    else:
                        value = public(function)(*args, **keywords)
                except UnicodeError:  # the terminal cannot show a text: no fault of the kernel's
                    raise
                except (TypeError, ValueError, AttributeError, OverflowError) as error:
                    _refuse(block, function, error)
                if type(result) is str:
                    answer = packed(value, result)
                elif result:
                    operands.kept[result] = value  # type: ignore[index]


def _refuse(block: Block, function: str, error: Exception) -> NoReturn:
    """What the kernel language raises as a Python error, a learner of C++ gets as a finding."""
    block.fail(
        Kind.OPERAND,
        N_("{op} cannot take its arguments: {reason}", op=function.rpartition(".")[2]),
        N_("it does not compile, or the behaviour is undefined."),
        N_("compare the arguments with those that the manual gives for this call."),
        reason=respelled(str(error)),
    )


def packed(value: Any, type_name: str) -> bytes:
    """A result as C++ holds it. Several numbers follow one another."""
    if type_name == "bytes" or value is None:
        return bytes(value() if callable(value) else value or b"")
    dtype = element_type(type_name)
    numbers = value if isinstance(value, Iterable) else [value]
    return b"".join(dtype.layout.pack(dtype.wrap(unwrap(number))) for number in numbers)
