"""How the explorer watches a launch. With no observer, none of this costs anything."""

from typing import Any, Protocol

from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.memory import Allocation
from ascend_sim.runtime.scheduler import Scheduler
from ascend_sim.trace.accesses import AccessKind
from ascend_sim.trace.regions import Region, Span
from ascend_sim.trace.sites import Site


class ArrayInGm(Protocol):
    region: Region
    dtype: DataType
    allocation: Allocation


class Observer(Protocol):
    @property
    def scheduler(self) -> Scheduler:
        """The one to use in place of the seeded one."""

    def launching(self, name: str, blocks: int) -> None: ...

    def allocated(self, array: ArrayInGm) -> None: ...

    def before(self, memory: int, start: int) -> None:
        """The running task is about to reach this byte, and may have to wait for its turn."""

    def after(
        self, op: AccessKind, site: Site, span: Span, dtype: DataType, found: Any, stored: Any
    ) -> None:
        """It has reached one element. `found` or `stored` is None if it read or wrote nothing."""

    def did(self, op: str, site: Site, region: Region | None = None) -> None:
        """The running task has made a copy, a fence or a flush."""

    def launched(self) -> None: ...
