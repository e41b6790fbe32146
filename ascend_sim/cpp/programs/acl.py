"""The calls of `include/acl/acl.h`, and launches with `<<<...>>>`."""

import itertools
import re
import signal
import sys
from collections.abc import Callable, Iterable
from typing import NoReturn

import numpy as np

from ascend_sim.cpp.bridge import Bridge
from ascend_sim.cpp.builds import Build
from ascend_sim.cpp.host import Host
from ascend_sim.cpp.process import Process
from ascend_sim.cpp.programs import device_memory, mistakes
from ascend_sim.cpp.programs.device_memory import Buffer, DeviceMemory
from ascend_sim.cpp.programs.streams import DEFAULT, HOST_ITSELF, Event, Streams, Use, uses_of
from ascend_sim.cpp.windows import Memory
from ascend_sim.diagnostics.findings import Finding, Kind, Lines, WarningKind
from ascend_sim.i18n import N_
from ascend_sim.machine.memory import Bytes, copy_into, unwritten_ranges
from ascend_sim.runtime.actor import Words
from ascend_sim.runtime.launch import addresses_of, launch_size
from ascend_sim.runtime.settings import current_settings

# Making inputs and checking results may take longer than a kernel may.
_HOST_BUDGETS = 10
_SOC_NAMES = {"A2": "910B", "A3": "910_93"}
_FIRST_HANDLE = 0x5000
_SHORTEST_GAP = 32  # a shorter one is padding, as beside a sum
_TAKES_ADDRESS = re.compile(r"aclrtMalloc\w*\s*\([^,&]*&\s*\(?\s*([\w.\[\]>-]+)\s*\)*\s*,")


