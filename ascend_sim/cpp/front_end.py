"""The answers to `FrontEnd`'s questions, from the positions that come with each call."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from contextvars import ContextVar
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ascend_sim.cpp.builds import Build
from ascend_sim.cpp.line_table import Position
from ascend_sim.cpp.spelling import ASCEND_C
from ascend_sim.diagnostics.findings import Finding
from ascend_sim.frontend.protocol import Destination
from ascend_sim.i18n import Spelling
from ascend_sim.runtime.block import current_block
from ascend_sim.trace.sites import Expression, Site


class Stack(NamedTuple):
    """The learner's calls that are running, innermost first."""

    sites: tuple[Site, ...]
    positions: tuple[Position, ...]
    expression: Expression


class Stacks(dict[str, Stack]):
    """By the text in which the process sends each. One that has no line is at `fallback`."""

    def __init__(self, build: Build, fallback: Position) -> None:
        self._build, self._fallback = build, fallback
        self._sites: dict[tuple[int, int], Site] = {}

    def __missing__(self, numbers: str) -> Stack:
        positions = [self._build.positions[int(number) - 1] for number in numbers.split()]
        stack = self[numbers] = self.at(*positions or [self._fallback])
        return stack

    def at(self, *positions: Position) -> Stack:
        for source, line, _ in positions:
            if (source, line) not in self._sites:
                self._sites[source, line] = self._build.sources[source].site(line)
        sites = tuple(self._sites[position[:2]] for position in positions)
        return Stack(sites, positions, Expression(sites[0], result_used=True))


@lru_cache(maxsize=32)
def stacks_of(build: Build, fallback: Position) -> Stacks:
    """Launches share them, as they are a tenth of a short launch's time."""
    return Stacks(build, fallback)


class CppFrontEnd:
    charges_arithmetic = False
    spelling: Spelling = ASCEND_C

    def __init__(self, build: Build, start: Stack) -> None:
        self.names = build.names
        self._named: WeakKeyDictionary[object, str] = WeakKeyDictionary()
        self._rounds: Counter[object] = Counter()  # of InitBuffer, by block and stack
        # Blocks take turns in the middle of a call, and each is a greenlet with its own context.
        self.running = ContextVar("running", default=start)

    def site(self) -> Site:
        return self.running.get().sites[0]

    def expression(self) -> Expression:
        return self.running.get().expression

    def stack(self) -> list[Site]:
        return list(self.running.get().sites)

    def is_loop_bound(self) -> bool:
        return False

    def result_name(self) -> str | None:
        return self.names.result(self.running.get().positions).name

    def destination(self) -> Destination:
        name, place = self.names.result(self.running.get().positions)
        return Destination(place, place, name, collected=False)

    def review(
        self, function: Callable[..., object], *_: object, **__: object
    ) -> Iterable[Finding]:
        return ()  # the compiler has seen it

    def cure_for_operands(self) -> None:
        return None

    def name_of(self, value: object) -> str | None:
        """Only a queue or a TBuf is asked about, in a call of its own."""
        return self._named.get(value) or self.names.used(self.running.get().positions)

    def buffer_name(self, owner: object) -> str | None:
        positions = self.running.get().positions
        if owner not in self._named and (found := self.names.initialised(positions)):
            key = current_block().index, positions
            self._named[owner] = found.in_round(self._rounds[key])
            self._rounds[key] += 1
        return self._named.get(owner)

    def loop_state(self) -> tuple[Hashable, object]:
        return self.running.get().positions, ()

    def assigned_captures(self, function: Callable[..., object]) -> list[str]:
        return []

    def captures(self, function: Callable[..., object]) -> dict[str, object]:
        return {}
