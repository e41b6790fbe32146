"""The watchdog, which ends a loop of plain Python. Such a loop spends no steps.

One thread looks at the launches and checks in progress a few times a second, and ends when there
are none. It uses no signal and no timer, so it works in any thread and on any system.
"""

from __future__ import annotations

import _thread
import ctypes
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import chain, takewhile
from types import FrameType
from typing import NoReturn, Protocol, TypeVar

from ascend_sim.diagnostics.findings import Finding, KernelError, Kind
from ascend_sim.diagnostics.phrases import CALLED_FROM, KILLED, LOOP_MUST_END
from ascend_sim.frontend.python.frames import frames_from, is_simulator, site_at
from ascend_sim.frontend.python.stopping import insisting, is_debugger, isolated
from ascend_sim.i18n import N_, Message
from ascend_sim.machine.context import who_is_running

_Result = TypeVar("_Result")

_STALL_SECONDS = 8.0  # of CPU time, so that the whole launch or check ends within about 10
# The explorer runs a failing kernel several times, and only the first must be waited out.
_SHARE_AFTER_A_STALL = 0.03
_TICK_SECONDS = 0.05
_LINES_SHOWN = 4


class _Steps(Protocol):
    spent: int


class _Stall(BaseException):
    """Python makes it in the thread that has stalled, as it raises it there."""

    def __init__(self) -> None:
        self.actor = who_is_running()
        if watch := _dog.watches.get(_thread.get_ident()):
            watch.insist(self)


def _raise(finding: Finding, actor: object) -> NoReturn:
    raise KernelError(finding) from None


class Watch:
    """One launch, exploration or check. They nest, and only the innermost is timed."""

    def __init__(self, timed: bool = True, steps: _Steps | None = None) -> None:
        self._timed, self._steps = timed, steps
        self._outer: Watch | None = None
        self._error: BaseException | None = None
        self._cleanup: ExitStack | None = None
        self._frame: FrameType | None = None
        self._signs_of_life = 0  # other than steps
        self._seen: object = None
        self._since = 0.0
        self._has_stalled = False

    def run(
        self, work: Callable[[], _Result], end: Callable[[Finding, object], NoReturn] = _raise
    ) -> _Result:
        """If `work` stalls, `end` gets a finding, and the block or thread that was running."""
        thread = _thread.get_ident()
        self._outer, self._tracer = _dog.watches.get(thread), sys.gettrace()
        self._frame, self._clock = sys._getframe(), _cpu_clock(thread)
        try:
            try:
                _dog.set(thread, self)
                return work() if self._steps else isolated(work)  # a launch has its greenlets
            finally:
                _dog.set(thread, self._outer)
        except _Stall as stall:
            _dog.set(thread, self._outer)  # in case it came just as the work ended
            self._error = self._error or stall
            raise
        finally:
            self._frame = None
            note_progress()
            if self._error:
                self._end(end)

    def insist(self, error: BaseException) -> None:
        """The work is about to be ended by this error, which it may not swallow."""
        again, self._error = bool(self._error), self._error or error
        stack = takewhile(lambda frame: frame is not self._frame, frames_from(sys._getframe()))
        self._cleanup = self._cleanup or ExitStack()
        self._cleanup.enter_context(insisting(self._error, stack, again))

    def has_stalled(self, thread: int) -> bool:
        """The watchdog asks, from its own thread."""
        now, progress = self._clock(), (self._signs_of_life, self._steps and self._steps.spent)
        if progress != self._seen or not self._timed:
            self._seen, self._since = progress, now
        *_, outermost = self._nest()
        patience = _STALL_SECONDS * (_SHARE_AFTER_A_STALL if outermost._has_stalled else 1)
        if now - self._since < patience:
            return False
        self._since = now
        if self._is_debugged(thread):
            return False
        outermost._has_stalled = True
        return True

    def _nest(self) -> Iterator[Watch]:
        watch: Watch | None = self
        while watch:
            yield watch
            watch = watch._outer

    def _is_debugged(self, thread: int) -> bool:
        """A debugger may have been there from the start, or have come in at a breakpoint."""
        frames = [*chain(*map(frames_from, (sys._current_frames().get(thread), self._frame)))]
        tracers = [watch._tracer for watch in self._nest()] + [frame.f_trace for frame in frames]
        modules = (frame.f_globals.get("__name__") for frame in frames)
        return any(map(is_debugger, tracers)) or "bdb" in modules

    def _end(self, end: Callable[[Finding, object], NoReturn]) -> NoReturn:
        error, self._error = self._error, None
        assert error
        if self._cleanup:
            self._cleanup.close()
        if sys.gettrace() is not self._tracer and not is_debugger(sys.gettrace()):
            sys.settrace(self._tracer)
        if isinstance(error, _Stall):
            end(_finding(error), error.actor)
        raise error


def note_progress() -> None:
    """The running thread has finished something, so its time without steps starts again."""
    if watch := _dog.watches.get(_thread.get_ident()):
        watch._signs_of_life += 1


def _cpu_clock(thread: int) -> Callable[[], float]:
    """On macOS and Windows, one thread cannot read another's clock."""
    if not hasattr(time, "pthread_getcpuclockid"):
        return time.process_time
    clock = time.pthread_getcpuclockid(thread)
    return lambda: time.clock_gettime(clock)


def _finding(stall: _Stall) -> Finding:
    stack = [*traceback.walk_tb(stall.__traceback__)][::-1]
    modules = ((frame.f_globals.get("__name__", ""), frame, line) for frame, line in stack)
    places = dict.fromkeys(
        (frame.f_code, line or frame.f_code.co_firstlineno)
        for module, frame, line in modules
        if not is_simulator(module) and not module.startswith("ascend_sim.course.check")
    )
    sites = [site_at(*place) for place in places][:_LINES_SHOWN]
    return Finding(
        Kind.STEP_LIMIT,
        0,
        N_(
            "plain Python has run for {seconds:g} s of CPU time without one step of simulation. "
            "Is there a loop that never ends?",
            seconds=_STALL_SECONDS,
        ),
        KILLED,
        LOOP_MUST_END,
        [(CALLED_FROM if depth else Message(), site) for depth, site in enumerate(sites)],
    )


class _Watchdog:
    def __init__(self) -> None:
        self.watches: dict[int, Watch] = {}  # each thread's innermost
        self._lock = _thread.allocate_lock()
        self._awake = False

    def set(self, thread: int, watch: Watch | None) -> None:
        with self._lock:
            if watch is None:
                self.watches.pop(thread, None)
                return
            self.watches[thread] = watch
            if not self._awake:
                # A `threading.Thread` would make the launch wait until it has started.
                _thread.start_new_thread(self._patrol, ())
                self._awake = True

    def _patrol(self) -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            with self._lock:
                if not self.watches:
                    self._awake = False
                    return
                for thread in [t for t, watch in self.watches.items() if watch.has_stalled(t)]:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread), ctypes.py_object(_Stall)
                    )


_dog = _Watchdog()
if sys.platform != "win32":
    # A child process has none of its parent's other threads.
    os.register_at_fork(after_in_child=lambda: _Watchdog.__init__(_dog))
