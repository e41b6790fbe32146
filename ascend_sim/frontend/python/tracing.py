"""Following a learner's plain Python, outside any kernel."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from ascend_sim.frontend.python.frames import is_learners
from ascend_sim.frontend.python.stopping import tracing
from ascend_sim.frontend.python.watchdog import note_progress


def learners_lines(error: Exception) -> list[traceback.FrameSummary]:
    """Where in the learner's code an error was raised, innermost first."""
    frames = (pair for pair in traceback.walk_tb(error.__traceback__) if is_learners(pair[0]))
    return traceback.StackSummary.extract(frames)[::-1]


@contextmanager
def watching(on_call: Callable[[str], None], on_line: Callable[[], None]) -> Iterator[None]:
    """`on_call` is told the module of every function, and `on_line` of the learner's own lines."""

    def on_event(frame: FrameType, event: str) -> None:
        if event == "line":
            on_line()
        elif event == "call":
            on_call(str(frame.f_globals.get("__name__")))

    note_progress()
    with tracing(on_event):
        yield


def passed_through(error: Exception, function: Callable[..., object]) -> bool:
    return any(f.f_code is function.__code__ for f, _ in traceback.walk_tb(error.__traceback__))
