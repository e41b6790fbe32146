"""The host's side of a process: all of its code that runs outside a kernel."""

import struct
from collections.abc import Callable, Collection
from typing import Any, NoReturn

from ascend_sim.cpp import crashes, platform_facts
from ascend_sim.cpp.bridge import packed
from ascend_sim.cpp.builds import Build
from ascend_sim.cpp.front_end import Stacks
from ascend_sim.cpp.line_table import Position
from ascend_sim.cpp.operands import plain
from ascend_sim.cpp.process import HOST, Call, Process
from ascend_sim.cpp.services import worded
from ascend_sim.cpp.spelling import ASCEND_C
from ascend_sim.cpp.windows import Memory, Window
from ascend_sim.diagnostics.findings import Finding, KernelError, Kind, Lines, WarningKind
from ascend_sim.diagnostics.phrases import CALLED_FROM, LOOP_MUST_END, NO_COMPILE
from ascend_sim.i18n import N_, Message
from ascend_sim.runtime.actor import Words
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.runtime.settings import current_settings
from ascend_sim.trace.sites import Site

_CALLERS_SHOWN = 4
# g++ calls no hook for a struct that is passed by value, so a small array is put in its window.
_MOST_SHOWN_BYTES = 1 << 16
_ON_THE_HOST = N_("this code runs on the host, and would crash or hang there too.")


class Host:
    """A call to `name` goes to the method `on_name`, so a subclass adds calls by adding methods."""

    calls_with_layouts: tuple[str, ...] = ("kernel",)
    null_cure = N_("give the pointer a value first, as aclrtMalloc and aclrtMallocHost do.")

    def __init__(self, build: Build, process: Process) -> None:
        self.build, self.process = build, process
        self.max_steps = current_settings().max_steps
        self.windows: list[Window] = []  # UB's comes first
        self.parameter_types: dict[int, list[Any]] = {}  # by the kernel's number
        self._stacks = Stacks(build, Position(0, 1, 0))
        self.running = self._stacks[""]
        self.steps = 0
        self._is_ready = False

    @property
    def site(self) -> Site:
        return self.running.sites[0]

    def request(self, service: str, payload: bytes = b"") -> None:
        """Have the `Service` of that name run to its end."""
        if not self._is_ready:
            self.serve(b"", until="ready")
            self._is_ready = True
        self.serve(service.encode() + b"\0" + payload, until="ready")

    def serve(self, answer: bytes, until: str) -> None:
        while True:
            calls = self.process.turn(HOST, answer, self.max_steps is not None and self._is_ready)
            answer = b""
            for call in calls:
                if call[1] == until:
                    return
                answer = self._make(call)

    def memory_for(self, arrays: Collection[GlobalAddress]) -> Memory:
        """Give each allocation of a launch a window."""
        allocations = list(dict.fromkeys(array.allocation for array in arrays))
        request = b""
        for data in (allocation.data for allocation in allocations):
            shown = data if len(data) <= _MOST_SHOWN_BYTES else b""
            request += struct.pack("=QQ", len(data), len(shown)) + shown
        self.request("reserve", request)
        windows = dict(zip(reversed(allocations), reversed(self.windows), strict=False))
        return Memory(self.windows[0], [(windows[array.allocation], array) for array in arrays])

    def finding(
        self, kind: Kind | WarningKind, words: Words, others: Lines = (), /, **facts: object
    ) -> Finding:
        """At the running line. `others` are further lines that have a part in it."""
        sites = list(dict.fromkeys(self.running.sites))[:_CALLERS_SHOWN]
        lines = [(CALLED_FROM if depth else Message(), site) for depth, site in enumerate(sites)]
        finding = Finding(kind, 0, *words, [*lines, *others], **facts)
        finding.actor, finding.spelling = N_("the host"), ASCEND_C
        return finding

    def fail(
        self, kind: Kind | WarningKind, words: Words, others: Lines = (), /, **facts: object
    ) -> NoReturn:
        raise KernelError(self.finding(kind, words, others, **facts))

    def on_window(self, start: int, margin: int) -> None:
        self.windows.append(Window(start, margin))

    def on_kernel(self, number: int, *types: Any) -> None:
        self.parameter_types[number] = list(types)

    def on_platform(self) -> tuple[int, ...]:
        return platform_facts.of(current_settings().chip)

    def on_spend(self, steps: int) -> None:
        self.steps += steps
        if self.max_steps is not None and self.steps > self.max_steps:
            problem = N_(
                "the code is still running after {max_steps:,} steps of simulation. Is there a "
                "loop that never ends?",
                max_steps=self.max_steps,
            )
            self.fail(Kind.STEP_LIMIT, (problem, _ON_THE_HOST, LOOP_MUST_END))

    def on_crash(self, cause: str, *values: Any) -> NoReturn:
        kind, (problem, _, cure), facts = crashes.described(
            self.build.names, self.running.positions[0], cause, *values
        )
        cure = self.null_cure if crashes.is_null(cause, *values) else cure
        self.fail(kind, (problem, _ON_THE_HOST, cure), **facts)

    def on_assertion(self, condition: str, *message: Any) -> NoReturn:
        self.on_crash("assertion", condition, worded(*message))

    def on_ended(self) -> None:
        self.on_crash("ended")

    def on_silent(self) -> NoReturn:
        self.on_crash("silent")

    def on_load_raw(self, *_: object) -> NoReturn:
        self.fail(
            Kind.CRASH,
            (
                N_("the host uses an address in the device's memory as its own."),
                _ON_THE_HOST,
                N_("copy the data with aclrtMemcpy."),
            ),
        )

    on_store_raw = on_load_raw

    def _make(self, call: Call) -> bytes:
        positions, function, written, result = call
        if positions:
            self.running = self._stacks[positions]
        method: Callable[..., Any] | None = getattr(self, f"on_{function}", None)
        if method is None:
            self.fail(
                Kind.UNSUPPORTED,
                (
                    N_("a call that works only inside a kernel is made outside one."),
                    NO_COMPILE,
                    N_("launch the kernel, as in kernel<<<blocks, 0, stream>>>(...)."),
                ),
            )
        # A layout is a tree of tags, which `parameters.py` reads.
        value = method(*(written if function in self.calls_with_layouts else map(plain, written)))
        return packed(value, result) if type(result) is str else b""
