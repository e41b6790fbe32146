"""What a block's own code and a SIMT thread have in common: a budget, and a way to complain."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NoReturn

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.frontend.python import Site
from ascend_sim.machine.context import running_actor
from ascend_sim.runtime.device import Device

Lines = Sequence[tuple[str, Site]]

CALL_STEPS = 3
_FAULT_STEPS = 40


class Actor:
    """Whoever is running a kernel's code."""

    __slots__ = ()
    device: Device
    block_index: int
    sanitize: bool
    # For a call that only a block can make: who has made it, and the cure.
    wrong_unit = (
        "a SIMT thread uses a call that belongs to the kernel's own code",
        "make that call before or after vf_call. A thread has p[i], p[i] = v, and calls of its "
        "own such as asc.simt.atomic_add, asc.simt.atomic_cas and asc.simt.syncthreads.",
    )

    def spend(self, steps: int) -> None:
        self.device.steps_left -= steps
        if self.device.steps_left < 0:
            self._out_of_steps()

    def note_uncharged(self) -> None:
        self.device.uncharged[self.device.locator.here()] = None
        self.spend(4)

    def report(self, finding: Finding | None) -> None:
        if finding is not None:
            self.device.report(finding)
            self.spend(_FAULT_STEPS)

    def report_fault(
        self, kind: str, problem: str, on_chip: str, cure: str, also: Lines = ()
    ) -> None:
        """Report a fault on the running line after which the chip would carry on."""
        if self.sanitize:
            self.device.report(self._finding(kind, problem, on_chip, cure, also))
        self.spend(_FAULT_STEPS)

    def fail(self, kind: str, problem: str, on_chip: str, cure: str, also: Lines = ()) -> NoReturn:
        """Report a fault on the running line that leaves no way to carry on."""
        self.device.report(self._finding(kind, problem, on_chip, cure, also), fatal=True)
        raise AssertionError("a fatal report raises")

    def _finding(self, kind: str, problem: str, on_chip: str, cure: str, also: Lines) -> Finding:
        stack = list(dict.fromkeys(self.device.locator.stack()))
        running = [("called from" if depth else "", site) for depth, site in enumerate(stack[:4])]
        return Finding(kind, self.block_index, problem, on_chip, cure, (*running, *also))

    def _out_of_steps(self) -> NoReturn:
        self.device.report_endless_spin()
        self.fail(
            "step-limit",
            f"the launch is still running after {self.device.settings.max_steps:,} steps of "
            "simulation. Is there a loop that never ends?",
            "a kernel that never ends is killed by a time-out, with no hint of where it was.",
            "check that each loop's condition can become false. If the work really is this large, "
            "launch it inside `with asc.simulate(max_steps=None):`.",
        )


def current_actor() -> Actor:
    """The running block or thread. Asking costs steps, so no loop round a call runs for ever."""
    actor: Actor | None = running_actor.get()
    if actor is None:
        raise RuntimeError(
            "this call works only inside a running kernel: put it in a function marked @asc.jit, "
            "and launch that with a number of blocks, as in kernel[1](x, y)"
        )
    device = actor.device
    device.steps_left -= CALL_STEPS
    if device.steps_left < 0:
        actor.spend(0)
    return actor
