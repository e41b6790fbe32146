"""What a block's own code, a SIMT thread and an AI CPU thread have in common."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NoReturn

from ascend_sim.diagnostics.findings import Finding, KernelError, Kind, Lines, WarningKind
from ascend_sim.diagnostics.phrases import CALLED_FROM, KILLED, LOOP_MUST_END, NO_COMPILE
from ascend_sim.frontend.protocol import Sharers
from ascend_sim.i18n import N_, Message, tr
from ascend_sim.machine.context import who_is_running
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.scalars import converted
from ascend_sim.machine.wrapping import WrappedInt
from ascend_sim.runtime import budget, wraps
from ascend_sim.runtime.device import Device
from ascend_sim.trace.regions import Span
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
    site: Callable[[], Site]

    def scalar_op(self, op: str) -> None:
        raise NotImplementedError

    def refuse_block_call(self) -> NoReturn:
        """It has made a call that only a block's own code can make."""
        raise NotImplementedError

    def charge(self, steps: int) -> None:
        self.budget.spent += steps
        if self.budget.spent > self.budget.limit:
            self.out_of_steps()

    def note_uncharged(self, value: float, as_index: bool = False) -> None:
        front_end, lines = self.device.front_end, self.device.run.uncharged
        if not (as_index and front_end.is_loop_bound()):
            if (site := front_end.site()) not in lines:
                lines.append(site)
            self.charge(budget.OPERATION)
        elif type(value) is WrappedInt:
            self.takes_wrapped_count(value, N_("the bound of a loop"), bounds_loop=True)

    def compares_wrapped(self, a: Any, b: Any, compare: Callable[[Any, Any], bool]) -> None:
        """Only a block's own code keeps track of it."""

    def takes_wrapped_count(
        self, count: WrappedInt, name: str | Message, bounds_loop: bool = False
    ) -> None:
        """The running call takes it as its operand `name`."""
        cure = wraps.cure_for(count, repeats=name in ("repeat_time", "repeat_times"))
        suspect = wraps.Suspect(count, cure)
        self.device.findings.wraps.counted(suspect, self.block_index, self.site(), bounds_loop)
        problem = N_("{name} is {used:,}, where {meant:,} was computed.", name=name)
        self._warn_of_wrap(suspect, problem, used=int(count), meant=count.true)

    def takes_wrapped_address(self, at: WrappedInt, within: Span, dtype: DataType) -> None:
        """The running line makes an address of it. One outside its tensor is a fault when used."""
        wrap, watch, low = at.wrap, self.device.findings.wraps, within.start
        if wrap.site in watch.on_purpose:
            return
        # To wrap is one way to bring a hash or a ring's position into a table that has room.
        reduces = wrap.cut or (within.stop - low) // dtype.size >> wrap.dtype.bits
        if reduces and not low <= at.true < within.stop:
            watch.on_purpose.add(wrap.site)
            watch.withdraw(wrap)
        elif low <= at < within.stop and wrap.site not in watch.warnings:
            self._warn_of_wrap(
                wraps.Suspect(at, wraps.cure_for(at)),
                N_("an offset reaches element {used:,} of {region}, where {meant:,} was computed."),
                used=(at - low) // dtype.size,
                meant=(at.true - int(low)) // dtype.size,
                region=within.region,
            )

    def _warn_of_wrap(self, suspect: wraps.Suspect, problem: Message, **facts: object) -> None:
        wrap, findings = suspect.value.wrap, self.device.findings
        if self.sanitize and wrap.site not in findings.wraps.warnings:
            words = problem + wraps.story_of(wrap), wraps.WRAPS_SILENTLY, suspect.cure
            also = [(wraps.WRAPS_HERE, wrap.site)]
            warning = self._finding(WarningKind.WRAPPED, words, also, facts)
            findings.wraps.warnings[wrap.site] = warning
            findings.add(warning)

    def convert(self, number: float, dtype: DataType, op: str, stored: bool) -> Any:
        """As C does. A store may drop a fraction, but a call that computes with it may not."""
        if not isinstance(number, float) or dtype.is_float or number.is_integer():
            return converted(number, dtype)
        whole = converted(number, dtype)
        facts = {"op": op, "given": number, "dtype": dtype, "whole": whole}
        if stored:
            self.warn(
                WarningKind.LOST_FRACTION,
                N_("{given} is stored in an element of type {dtype}, and becomes {whole}."),
                N_("C drops the fraction, with no error."),
                N_(
                    "use a float array, or divide with // rather than /. If you mean to drop the "
                    "fraction, say so with asc.number(value, asc.{dtype})."
                ),
                **facts,
            )
        else:
            self.report_fault(
                Kind.OPERAND,
                N_("{op} works on {dtype}, but gets {given}, which is not a whole number."),
                N_("it does not compile, or it drops the fraction and uses {whole}."),
                N_(
                    "give it a whole number, or convert the data to float32 first. To halve "
                    "integers, shift them right by 1."
                ),
                **facts,
            )
        return whole

    def review(
        self,
        function: Callable[..., object],
        args: Iterable[object] = (),
        kwargs: Mapping[str, object] | None = None,
        sharers: Sharers | None = None,
        site: Site | None = None,
    ) -> None:
        """Before it starts a function, look for the slips that Python would run in silence."""
        findings = self.device.findings
        for finding in self.device.front_end.review(function, args, kwargs or {}, sharers, site):
            if finding.kind is Kind.OPERAND:  # it would not compile
                findings.end_launch(self.signed(finding))
            if self.sanitize:
                findings.add(self.signed(finding))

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

    def warn(
        self,
        kind: WarningKind,
        problem: Message,
        on_chip: Message,
        cure: Message,
        also: Lines = (),
        /,
        **facts: object,
    ) -> None:
        """Something legal on the running line that is probably not meant.

        A line is warned once for each kind. It costs no steps, or it could end a launch.
        """
        line = kind, self.device.front_end.site()
        if self.sanitize and line not in self.device.findings.warned:
            self.device.findings.warned.add(line)
            self.device.findings.add(self._finding(kind, (problem, on_chip, cure), also, facts))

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
        if kind is Kind.OPERAND:
            cure = self.device.front_end.cure_for_operands() or cure
        self.budget.spent += budget.FAULT  # a loop may catch the error, and try again for ever
        self.device.findings.end_launch(self._finding(kind, (problem, on_chip, cure), also, facts))

    def reject(self, problem: Message, cure: Message, /, **facts: object) -> NoReturn:
        """An operand that the compiler would not accept."""
        self.fail(Kind.OPERAND, problem, NO_COMPILE, cure, **facts)

    def fail_arithmetic(self, problem: Message, on_chip: Message, cure: Message) -> NoReturn:
        self.fail(Kind.OPERAND, problem, on_chip, cure)

    def signed(self, finding: Finding) -> Finding:
        """A finding that was made elsewhere, as this actor's own."""
        finding.block = self.block_index
        return finding

    def _finding(
        self, kind: Kind | WarningKind, words: Words, also: Lines, facts: dict[str, object]
    ) -> Finding:
        return self.signed(Finding(kind, 0, *words, [*self._running_lines(), *also], **facts))

    def _running_lines(self) -> list[tuple[Message, Site]]:
        stack = list(dict.fromkeys(self.device.front_end.stack()))[:_CALLERS_SHOWN]
        return [(CALLED_FROM if depth else Message(), site) for depth, site in enumerate(stack)]

    def out_of_steps(self) -> NoReturn:
        device = self.device
        problem = N_(
            "the launch is still running after {max_steps:,} steps of simulation. Is there a loop "
            "that never ends?",
            max_steps=device.settings.max_steps,
        )
        finding = self._finding(Kind.STEP_LIMIT, (problem, KILLED, LOOP_MUST_END), (), {})
        if (counter := next(wraps.counters_in(device.front_end.loop_state()), None)) is not None:
            finding = wraps.Suspect(counter, wraps.cure_for(counter)).blamed_for(finding)
        try:
            device.findings.end_launch(device.deadlocks.when_out_of_steps() or finding)
        except KernelError as error:
            device.watch.insist(error)
            raise


def current_actor() -> Actor:
    """The running block or thread. Asking costs steps, so no loop round a call runs for ever."""
    actor = who_is_running()
    if not isinstance(actor, Actor):
        raise RuntimeError(
            tr(
                "this call works only inside a running kernel: put it in a function marked "
                "@asc.jit, and launch that with a number of blocks, as in kernel[1](x, y)"
            )
        )
    actor.charge(budget.CALL)
    return actor
