"""Finding the learner's line behind an instruction."""

from __future__ import annotations

import dis
import linecache
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePath
from types import CodeType, FrameType

_PARTS = ("aicpu", "lang", "machine", "frontend", "explorer", "runtime", "sanitizer")
SIMULATOR = tuple(f"ascend_sim.{part}." for part in _PARTS)
_SIMULATOR_FOLDERS = tuple(str(PurePath(__file__).parents[1] / part) for part in _PARTS)


@dataclass(frozen=True, eq=False)
class Site:
    """One line of a kernel. A launch makes one object per line."""

    place: str  # "cell 3" or a file's bare name, never a path
    line: int
    text: str = field(repr=False)

    def __str__(self) -> str:
        return f"{self.place}, line {self.line}"


class Locator:
    """Turns stack frames into sites, remembering them because every instruction asks."""

    def __init__(self) -> None:
        self._by_code: dict[int, dict[int, Site]] = {}  # by a function's id, then bytecode offset
        self._code: CodeType | None = None  # the function that asked last, and its sites
        self._sites: dict[int, Site] = {}
        self._by_line: dict[tuple[str, int], Site] = {}
        self._kept_alive: list[CodeType] = []  # or their ids could be used again

    def here(self, depth: int = 1) -> Site:
        """The learner's line, which is at least `depth` frames above the caller."""
        frame = sys._getframe(depth + 1)
        if frame.f_code is not self._code:
            if id(frame.f_code) not in self._by_code:
                frame = self._first_learner_frame(frame)
            self._code = frame.f_code
            self._sites = self._by_code[id(self._code)]
        site = self._sites.get(frame.f_lasti)
        if site is None:
            site = self._sites[frame.f_lasti] = self._at(frame.f_code, frame.f_lineno)
        return site

    def at_offset(self, code: CodeType, offset: int) -> Site | None:
        """The line of a bytecode instruction, or None if that is the simulator's own."""
        sites = self._by_code.get(id(code), {})
        if offset not in sites:
            if code.co_filename.startswith(_SIMULATOR_FOLDERS):
                return None
            line = next(line for start, stop, line in code.co_lines() if start <= offset < stop)
            sites[offset] = self._at(code, line or code.co_firstlineno)
        return sites[offset]

    def stack(self) -> list[Site]:
        """The learner's lines now running, innermost first."""
        return [self._at(frame.f_code, frame.f_lineno) for frame in learner_frames()]

    def _at(self, code: CodeType, line: int) -> Site:
        key = (code.co_filename, line)
        if key not in self._by_line:
            self._by_line[key] = Site(_place(key[0]), line, linecache.getline(*key).strip())
        return self._by_line[key]

    def _first_learner_frame(self, innermost: FrameType) -> FrameType:
        frame = next(learner_frames(innermost), innermost)
        if id(frame.f_code) not in self._by_code:
            self._kept_alive.append(frame.f_code)
            self._by_code[id(frame.f_code)] = {}
        return frame


def learner_frames(frame: FrameType | None = None) -> Iterator[FrameType]:
    frame = frame or sys._getframe(1)
    while frame is not None:
        if not frame.f_globals.get("__name__", "").startswith(SIMULATOR):
            yield frame
        frame = frame.f_back


def result_is_used(caller: FrameType) -> bool:
    """Of the call that this frame is making. A compiler picks a cheaper atomic if it is not."""
    return _next_opcode(caller.f_code, caller.f_lasti) != "POP_TOP"


@lru_cache(maxsize=256)
def _next_opcode(code: CodeType, offset: int) -> str:
    return next(step for step in dis.get_instructions(code) if step.offset > offset).opname


def _place(filename: str) -> str:
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    cell = shell.compile.format_code_name(filename) if shell else None
    if cell:
        return "cell " + "".join(filter(str.isdigit, cell[1]))
    return PurePath(filename).name
