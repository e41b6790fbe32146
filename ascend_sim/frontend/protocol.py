"""The questions that the simulator may ask about the code that is running."""

from collections.abc import Callable, Hashable
from typing import Protocol

from ascend_sim.trace.sites import Expression, Site


class FrontEnd(Protocol):
    """One serves a launch. "The running call" is the innermost one in the learner's own code."""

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
