"""Telling the learner's stack frames from the simulator's."""

import linecache
import sys
import sysconfig
from collections.abc import Callable, Iterator
from pathlib import PurePath
from sys import _getframe
from types import CodeType, FrameType
from typing import Any, Generic, TypeVar

from ascend_sim.trace.sites import Site, cell_place

_Answer = TypeVar("_Answer")

# These hold kernels, whose lines are shown as a learner's are. Any other package is the simulator.
_KERNEL_PACKAGES = ("ascend_sim.ops.", "ascend_sim.course.", "ascend_sim.viz.")
# These only wrap a few calls, so an instruction of theirs belongs to the line that called them.
WRAPPERS = ("ascend_sim.course.helpers.buffers", "ascend_sim.course.helpers.rows")
_LIBRARIES = ("<frozen", *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))


def is_simulator(module: str) -> bool:
    return module.startswith("ascend_sim.") and not module.startswith(_KERNEL_PACKAGES)


def _is_hidden(frame: FrameType) -> bool:
    """NumPy may come between a kernel's line and the simulator, as in `np.sum(tensor)`."""
    module = frame.f_globals.get("__name__", "")
    return is_simulator(module) or module.startswith("numpy.")


def is_learners(frame: FrameType) -> bool:
    return written_by_learner(frame.f_code, frame.f_globals)


def written_by_learner(code: CodeType, module: dict[str, object]) -> bool:
    """It belongs neither to this package, its kernels included, nor to a library."""
    ours = str(module.get("__name__")).startswith("ascend_sim.")
    return not ours and not code.co_filename.startswith(_LIBRARIES)


def site_at(code: CodeType, line: int) -> Site:
    file, ipython = code.co_filename, sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    place = PurePath(file).name
    if cell := shell and shell.compile.format_code_name(file):
        place = cell_place("".join(filter(str.isdigit, cell[1])))
    return Site(place, line, linecache.getline(file, line).strip())


def running_cell(shell: Any) -> str | None:
    """As a finding in it would name it."""
    codes = (frame.f_code for frame in frames_from(_getframe()))
    cells = (code for code in codes if shell.compile.format_code_name(code.co_filename))
    return next((site_at(code, 1).place for code in cells), None)


def frames_from(frame: FrameType | None) -> Iterator[FrameType]:
    """This one and its callers, as far as the start of its greenlet."""
    while frame is not None:
        yield frame
        frame = frame.f_back


def learner_frames() -> Iterator[FrameType]:
    """Innermost first."""
    frame: FrameType | None = _getframe(1)
    while frame is not None:
        if not _is_hidden(frame):
            yield frame
        frame = frame.f_back


class AnswersByPosition(Generic[_Answer]):
    """Answers a question about the learner's running bytecode, once for each position in it."""

    def __init__(
        self, answer: Callable[[FrameType], _Answer], askers: int = 1, skip: tuple[str, ...] = ()
    ) -> None:
        """Looking at a frame is slow, so it skips the `askers` that must be the simulator's.

        In a module of `skip`, the answer is that for the caller.
        """
        self._answer, self._depth, self._skip = answer, askers + 1, skip
        # By a function's id, as code is slow to hash, and then by offset. None for the simulator's.
        self._answers: dict[int, dict[int, _Answer] | None] = {}
        self._kept_alive: list[CodeType] = []  # or their ids could be used again
        self._latest_code: CodeType | None = None

    def now(self) -> _Answer:
        frame = _getframe(self._depth)
        try:
            if frame.f_code is not self._latest_code:
                while (answers := self._answers[id(frame.f_code)]) is None:
                    frame = frame.f_back  # type: ignore[assignment]
                self._latest_code, self._latest_answers = frame.f_code, answers
            return self._latest_answers[frame.f_lasti]
        except KeyError:
            return self._first_time(frame)

    def _first_time(self, frame: FrameType) -> _Answer:
        # After a kernel has returned, only the simulator is on its stack; the outermost must do.
        while frame.f_back and (_is_hidden(frame) or frame.f_globals.get("__name__") in self._skip):
            self._answers[id(frame.f_code)] = None
            frame = frame.f_back
        if (answers := self._answers.get(id(frame.f_code))) is None:
            answers = self._answers[id(frame.f_code)] = {}
            self._kept_alive.append(frame.f_code)
        if frame.f_lasti not in answers:
            answers[frame.f_lasti] = self._answer(frame)
        return answers[frame.f_lasti]
