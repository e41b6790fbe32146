"""Ending a learner's code, even if it catches every exception."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, TypeVar

from greenlet import GreenletExit, greenlet

from ascend_sim.frontend.python.frames import frames_from, is_learners

_Result = TypeVar("_Result")

# How many lines the `except` and `finally` clauses may take to clean up.
_LINES_TO_CLEAN_UP = 5000
_NO_DEBUGGERS = ("ascend_sim.", "coverage")


class _WhenDropped:
    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action

    def __del__(self) -> None:
        self._action()


@contextmanager
def tracing(
    on_event: Callable[[FrameType, str], None], running: Iterable[FrameType] = ()
) -> Iterator[None]:
    """Report every call, and each event in the learner's new or `running` frames.

    Unlike a plain trace function, `on_event` may raise again and again.
    """
    previous, earlier, active = sys.gettrace(), {frame: frame.f_trace for frame in running}, True

    def follow(frame: FrameType) -> None:
        if active:
            frame.f_trace = trace
            sys.settrace(trace)

    def trace(frame: FrameType, event: str, _: object) -> Any:
        try:
            on_event(frame, event)
        except BaseException:
            # Python is about to switch tracing off, and then to drop this frame's `f_trace`.
            frame.f_trace = _WhenDropped(lambda: follow(frame))  # type: ignore[assignment]
            raise
        return trace if event != "call" or is_learners(frame) else None

    for frame in earlier:
        frame.f_trace = trace
    sys.settrace(trace)
    try:
        yield
    finally:
        active = False
        sys.settrace(previous)
        while earlier:
            frame, frame.f_trace = earlier.popitem()


@contextmanager
def insisting(
    error: BaseException, stack: Iterable[FrameType], again: bool = False
) -> Iterator[None]:
    """`error` is on its way up this stack. Raise it again wherever it has been swallowed."""
    running, lines_left = set(filter(is_learners, stack)), 0 if again else _LINES_TO_CLEAN_UP

    def on_event(frame: FrameType, event: str) -> None:
        nonlocal lines_left
        if event in ("line", "return"):
            lines_left -= 1
            if lines_left < 0 or (frame in running and sys.exception() is None):
                raise error

    if is_debugger(sys.gettrace()):
        yield
        return
    try:
        with tracing(on_event, running):
            yield
    finally:
        running.clear()


def isolated(work: Callable[[], _Result]) -> _Result:
    """An error that is forced out of an `except` clause may leave Python handling the first one.

    Later tracebacks would show that. A generator keeps such state to itself, as a greenlet does.
    """
    return next(work() for _ in range(1))


def unwind(worker: greenlet) -> None:
    """End a greenlet that is parked in the middle of a kernel."""
    with insisting(GreenletExit(), frames_from(worker.gr_frame)):
        while worker:
            worker.throw()


def is_debugger(tracer: object) -> bool:
    """Is this trace function a debugger's, or does one use Python 3.12's own way to watch?"""
    monitoring = getattr(sys, "monitoring", None)
    if monitoring and monitoring.get_tool(monitoring.DEBUGGER_ID):
        return True
    module = getattr(tracer, "__module__", None) or type(tracer).__module__
    return tracer is not None and not module.startswith(_NO_DEBUGGERS)
