"""What the simulator says about a faulty kernel."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ascend_sim.frontend.python import Site
from ascend_sim.i18n import fold
from ascend_sim.trace.records import Instruction

HANG = "the kernel hangs until it times out."


@dataclass(frozen=True, repr=False)
class Finding:
    """One fault: what is wrong and where, what the chip would do, and the cure."""

    kind: str
    block: int
    problem: str
    on_chip: str
    cure: str
    lines: tuple[tuple[str, Site], ...]  # each with its part in the fault, or ""
    instructions: tuple[Instruction, ...] = ()  # those at fault that reached the trace
    tentative: bool = False  # it may be the symptom of a race with a block that has yet to run
    who: str = ""  # in place of the block, on the AI CPU

    @property
    def message(self) -> str:
        lines = [
            f"  {site}{f' ({part})' if part else ''}:  {site.text}".rstrip(": ")
            for part, site in self.lines
        ]
        head = f"[{self.kind}] {self.who or f'block {self.block}'}: {self.problem}"
        return "\n".join([head, *lines, f"On the chip: {self.on_chip}", f"Cure: {self.cure}"])

    def __repr__(self) -> str:
        return self.message


class KernelError(Exception):
    """A kernel broke a rule of the chip. `kind` names the rule; `run` is the trace so far."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding
        self.kind = finding.kind
        self.run: Any = None

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of the simulator's own frames."""
        return fold(f"KernelError {self}").splitlines()


def numbered(noun: str, numbers: Iterable[int]) -> str:
    """Such as "blocks 0-5, 7"."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    text = ", ".join(str(low) if low == high else f"{low}-{high}" for low, high in runs[:8])
    return f"{noun} {text}" if text.isdigit() else f"{noun}s {text}{', ...' * (len(runs) > 8)}"
