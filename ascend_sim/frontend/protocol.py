"""The questions that the simulator may ask about the code that is running."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from enum import Enum, auto
from typing import NamedTuple, Protocol

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.i18n import Message, Spelling
from ascend_sim.trace.sites import Expression, Site


class Sharers(Enum):
    """Who runs one function side by side."""

    BLOCKS = auto()
    THREADS = auto()
    SHARDS = auto()


class Destination(NamedTuple):
    """Where a call's result ends up."""

    place: Hashable
    function: Hashable
    variable: str | None
    collected: bool  # it joins others in a list, say


class FrontEnd(Protocol):
    """One serves a launch. "The running call" is the innermost one in the learner's own code."""

    charges_arithmetic: bool  # it sees scalar arithmetic, which then takes modelled time
    spelling: Spelling

    def site(self) -> Site:
        """The line of the running call. Every instruction asks, so this must be quick."""

    def expression(self) -> Expression:
        """The running call, apart from the others in its line. Only a call's helper may ask."""

    def stack(self) -> list[Site]:
        """The learner's lines now running, innermost first."""

    def is_loop_bound(self) -> bool:
        """Does the running call only take a number as the bound of a loop?"""

    def result_name(self) -> str | None:
        """The variable that the running call's result is given to."""

    def destination(self) -> Destination:
        """Where the running call's result goes, out of any helpers that only return it."""

    def review(
        self,
        function: Callable[..., object],
        args: Iterable[object],
        kwargs: Mapping[str, object],
        sharers: Sharers | None,
        site: Site | None,
    ) -> Iterable[Finding]:
        """What a compiler would have stopped in a function that this line is about to start."""

    def cure_for_operands(self) -> Message | None:
        """If the running call is refused for a slip of the language, the cure for that."""

    def name_of(self, value: object) -> str | None:
        """What the kernel calls this object."""

    def buffer_name(self, owner: object) -> str | None:
        """What the kernel calls the buffer that the running call gives to a queue or a TBuf."""

    def loop_state(self) -> tuple[Hashable, object]:
        """Where the code is, and a value that stays equal while its variables stay the same."""

    def assigned_captures(self, function: Callable[..., object]) -> list[str]:
        """The variables of its enclosing function that this function assigns to."""

    def captures(self, function: Callable[..., object]) -> dict[str, object]:
        """The variables of its enclosing function that this function can see."""