class Program(Host):
    def __init__(self, build: Build, process: Process, warn: Callable[[Finding], None]) -> None:
        super().__init__(build, process)
        self.max_steps = self.max_steps and self.max_steps * _HOST_BUDGETS
        self._warn, self._warned = warn, set[object]()
        self._device: int | None = None
        self._memory, self._streams = DeviceMemory(), Streams()
        self._pinned: dict[int, int] = {}  # the sizes of what aclrtMallocHost gave, by address
        self._events: dict[int, Event | None] = {}
        self._open_streams = {DEFAULT, HOST_ITSELF}
        self._handles = itertools.count(_FIRST_HANDLE, 16)

    def fail(
        self, kind: Kind | WarningKind, words: Words, others: Lines = (), /, **facts: object
    ) -> NoReturn:
        """Whatever goes wrong while the host runs a kernel's lines has one cause."""
        for depth, at in enumerate(self.running.positions[:-1]):
            for kernel, (first, last) in zip(
                self.build.kernels, self.build.kernel_lines, strict=True
            ):
                if at.source == first.source and first.line <= at.line <= last.line:
                    self.running = self._stacks.at(*self.running.positions[depth + 1 :])
                    super().fail(*mistakes.NOT_LAUNCHED, kernel=kernel.name)
        super().fail(kind, words, others, **facts)

    def on_launch(
        self, name: str, blocks: int, dynamic_ub: int, middle: int, stream: int, *args: int
    ) -> None:
        """`middle` is the pointer that stands in place of `dynamic_ub`, if any."""
        self._need_device()
        self._stream(stream)
        if middle and middle in self._open_streams:
            self._refuse(mistakes.STREAM_IN_THE_MIDDLE)
        try:
            size = launch_size((blocks, dynamic_ub))
        except ValueError:
            most = current_settings().chip.max_blocks
            self._refuse(mistakes.LAUNCH_SIZE, blocks=blocks, dynamic_ub=dynamic_ub, most=most)
        buffers = self._named_buffers(name, args)
        addresses = addresses_of({key: buffer.data for key, buffer in buffers.items()})
        arrays = [(buffers[key].window, address) for key, address in addresses.items()]
        try:
            run = Bridge(self.build, self.process, Memory(self.windows[0], arrays), name).launch(
                *size
            )
        finally:
            sys.stdout.flush()  # a kernel prints through Python, and the host by itself
        by_index = {address.allocation.index: buffers[key] for key, address in addresses.items()}
        self._do(stream, uses_of(run, by_index), run.duration_us)
        self.steps = 0

    def on_ended(self) -> None:
        if sys.platform != "win32" and self.process.exit_status() == -signal.SIGPIPE:
            raise BrokenPipeError
        super().on_ended()

    def on_set_device(self, device: int) -> None:
        self._device = device

    def on_get_device(self) -> int:
        self._need_device()
        return self._device or 0

    def on_soc_name(self) -> bytes:
        name = current_settings().chip.name
        return f"Ascend{_SOC_NAMES.get(name, name)}".encode()

    def on_create_stream(self) -> int:
        self._need_device()
        self._open_streams.add(stream := next(self._handles))
        return stream

    def on_destroy_stream(self, stream: int) -> None:
        self.on_synchronise_stream(stream)
        self._open_streams -= {stream} - {DEFAULT}

    def on_synchronise_stream(self, stream: int) -> None:
        self._streams.wait(HOST_ITSELF, self._streams.event(self._stream(stream)))

    def on_synchronise_device(self) -> None:
        for stream in self._open_streams:
            self.on_synchronise_stream(stream)

    def on_create_event(self) -> int:
        self._events[event := next(self._handles)] = None
        return event

    def on_destroy_event(self, event: int) -> None:
        self._event(event)
        del self._events[event]

    def on_record_event(self, event: int, stream: int) -> None:
        self._event(event)
        self._events[event] = self._streams.event(self._stream(stream))

    def on_wait_event(self, stream: int, event: int) -> None:
        if recorded := self._event(event):
            self._streams.wait(self._stream(stream), recorded)

    def on_elapsed_ms(self, start: int, end: int) -> float:
        first, last = self._event(start), self._event(end)
        if not (first and last):
            self._refuse(mistakes.NOT_RECORDED)
        return (last.time_us - first.time_us) / 1000

    def on_free_bytes(self) -> int:
        return self._memory.free_bytes

    def on_total_bytes(self) -> int:
        return device_memory.MOST_BYTES

    def on_needs_window(self, size: int) -> bool:
        self._need_device()
        if not size:
            self._refuse(mistakes.NO_BYTES)
        if not self._memory.has_room(size):
            limits = {"most": device_memory.MOST_BYTES, "buffers": device_memory.MOST_BUFFERS}
            self._refuse(mistakes.TOO_MUCH_MEMORY, size=size, **limits)
        return not self._memory.reuse_window(size)

    def on_spare_window(self, size: int) -> None:
        self._memory.offer(self.windows[-1], size)

    def on_malloc(self, size: int) -> int:
        variable = _TAKES_ADDRESS.search(self.site.text)
        name = variable[1] if variable else "aclrtMalloc"
        return self._memory.allocate(name, size).window.start

    def on_free(self, pointer: int) -> None:
        buffer = self._live(pointer)
        if buffer and pointer == buffer.window.start:
            self._do(HOST_ITSELF, [Use(buffer, 0, buffer.data.size, writes=True)])
            self._memory.free(buffer, self.site)
        elif pointer:  # clean-up code often frees what it never took
            self._refuse(mistakes.NOT_TAKEN, free="aclrtFree", take="aclrtMalloc")

    def on_pin(self, pointer: int, size: int) -> int:
        if not size:
            self._refuse(mistakes.NO_BYTES)
        if not pointer:
            self.on_crash("resources")
        self._pinned[pointer] = size
        return pointer

    def on_unpin(self, pointer: int) -> None:
        if pointer and self._pinned.pop(pointer, None) is None:
            self._refuse(mistakes.NOT_TAKEN, free="aclrtFreeHost", take="aclrtMallocHost")

    def on_copy(self, dst: int, most: int, src: int, count: int, stream: int) -> int:
        """Bit 0 of the result says that `dst` is on the device, and bit 1 that `src` is."""
        target, source = self._used(stream, most, count, dst, src)
        if target and source:
            copy_into(target.bytes_at(dst, count), source.bytes_at(src, count))
        elif source:
            self._warn_of_gaps(source.name, source.bytes_at(src, count))
        return bool(target) + 2 * bool(source)

    def on_fill(self, pointer: int, most: int, value: int, count: int, stream: int) -> bool:
        (target,) = self._used(stream, most, count, pointer)
        if target:
            copy_into(target.bytes_at(pointer, count), np.full(count, value, np.uint8))
        return bool(target)

    def on_write(self, pointer: int, data: bytes) -> None:
        buffer = self._memory.near(pointer)
        assert buffer
        copy_into(buffer.bytes_at(pointer, len(data)), np.frombuffer(data, np.uint8))

    def on_read(self, pointer: int, count: int) -> bytes:
        buffer = self._memory.near(pointer)
        assert buffer
        return buffer.bytes_at(pointer, count).tobytes()

    def _named_buffers(self, kernel: str, args: Iterable[int]) -> dict[str, Buffer]:
        """All that a kernel could reach. Those that it is given come first, by its own names."""
        declared = next((k.parameters for k in self.build.kernels if k.name == kernel), {})
        names: dict[Buffer, str] = {}
        for parameter, pointer in zip(declared, args, strict=False):
            buffer = self._live(pointer)
            if pointer and not buffer:
                self._refuse(mistakes.HOST_POINTER, parameter=parameter, kernel=kernel)
            if buffer and pointer == buffer.window.start:
                names.setdefault(buffer, parameter)
        for number, buffer in enumerate(self._memory.buffers, 1):
            is_taken = buffer.name in names.values()
            names.setdefault(buffer, f"{buffer.name} {number}" if is_taken else buffer.name)
        return {name: buffer for buffer, name in names.items()}

    def _used(self, stream: int, most: int, count: int, *pointers: int) -> list[Buffer | None]:
        """Check a copy or a fill, which writes at the first pointer. None stands for the host."""
        self._stream(stream)
        if count > most:
            self._refuse(mistakes.PAST_MAXIMUM, count=count, most=most)
        buffers, uses, is_pageable = list(map(self._live, pointers)), [], False
        for pointer, buffer in zip(pointers, buffers, strict=True) if count else ():
            if not pointer:
                self.on_crash("null")
            if buffer:
                start, size = pointer - buffer.window.start, buffer.data.size
                uses.append(Use(buffer, start, start + count, writes=pointer == pointers[0]))
            else:
                pinned = ((pointer - at, size) for at, size in self._pinned.items())
                start, size = next((each for each in pinned if 0 <= each[0] < each[1]), (0, 0))
                is_pageable |= not size
            if size and not 0 <= start <= size - count:
                self._refuse(mistakes.PAST_THE_END, count=count, start=start, size=size)
        self._do(stream, uses)
        if is_pageable:  # such a copy returns only when it is done
            self.on_synchronise_stream(stream)
        return buffers

    def _do(self, stream: int, uses: Iterable[Use], duration_us: float = 0) -> None:
        if race := self._streams.do(stream, self.site, uses, duration_us):
            use, site = race
            mistake = mistakes.NOT_WAITED_FOR if stream == HOST_ITSELF else mistakes.TWO_STREAMS
            lines = [(N_("may still be running"), site)]
            self._warn_once(site, self.finding(*mistake, lines, name=use.buffer.name))

    def _warn_of_gaps(self, name: str, copied: Bytes) -> None:
        gaps = [range(*gap) for gap in unwritten_ranges(copied)]
        if gaps := [gap for gap in gaps if len(gap) >= _SHORTEST_GAP]:
            facts = {"missing": sum(map(len, gaps)), "count": copied.size, "first": gaps[0].start}
            self._warn_once(self.site, self.finding(*mistakes.NOT_WRITTEN, name=name, **facts))

    def _live(self, pointer: int) -> Buffer | None:
        buffer = self._memory.near(pointer)
        if buffer and buffer.freed_at:
            self.fail(*mistakes.FREED, [(N_("freed"), buffer.freed_at)], name=buffer.name)
        return buffer

    def _stream(self, stream: int) -> int:
        if stream not in self._open_streams:
            self._refuse(mistakes.NO_HANDLE, type="aclrtStream", create="aclrtCreateStream")
        return stream

    def _event(self, event: int) -> Event | None:
        if event not in self._events:
            self._refuse(mistakes.NO_HANDLE, type="aclrtEvent", create="aclrtCreateEvent")
        return self._events[event]

    def _need_device(self) -> None:
        if self._device is None:
            self._warn_once(None, self.finding(*mistakes.NO_DEVICE))

    def _warn_once(self, about: object, warning: Finding) -> None:
        if about not in self._warned:
            self._warned.add(about)
            self._warn(warning)

    def _refuse(self, mistake: mistakes.Mistake, **facts: object) -> NoReturn:
        self.fail(*mistake, **facts)
