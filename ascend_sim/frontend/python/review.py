"""The findings of one launch's code, before it runs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from types import CodeType
from typing import Any, NamedTuple

from ascend_sim.diagnostics.findings import Finding, Kind, WarningKind
from ascend_sim.frontend.protocol import Sharers
from ascend_sim.frontend.python import brackets, sharing
from ascend_sim.frontend.python.dataflow import Node, Op
from ascend_sim.frontend.python.frames import is_learners, learner_frames
from ascend_sim.frontend.python.scopes import Scope, Survey
from ascend_sim.frontend.python.sharing import Touch
from ascend_sim.i18n import N_, Message
from ascend_sim.trace.sites import Site

# What is wrong, what the chip would do, and the cure.
_SHARED = {
    Sharers.BLOCKS: (
        N_("the blocks share data through `{name}`, which is only a Python variable."),
        N_("cores share no variables. Each has its own, and never sees another's changes."),
        N_(
            "share data through an array in GM, with asc.atomic_add, or with a part for each block "
            "and asc.sync_all(). For a block's own data, make `{name}` inside the kernel."
        ),
    ),
    Sharers.THREADS: (
        N_("the threads share data through `{name}`, which is only a Python variable."),
        N_("threads share no variables. Each has its own, and nobody else sees its changes."),
        N_(
            "share data through an array from asc.static_ub, or one in GM, and add to an element "
            "with asc.simt.atomic_add. For a thread's own data, make `{name}` inside its function."
        ),
    ),
    Sharers.SHARDS: (
        N_("the shards all update the same part of `{name}`."),
        N_("the shards run at the same time, so some of the changes may be lost."),
        N_(
            "give each shard its own elements in an aicpu.vector, and combine them afterwards; or "
            "use aicpu.fetch_add."
        ),
    ),
}
_SEEMS_PRIVATE = N_("Each seems to read only what it has written, but all have the same object.")
_CANNOT_TELL = N_(
    "the shards all update `{name}` where the data says, and with this kind of index the simulator "
    "cannot check that they use different parts."
)


class WatchedList(NamedTuple):
    """Shards update it where the data says. That is a race only if two of them meet there."""

    items: Sized
    race: Finding


class Review:
    """It remembers, as one function may change what another reads."""

    def __init__(self, site_at: Callable[[CodeType, int], Site]) -> None:
        self._site_at = site_at
        self._scopes: list[Scope] = []
        self._changers: list[tuple[Sharers, Survey, list[Touch]]] = []
        self._calls: set[object] = set()
        self.watched: dict[Site, WatchedList] = {}  # by the line that updates it

    def of_call(
        self,
        function: Callable[..., object],
        args: Iterable[Any],
        kwargs: Mapping[str, Any],
        sharers: Sharers | None,
        site: Site | None,
    ) -> Iterator[Finding]:
        if (call := (getattr(function, "__code__", None), site, sharers)) in self._calls:
            return
        self._calls.add(call)
        survey = Survey(function, args, kwargs)
        for slip in brackets.uncalled(survey):
            yield self._forgotten_brackets(*slip)
        self._scopes += survey.scopes
        changes = sharing.changes_in(survey.scopes) if sharers else []
        if sharers is Sharers.SHARDS:  # they do share memory, so only a lost update is wrong
            changes = [c for c in changes if c.has_fixed_key or c.has_loaded_key]
            changes = [c for c in changes if c.node.op is not Op.SET_CELL and c.accumulates]
        callers = []
        if sharers and changes:
            self._changers.append((sharers, survey, changes))
            if sharers is not Sharers.BLOCKS:
                callers = [Scope.of(frame) for frame in learner_frames() if is_learners(frame)]
        for changer in self._changers:
            yield from self._shared(*changer, self._scopes + callers)

    def _shared(
        self, who: Sharers, survey: Survey, changes: list[Touch], readers: list[Scope]
    ) -> list[Finding]:
        """One for each variable: a fault if there is any, and otherwise a warning."""
        worst: dict[str, Finding] = {}
        own_code = {scope.graph for scope in survey.scopes}
        for change, read in sharing.uses_of(changes, readers):
            if change.name in worst and worst[change.name].kind is Kind.RACE:
                continue
            harmless = (
                who is Sharers.BLOCKS or (who is Sharers.THREADS and read.scope.graph in own_code)
            ) and sharing.seems_private(change, read, changes, survey.scopes)
            if not (harmless and change.name in worst):
                problem, on_chip, cure = _SHARED[who]
                watched = change.indexed_list if who is Sharers.SHARDS else None
                if who is Sharers.SHARDS and watched is None and change.has_loaded_key:
                    problem = _CANNOT_TELL
                finding = Finding(
                    WarningKind.SHARED_VARIABLE if harmless else Kind.RACE,
                    0,
                    problem + (_SEEMS_PRIVATE if harmless else Message()),
                    on_chip,
                    cure,
                    [
                        (N_("changes it"), self._site(change.scope, change.node)),
                        (N_("uses it"), self._site(read.scope, read.node)),
                    ],
                    name=change.name,
                )
                if watched is None:
                    worst[change.name] = finding
                else:
                    site = self._site(change.scope, change.node)
                    self.watched[site] = WatchedList(watched, finding)
        return list(worst.values())

    def _forgotten_brackets(self, scope: Scope, node: Node, user: Node, value: object) -> Finding:
        named, used = self._site(scope, node), self._site(scope, user)
        lines = [used] if node.op is Op.PARAMETER else dict.fromkeys([named, used])
        return Finding(
            Kind.OPERAND,
            0,
            N_(
                "`{name}` is a function or a class, but with no round brackets it is not called.",
                name=str(node),
            ),
            N_("it does not compile, or it uses the function's address and never makes the call."),
            brackets.cure_for(node, value),
            [(Message(), site) for site in lines],
        )

    def _site(self, scope: Scope, node: Node) -> Site:
        return self._site_at(scope.graph.code, node.line)
