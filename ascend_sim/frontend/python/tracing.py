"""Following a learner's plain Python, outside any kernel."""

import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

_LIBRARIES = ("<frozen", *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))


def learners_lines(error: Exception) -> list[traceback.FrameSummary]:
    """Where in the learner's code an error was raised, innermost first."""
    frames = (pair for pair in traceback.walk_tb(error.__traceback__) if _is_learners(pair[0]))
    return traceback.StackSummary.extract(frames)[::-1]


@contextmanager
def watching(on_call: Callable[[str], None], on_line: Callable[[], None]) -> Iterator[None]:
    """`on_call` is told the module of every function, and `on_line` of the learner's own lines."""

    def trace(frame: FrameType, event: str, _: object) -> Any:
        if event == "call":
            on_call(str(frame.f_globals.get("__name__")))
            return trace if _is_learners(frame) else None
        if event == "line":
            on_line()
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(previous)


def _is_learners(frame: FrameType) -> bool:
    ours = str(frame.f_globals.get("__name__")).startswith("ascend_sim.")
    return not ours and not frame.f_code.co_filename.startswith(_LIBRARIES)
