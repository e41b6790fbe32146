"""Replaying a trace in time.

S walks through its block's instructions. It runs the scalar ones and hands the others to their
pipes, without waiting for them. Each pipe takes its instructions in order, and stops only at a
wait. The cores meet in the memory system, so their requests to it are served earliest first.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Container, Sequence
from dataclasses import dataclass

from ascend_sim.machine.chips import Chip
from ascend_sim.timing import costs
from ascend_sim.timing.memory_system import MemorySystem, Traffic
from ascend_sim.timing.simt import CachedLines, CallCost, SimtCall
from ascend_sim.trace.records import (
    ATOMIC,
    MEET,
    SCALAR,
    SET,
    SIMT,
    VECTOR,
    WAIT,
    Instruction,
    Meeting,
    S,
    VectorWork,
)

_NOT_YET = math.inf
_NOTHING, _NEVER = ([0.0], 0), ([_NOT_YET], 0)


@dataclass(frozen=True, repr=False)
class Timeline:
    """Nanoseconds since the launch. The first three are indexed by an instruction's serial."""

    issued: list[float]  # S has handed it to its pipe
    start: list[float]
    end: list[float]  # for a wait: when the pipe may go on
    blocks: list[tuple[float, float]]  # each block's start and end
    duration_ns: float
    traffic: Traffic
    simt_calls: dict[int, CallCost]  # by serial


class _Core:
    """The four pipes of one block."""

    def __init__(self, replay: _Replay, index: int, now: float) -> None:
        self.replay = replay
        self.index = index
        self.began = now
        program = replay.programs[index]
        # S goes through the whole program, and each other pipe through its own part of it.
        self.queues: list[list[Instruction]] = [[], [], [], []]
        for instruction in program:
            self.queues[instruction.pipe].append(instruction)
        self.queues[S] = program
        self.lengths = [len(queue) for queue in self.queues]
        for queue in self.queues[1:]:
            for ahead, instruction in zip(
                queue, queue[replay.chip.pipe_queue_depth :], strict=False
            ):
                replay.makes_room[instruction.serial] = ahead.serial
        self.taken = [0] * 4  # how far each pipe is through its queue
        self.free = [now] * 4  # when it can start the next instruction
        self.complete = [now] * 4  # when all that it has started will be over
        # A pipe that has stopped can go on once this time is known: a list of times, and a serial.
        self.needs = [_NOTHING] * 4
        self.data_cache = CachedLines()
        self.simt_call: SimtCall | None = None

    def advance(self) -> bool:
        """Run the pipes as far as they can go on their own. Has the block ended?"""
        moved = True
        while moved:
            moved = False
            for pipe, (times, serial) in enumerate(self.needs):
                if times[serial] != _NOT_YET:
                    moved = True
                    if pipe == S:
                        self._issue()
                    else:
                        self._execute(pipe)
        return self.taken == self.lengths

    def release(self, instruction: Instruction, free: float, complete: float) -> None:
        """The instruction at which a pipe was held is over."""
        pipe = instruction.pipe
        self.free[pipe] = free
        self.complete[pipe] = max(self.complete[pipe], complete)
        self.replay.end[instruction.serial] = self.complete[pipe]
        self.taken[pipe] += 1

    def _issue(self) -> None:
        replay, program, now = self.replay, self.queues[S], self.free[S]
        issued, start, end = replay.issued, replay.start, replay.end
        issue_ns, makes_room = replay.issue_ns, replay.makes_room
        for index in range(self.taken[S], len(program)):
            instruction = program[index]
            serial = instruction.serial
            if instruction.pipe != S:
                # A full queue stalls S until the pipe has started an instruction from it.
                ahead = makes_room[serial]
                if ahead is not None and start[ahead] > now:
                    if start[ahead] == _NOT_YET:
                        needs = start, ahead
                        break
                    now = start[ahead]
                now = issued[serial] = now + issue_ns[serial]
                continue
            kind, source = instruction.kind, instruction.source
            if source is not None and end[source.serial] == _NOT_YET:
                needs = end, source.serial
                break
            now = issued[serial] = start[serial] = now + issue_ns[serial]
            if kind is MEET or kind is ATOMIC:
                replay.hold(self, instruction)
                needs = end, serial
                break
            if kind is SCALAR:
                now += costs.scalar_ns(instruction, replay.chip)
            elif source is not None:
                now = max(now, end[source.serial])
            end[serial] = now
        else:
            index, needs = len(program), _NEVER
        self.taken[S], self.needs[S], self.free[S], self.complete[S] = index, needs, now, now

    def _execute(self, pipe: int) -> None:
        replay, queue = self.replay, self.queues[pipe]
        issued, start, end = replay.issued, replay.start, replay.end
        now, complete = self.free[pipe], self.complete[pipe]
        for index in range(self.taken[pipe], len(queue)):
            instruction = queue[index]
            serial, kind = instruction.serial, instruction.kind
            if issued[serial] > now:
                if issued[serial] == _NOT_YET:
                    needs = issued, serial
                    break
                now = issued[serial]
            start[serial] = now
            if kind is VECTOR:
                ns = replay.vector_ns.get(instruction.work) or replay.time_vector(instruction)
                complete = end[serial] = now + ns
                now = complete + replay.vector_dispatch_ns
            elif kind is SET:
                end[serial] = complete if complete > now else now
            elif kind is WAIT:
                source = instruction.source
                if source is not None and end[source.serial] > now:
                    if end[source.serial] == _NOT_YET:
                        needs = end, source.serial
                        break
                    now = end[source.serial]
                end[serial] = now
            else:
                replay.hold(self, instruction)
                needs = end, serial
                break
        else:
            index, needs = len(queue), _NEVER
        self.taken[pipe], self.needs[pipe] = index, needs
        self.free[pipe], self.complete[pipe] = now, complete


