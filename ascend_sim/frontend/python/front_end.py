"""The answers to `FrontEnd`'s questions, from Python's stack frames and bytecode."""

import dis
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import pairwise
from types import CodeType, FrameType
from typing import Any

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.frontend.protocol import Destination
from ascend_sim.frontend.python import error_hints, names, results
from ascend_sim.frontend.python.frames import WRAPPERS, AnswersByPosition, learner_frames, site_at
from ascend_sim.frontend.python.review import Review, WatchedList
from ascend_sim.i18n import PYTHON, Message
from ascend_sim.machine.scalars import unwrap
from ascend_sim.trace.sites import Expression, Site

_ITEMS_COMPARED = 64


class PythonFrontEnd:
    charges_arithmetic = True
    spelling = PYTHON
    result_name = staticmethod(names.result_name)
    name_of = staticmethod(names.name_of)
    buffer_name = staticmethod(names.buffer_name)

    def __init__(self) -> None:
        self._sites: dict[tuple[str, int], Site] = {}
        self.site = AnswersByPosition(self._site_of, skip=WRAPPERS).now
        self.expression = AnswersByPosition(self._expression_of, askers=2, skip=WRAPPERS).now
        self.is_loop_bound = AnswersByPosition(lambda f: _calls_range(f.f_code, f.f_lasti)).now

    def stack(self) -> list[Site]:
        return [self._site_of(frame) for frame in learner_frames()]

    def destination(self) -> Destination:
        return self._destinations.now()

    @cached_property
    def _destinations(self) -> results.Destinations:
        return results.Destinations()

    def review(self, function: Callable[..., object], *how: Any, **named: Any) -> Iterable[Finding]:
        return self._review.of_call(function, *how, **named)

    @property
    def watched(self) -> dict[Site, WatchedList]:
        """Each review adds to it."""
        return self._review.watched

    @cached_property
    def _review(self) -> Review:
        return Review(self._site_at)

    def cure_for_operands(self) -> Message | None:
        frame = next(learner_frames(), None)
        return frame and error_hints.for_operands(frame, frame.f_lasti)

    def loop_state(self) -> tuple[Hashable, object]:
        frames = list(learner_frames())
        variables = [_frozen(list(frame.f_locals.values())) for frame in frames]
        return tuple(frame.f_lasti for frame in frames), variables

    def assigned_captures(self, function: Callable[..., object]) -> list[str]:
        if not isinstance(code := getattr(function, "__code__", None), CodeType):
            return []
        stores = (step for step in dis.get_instructions(code) if step.opname == "STORE_DEREF")
        return [store.argval for store in stores if store.argval in code.co_freevars]

    def captures(self, function: Callable[..., object]) -> dict[str, object]:
        found = {}
        for place, cell in enumerate(getattr(function, "__closure__", None) or ()):
            with suppress(ValueError):  # the kernel has yet to assign it
                found[function.__code__.co_freevars[place]] = cell.cell_contents
        return found

    def _expression_of(self, frame: FrameType) -> Expression:
        return Expression(self._site_of(frame), frame.f_lasti not in _discarded(frame.f_code))

    def _site_of(self, frame: FrameType) -> Site:
        return self._site_at(frame.f_code, frame.f_lineno or frame.f_code.co_firstlineno)

    def _site_at(self, code: CodeType, line: int) -> Site:
        if (key := (code.co_filename, line)) not in self._sites:
            self._sites[key] = site_at(code, line)
        return self._sites[key]


@lru_cache(maxsize=256)
def _discarded(code: CodeType) -> set[int]:
    """The offsets at which an instruction runs whose result is thrown away."""
    pops = (pair for pair in pairwise(dis.get_instructions(code)) if pair[1].opname == "POP_TOP")
    return {offset for step, pop in pops for offset in range(step.offset, pop.offset)}


@lru_cache(maxsize=256)
def _calls_range(code: CodeType, offset: int) -> bool:
    """Is this instruction a call of `range`? It asks for a bound just as `hex` asks for a key."""
    so_far = [step for step in dis.get_instructions(code) if step.offset <= offset]
    # A call and the name that it calls start at one place in the source.
    places = [(step.positions or dis.Positions())[::2] for step in so_far]
    return "CALL" in so_far[-1].opname and any(
        step.argval in ("range", "static_range") and place == places[-1]
        for step, place in zip(so_far, places, strict=True)
    )


def _frozen(value: object, depth: int = 0) -> object:
    """Something that compares equal for as long as a variable has not changed."""
    value = unwrap(value)
    if isinstance(value, int | float | str):
        return value
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) and depth < 3:
        return len(value), [_frozen(item, depth + 1) for item in value[-_ITEMS_COMPARED:]]
    return getattr(value, "offset", None) if hasattr(type(value), "volatile") else id(value)
