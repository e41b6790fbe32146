"""What the simulator says about a faulty kernel."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ascend_sim.i18n import N_, PYTHON, Label, Message, Nn_, fold, tr
from ascend_sim.trace.records import Instruction
from ascend_sim.trace.regions import Region
from ascend_sim.trace.sites import Site

# Each line with its part in the fault, which may be empty.
Lines = Iterable[tuple[Message, Site]]

_WARNINGS_SHOWN = 3


class Kind(Label):
    """The rule that a kernel broke. `docs/errors.md` explains each."""

    ALIGNMENT = "alignment"
    BOUNDS = "bounds"
    COHERENCE = "coherence"
    CRASH = "crash"
    DEADLOCK = "deadlock"
    FLAG = "flag"
    OPERAND = "operand"
    QUEUE = "queue"
    RACE = "race"
    STEP_LIMIT = "step-limit"
    UB_OVERFLOW = "ub-overflow"
    UNINITIALISED = "uninitialised"
    UNSUPPORTED = "unsupported"


class WarningKind(Label):
    """What a kernel does that is legal, but probably not meant. `docs/errors.md` explains each."""

    DISCOURAGED = "discouraged"
    LOST_FRACTION = "lost-fraction"
    OVERWRITTEN = "overwritten"
    PROTOTYPE = "prototype"
    SAME_ARRAY = "same-array"
    SHARED_VARIABLE = "shared-variable"
    UNDOCUMENTED = "undocumented"
    UNSYNCHRONISED = "unsynchronised"
    UNWRITTEN = "unwritten"
    WRAPPED = "wrapped"


class Finding:
    """One fault or warning: what is wrong and where, what the chip would do, and the cure.

    It keeps `facts`, which are the named fields of its sentences, and is worded each time that it
    is read. So a fact must be a value that does not change. The cure may be `NO_CURE`.
    """

    def __init__(
        self,
        kind: Kind | WarningKind,
        block: int,
        problem: Message,
        on_chip: Message,
        cure: Message,
        lines: Lines,
        instructions: tuple[Instruction, ...] = (),
        /,
        **facts: object,
    ) -> None:
        self.kind, self.block, self.facts = kind, block, facts
        self._problem, self._on_chip, self._cure, self._lines = problem, on_chip, cure, tuple(lines)
        self.sites = frozenset(site for _, site in self._lines)
        self.instructions = instructions  # those at fault that reached the trace
        self.tentative = False  # it may be the symptom of a race with one who has yet to run
        self.actor = Message()  # in place of the block, on the AI CPU
        self.spelling = PYTHON

    @property
    def problem(self) -> str:
        return self._problem.text(self.facts, self.spelling)

    @property
    def on_chip(self) -> str:
        return self._on_chip.text(self.facts, self.spelling)

    @property
    def cure(self) -> str:
        return self._cure.text(self.facts, self.spelling)

    @property
    def lines(self) -> tuple[tuple[str, Site], ...]:
        return tuple((part.text(self.facts, self.spelling), site) for part, site in self._lines)

    @property
    def parts(self) -> list[Message]:
        """What each of its lines has to do with it."""
        return [part for part, _ in self._lines]

    @property
    def regions(self) -> set[Region]:
        """The buffers and arrays that the problem is about."""
        return {value for value in self.values() if isinstance(value, Region)}

    @property
    def who(self) -> str:
        return str(self.actor)

    @property
    def headline(self) -> str:
        who = self.actor or N_("block {block}", block=self.block)
        return tr("[{kind}] {who}: {problem}", kind=self.kind, who=who, problem=self.problem)

    @property
    def message(self) -> str:
        lines = [source_line(site, part) for part, site in self.lines]
        on_chip = tr("On the chip: {text}", text=self.on_chip)
        cure = [tr("Fix: {text}", text=self.cure)] if self._cure else []
        return "\n".join([self.headline, *lines, on_chip, *cure])

    def values(self) -> Iterator[object]:
        """Of the facts, and of the problem's own fields."""
        return self._problem.given(**self.facts).values()

    def with_cure(self, cure: Message) -> "Finding":
        other = copy.copy(self)
        other._cure = cure
        return other

    def without_lines_in(self, place: str) -> "Finding":
        other = copy.copy(self)
        other._lines = tuple(line for line in self._lines if line[1].place != place)
        return other

    def explained(self, story: Message, cure: Message, *lines: tuple[Message, Site]) -> "Finding":
        """The same fault, once its deeper cause is known."""
        other = self.with_cure(cure)
        other._problem, other._lines = self._problem + story, self._lines + lines
        return other

    def __repr__(self) -> str:
        return self.message


class KernelError(Exception):
    """A kernel broke a rule of the chip. `kind` names the rule; `run` is the trace so far."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding
        self.kind = finding.kind
        self.run: Any = None  # a `Run`, which is a layer above this one

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of the simulator's own frames."""
        warnings = worded_warnings(self.run.warnings if self.run else [])
        return fold("\n".join([f"KernelError {self}", *warnings])).splitlines()


def source_line(site: Site, part: str | Message = "") -> str:
    """Where a line is, its part in the fault, and its text. Indented, so that `fold` keeps it."""
    line = tr("{site} ({part})", site=site, part=part) if part else str(site)
    if code := site.text.rstrip(": "):
        line = tr("{site}:  {code}", site=line, code=code)
    return f"  {line}"


def worded_warnings(warnings: Sequence[Finding]) -> list[str]:
    """The first few, each as a paragraph."""
    shown = [N_("Warning {text}", text=warning.message) for warning in warnings[:_WARNINGS_SHOWN]]
    if more := len(warnings) - len(shown):
        shown.append(
            Nn_("run.warnings has {count} more warning.", "run.warnings has {count} more.", more)
        )
    return list(map(str, shown))