class _Replay:
    def __init__(
        self, trace: Sequence[Instruction], chip: Chip, blocks: int, gm_sizes: Sequence[int]
    ) -> None:
        self.chip = chip
        self.issue_ns = costs.issue_ns(trace, chip)
        self.vector_dispatch_ns = chip.vector_dispatch_cycles * 1000 / chip.clock_mhz
        self.issued, self.start, self.end = ([_NOT_YET] * len(trace) for _ in range(3))
        self.programs: list[list[Instruction]] = [[] for _ in range(blocks)]
        for instruction in trace:
            self.programs[instruction.block].append(instruction)
        self.makes_room: list[int | None] = [None] * len(trace)
        self._trace = trace
        self._memory = MemorySystem(chip, gm_sizes)
        self.vector_ns: dict[VectorWork, float] = {}
        self._requests: list[tuple[float, int, _Core]] = []
        self._meetings: dict[Meeting, list[tuple[_Core, Instruction]]] = {}
        self._ready: list[_Core] = []
        self._cores: dict[int, _Core] = {}
        self._simt_calls: dict[int, CallCost] = {}

    def run(self, started: Container[int]) -> Timeline:
        blocks = len(self.programs)
        for index in range(min(blocks, self.chip.cores)):
            if index in started:
                self._dispatch(index, 0.0)
        while self._ready or self._requests:
            core = self._ready.pop() if self._ready else self._serve_earliest()
            if core.advance() and (following := core.index + self.chip.cores) in started:
                self._dispatch(following, self._end_of(core) + self.chip.block_switch_ns)
        duration = max(map(self._end_of, self._cores.values()))
        spans = [(duration, duration)] * blocks
        for index, core in self._cores.items():
            spans[index] = (core.began, self._end_of(core))
        # Only a launch that ended in an error leaves instructions that never ran.
        for times in (self.issued, self.start, self.end):
            if _NOT_YET in times:
                times[:] = [duration if time == _NOT_YET else time for time in times]
        usage = self._memory.traffic, self._simt_calls
        return Timeline(self.issued, self.start, self.end, spans, duration, *usage)

    def time_vector(self, instruction: Instruction) -> float:
        cycles = sum(costs.vector_cycles(instruction, self.chip))
        ns = self.vector_ns[instruction.work] = cycles * 1000 / self.chip.clock_mhz
        return ns

    def hold(self, core: _Core, instruction: Instruction) -> None:
        """A pipe has reached an instruction whose end depends on the other cores."""
        if instruction.kind is not MEET:
            serial = instruction.serial
            heapq.heappush(self._requests, (self.start[serial], serial, core))
        else:
            self._meetings.setdefault(instruction.work, []).append((core, instruction))
            if len(self._meetings[instruction.work]) == instruction.work.members:
                # The barrier is served like a request, at the time of the last arrival.
                last = max(self.start[i.serial] for _, i in self._meetings[instruction.work])
                heapq.heappush(self._requests, (last, instruction.serial, core))

    def _serve_earliest(self) -> _Core:
        now, serial, core = heapq.heappop(self._requests)
        instruction = self._trace[serial]
        if instruction.kind is MEET:
            now += self.chip.sync_all_ns
            for member, arrival in self._meetings.pop(instruction.work):
                member.release(arrival, now, now)
                if member is not core:
                    self._ready.append(member)
        elif instruction.kind is SIMT:
            self._run_warps(core, instruction, now)
        elif instruction.kind is ATOMIC:
            done = self._memory.atomic(instruction, now)
            core.release(instruction, done, done)
        else:
            core.release(instruction, *self._memory.copy(instruction, now))
        return core

    def _run_warps(self, core: _Core, instruction: Instruction, now: float) -> None:
        """Go on with a SIMT call for as long as no other request can come first."""
        call = core.simt_call
        if call is None:
            call = SimtCall(instruction, now, self.chip, self._memory, core.data_cache)
            core.simt_call, self._simt_calls[instruction.serial] = call, call.cost
        while (time := call.next_time()) is not None:
            if self._requests and time > self._requests[0][0]:
                heapq.heappush(self._requests, (time, instruction.serial, core))
                return
            call.step()
        core.simt_call = None
        core.release(instruction, call.end, call.end)

    def _dispatch(self, index: int, core_free: float) -> None:
        dispatched = self.chip.launch_ns + (index + 1) * self.chip.block_dispatch_ns
        core = self._cores[index] = _Core(self, index, max(dispatched, core_free))
        self._ready.append(core)

    @staticmethod
    def _end_of(core: _Core) -> float:
        return max(core.complete)


def replay(
    trace: Sequence[Instruction],
    chip: Chip,
    blocks: int,
    gm_sizes: Sequence[int],
    started: Container[int],
) -> Timeline:
    """Give every instruction its modelled time. A launch that failed has not started all blocks."""
    return _Replay(trace, chip, blocks, gm_sizes).run(started)
