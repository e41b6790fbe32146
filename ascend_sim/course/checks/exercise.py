"""What an exercise is: an id, three hints and a judge that passes or fails an answer."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


class CheckFailed(AssertionError):
    """An answer did not pass. A notebook shows the message alone, with no traceback."""

    # The launch that failed, if there was one, for the pictures in `viz`.
    run: Any = None

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


@dataclass(frozen=True)
class Passed:
    """A judge's word on a right answer: what was tried, and a medal where speed is the point."""

    summary: str
    medal: str | None = None


@dataclass(frozen=True)
class Budget:
    """The modelled cycles of the reference kernel, and each medal's limit as a multiple of them."""

    reference_cycles: int
    bronze: float
    silver: float
    gold: float = 1.03


@dataclass(frozen=True)
class Exercise:
    """`judge(answer, seed)` returns `Passed` or raises `CheckFailed`. An id keeps its meaning."""

    id: str
    title: str
    core: bool
    minutes: int
    hints: tuple[str, str, str]
    judge: Callable[[Any, int], Passed]
    budget: Budget | None = None
