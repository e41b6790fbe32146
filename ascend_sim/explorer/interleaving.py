"""An interleaving as a list of steps, each with what every memory and cache held after it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.frontend.python import Site
from ascend_sim.i18n import fold
from ascend_sim.machine.chips import CACHE_LINE_BYTES, SIMT_LINE_BYTES
from ascend_sim.machine.dtypes import DataType
from ascend_sim.runtime.block import Block
from ascend_sim.runtime.run import Run
from ascend_sim.trace.records import UB, Region

HOST = "host"
ELEMENTS_KEPT = 64
_STEPS_LISTED = 40


@dataclass(frozen=True)
class Copy:
    """What one memory or cache holds of an array. None is an element that it lacks, or junk."""

    values: tuple[Any, ...]
    dirty: frozenset[int] = frozenset()


# By array, then by holder: "GM" or "UB" first, and then such as "b0 Data Cache".
Snapshot = Mapping[str, Mapping[str, Copy]]


@dataclass(frozen=True, repr=False)
class Step:
    """One access. `actor` is "t1" for a thread, "b1" for a block's own code, or "b1.t0".

    On the AI CPU it is "s1" for a shard, and "main" for the kernel's own code.
    """

    actor: str
    op: str
    site: Site | None = None
    array: str | None = None
    index: int | None = None
    found: Any = None
    stored: Any = None
    memory: Snapshot = field(default_factory=dict)

    @property
    def text(self) -> str:
        element, volatile = f"{self.array}[{self.index}]", " (volatile)" * ("volatile" in self.op)
        if self.index is None:
            return f"{self.op} of {self.array}" if self.array else self.op
        if self.op.startswith(("atomic", "fetch")) and self.op != "atomic_load":
            stores = "nothing" if self.stored is None else _short(self.stored)
            return f"{self.op} {element}: finds {_short(self.found)}, stores {stores}"
        if self.stored is None:
            return f"reads {element}{volatile}: {_short(self.found)}"
        return f"writes {element} = {_short(self.stored)}{volatile}"

    def __repr__(self) -> str:
        return f"{self.actor} {self.text}"


@dataclass(frozen=True, repr=False)
class Interleaving:
    """One run of a scenario under one schedule.

    schedule   who made each access, as text for `asc.replay`
    steps      those accesses, with the fences and copies between them
    broken     the message of the failed assertion, or None
    findings   what the sanitizer found; the last may have ended the launch
    runs       the launches
    """

    schedule: str
    steps: tuple[Step, ...]
    broken: str | None
    findings: tuple[Finding, ...]
    runs: tuple[Run, ...]

    @property
    def failed(self) -> bool:
        return self.broken is not None or bool(self.findings)

    @property
    def outcome(self) -> str:
        """One line."""
        if self.broken is not None:
            return f"The invariant is broken: {self.broken}"
        if self.findings:
            return self.findings[-1].message.partition("\n")[0]
        return "The invariant holds."

    def __repr__(self) -> str:
        steps = [step for step in self.steps if step.actor != HOST]
        width = max((len(step.actor) for step in steps[:_STEPS_LISTED]), default=0)
        lines = [
            f"{number:>4}  {step.actor:<{width}}  {step.text}"
            for number, step in enumerate(steps[:_STEPS_LISTED], 1)
        ]
        if len(steps) > _STEPS_LISTED:
            lines.append(f"      and {len(steps) - _STEPS_LISTED:,} more steps")
        if self.broken is None and self.findings:
            return "\n".join([*lines, fold(self.findings[-1].message)])
        return "\n".join([*lines, fold(self.outcome)])


def _short(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def copies_of(
    region: Region, dtype: DataType, data: Any, blocks: Iterable[Block]
) -> dict[str, Copy]:
    """`data` is the array's allocation in GM, or the block in whose UB it lies."""
    stop = min(region.stop - dtype.size + 1, region.start + ELEMENTS_KEPT * dtype.size)
    places = range(region.start, stop, dtype.size)
    in_ub = region.memory == UB
    is_junk = data.definedness.may_hold_junk if in_ub else data.unwritten.touches

    def read(memory: Any, at: int) -> Any:
        return None if memory is None else dtype.layout.unpack_from(memory, at)[0]

    memory = data.ub_bytes if in_ub else data.data
    values = (None if is_junk(at, at + dtype.size) else read(memory, at) for at in places)
    copies = {"UB" if in_ub else "GM": Copy(tuple(values))}
    for block in () if in_ub else blocks:
        held = {line.start: line for line in block.cache.lines() if line.allocation is data}
        lines = [held.get(at - at % CACHE_LINE_BYTES) for at in places]
        scalar = Copy(
            tuple(
                line and read(line.data, at - line.start)
                for at, line in zip(places, lines, strict=True)
            ),
            frozenset(
                index
                for index, (at, line) in enumerate(zip(places, lines, strict=True))
                if line and line.dirty & line.bits(at, at + dtype.size)
            ),
        )
        simt = Copy(
            tuple(read(block.data_cache.find(data, at), at % SIMT_LINE_BYTES) for at in places)
        )
        for name, copy in (("scalar cache", scalar), ("Data Cache", simt)):
            if any(value is not None for value in copy.values):
                copies[f"b{block.index} {name}"] = copy
    return copies
