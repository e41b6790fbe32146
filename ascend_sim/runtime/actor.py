"""What a block's own code, a SIMT thread and an AI CPU thread have in common."""

from typing import NoReturn

from ascend_sim.diagnostics.findings import Finding, Kind, Lines
from ascend_sim.diagnostics.phrases import CALLED_FROM, NO_COMPILE
from ascend_sim.i18n import N_, Message
from ascend_sim.machine.context import who_is_running
from ascend_sim.runtime import budget
from ascend_sim.runtime.device import Device
from ascend_sim.trace.sites import Site

Words = tuple[Message, Message, Message]  # the problem, what the chip would do, and the cure

_CALLERS_SHOWN = 4


class Actor:
    """Whoever is running a kernel's code. It spends the step budget, and reports its faults.

    The keywords of a report are its facts: the fields that its sentences name.
    """

    __slots__ = ()
    device: Device
    budget: budget.Budget
    block_index: int
    sanitize: bool

    def scalar_op(self, op: str) -> None:
        raise NotImplementedError

    def refuse_block_call(self) -> NoReturn:
        """It has made a call that only a block's own code can make."""
        raise NotImplementedError

    def charge(self, steps: int) -> None:
        self.budget.spent += steps
        if self.budget.spent > self.budget.limit:
            self.out_of_steps()

    def note_uncharged(self, as_index: bool = False) -> None:
        front_end, lines = self.device.front_end, self.device.run.uncharged
        if not (as_index and front_end.is_loop_bound()):
            if (site := front_end.site()) not in lines:
                lines.append(site)
            self.charge(budget.OPERATION)

    def is_new_race(self, one: Site, other: Site) -> bool:
        """Ask before describing one, as a loop meets the same race again and again."""
        return not self.device.findings.has(Kind.RACE, one, other)

    def report(self, finding: Finding | None) -> None:
        """A fault after which the chip would carry on."""
        if finding is not None:
            if self.sanitize:
                self.device.findings.add(finding)
            self.charge(budget.FAULT)

    def report_fault(
        self,
        kind: Kind,
        problem: Message,
        on_chip: Message,
        cure: Message,
        also: Lines = (),
        /,
        **facts: object,
    ) -> None:
        """The same, on the running line."""
        self.report(self._finding(kind, (problem, on_chip, cure), also, facts))

    def fail(
        self,
        kind: Kind,
        problem: Message,
        on_chip: Message,
        cure: Message,
        also: Lines = (),
        /,
        **facts: object,
    ) -> NoReturn:
        """A fault on the running line that leaves no way to carry on."""
        self.device.findings.end_launch(self._finding(kind, (problem, on_chip, cure), also, facts))

    def reject(self, problem: Message, cure: Message, /, **facts: object) -> NoReturn:
        """An operand that the compiler would not accept."""
        self.fail(Kind.OPERAND, problem, NO_COMPILE, cure, **facts)

    def fail_arithmetic(self, problem: Message, on_chip: Message, cure: Message) -> NoReturn:
        self.fail(Kind.OPERAND, problem, on_chip, cure)

    def _finding(self, kind: Kind, words: Words, also: Lines, facts: dict[str, object]) -> Finding:
        return Finding(kind, self.block_index, *words, [*self._running_lines(), *also], **facts)

    def _running_lines(self) -> list[tuple[Message, Site]]:
        stack = list(dict.fromkeys(self.device.front_end.stack()))[:_CALLERS_SHOWN]
        return [(CALLED_FROM if depth else Message(), site) for depth, site in enumerate(stack)]

    def out_of_steps(self) -> NoReturn:
        if deadlock := self.device.deadlocks.when_out_of_steps():
            self.device.findings.end_launch(deadlock)
        self.fail(
            Kind.STEP_LIMIT,
            N_(
                "the launch is still running after {max_steps:,} steps of simulation. Is there a "
                "loop that never ends?"
            ),
            N_("a kernel that never ends is killed by a time-out, with no hint of where it was."),
            N_(
                "check that each loop's condition can become false. If the work really is this "
                "large, launch it inside `with asc.simulate(max_steps=None):`."
            ),
            max_steps=self.device.settings.max_steps,
        )


def current_actor() -> Actor:
    """The running block or thread. Asking costs steps, so no loop round a call runs for ever."""
    actor = who_is_running()
    if not isinstance(actor, Actor):
        raise RuntimeError(
            "this call works only inside a running kernel: put it in a function marked @asc.jit, "
            "and launch that with a number of blocks, as in kernel[1](x, y)"
        )
    actor.charge(budget.CALL)
    return actor
