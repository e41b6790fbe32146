"""An interleaving as a list of steps, each with what every memory and cache held after it."""

from dataclasses import dataclass, field
from typing import Any

from ascend_sim.diagnostics.findings import Finding, Kind
from ascend_sim.explorer.snapshots import Newer, Snapshot
from ascend_sim.i18n import N_, PYTHON, Message, Nn_, Spelling, fold, tr
from ascend_sim.runtime.run import Run
from ascend_sim.trace.accesses import READ_MODIFY_WRITES, AccessKind
from ascend_sim.trace.sites import Site

HOST = "host"
_STEPS_LISTED = 40
_STALE = N_("{access}, STALE ({holder} has {value})")
_VOLATILE = (AccessKind.VOLATILE_LOAD, AccessKind.VOLATILE_STORE)


@dataclass(frozen=True, repr=False)
class Step:
    """One access. `actor` is "t1" for a thread, "b1" for a block's own code, or "b1.t0".

    On the AI CPU it is "s1" for a shard, and "main" for the kernel's own code.
    If it is a stale read, `newer` is the value that it missed.
    """

    actor: str
    op: str
    site: Site | None = None
    array: str | None = None
    index: int | None = None
    found: Any = None
    stored: Any = None
    memory: Snapshot = field(default_factory=dict)
    spelling: Spelling = PYTHON
    newer: Newer | None = None

    @property
    def text(self) -> str:
        if self.newer is None:
            return self._access
        facts = {"holder": self.newer.holder, "value": _short(self.newer.value)}
        return _STALE.text({"access": self._access, **facts})

    @property
    def _access(self) -> str:
        op = self.spelling.call(self.op)
        if self.index is None:
            return tr("{op} of {array}", op=op, array=self.array) if self.array else str(op)
        facts = {"found": _short(self.found), "stored": _short(self.stored)}
        return self._wording().text({"op": op, "element": f"{self.array}[{self.index}]", **facts})

    def _wording(self) -> Message:
        stores = self.stored is not None
        if self.op in READ_MODIFY_WRITES or self.op is AccessKind.ATOMIC_STORE:
            if stores:
                return N_("{op} {element}: finds {found}, stores {stored}")
            return N_("{op} {element}: finds {found}, stores nothing")
        if self.op in _VOLATILE:
            if stores:
                return N_("writes {element} = {stored} (volatile)")
            return N_("reads {element} (volatile): {found}")
        return N_("writes {element} = {stored}") if stores else N_("reads {element}: {found}")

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
            return tr("The invariant is broken: {reason}", reason=self.broken)
        if self.findings:
            return self.findings[-1].headline
        return tr("The invariant holds.")

    def __repr__(self) -> str:
        steps = [step for step in self.steps if step.actor != HOST]
        numbered = list(enumerate(steps, 1))
        listed, rest = numbered[:_STEPS_LISTED], numbered[_STEPS_LISTED:]
        late = [(number, step) for number, step in rest if step.newer][:1]
        width = max((len(step.actor) for _, step in listed + late), default=0)
        lines = [f"{n:>4}  {step.actor:<{width}}  {step.text}" for n, step in listed + late]
        if rest:
            more = Nn_("and {count:,} more step", "and {count:,} more steps", len(rest))
            if late:
                more = N_("{more}, with this stale read among them:", more=more)
            lines.insert(_STEPS_LISTED, f"      {more}")
        if self.broken is None and self.findings:
            return "\n".join([*lines, fold(self.findings[-1].message)])
        # The steps show what a race does, but not all that a cache does: a copy has no value here.
        by_caches = [fold(f.message) for f in self.findings if f.kind is Kind.COHERENCE][:1]
        return "\n".join([*lines, fold(self.outcome), *by_caches])


def _short(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
