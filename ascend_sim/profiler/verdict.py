"""What limits a launch, and what to try. `docs/profiler.md` says when each name is given."""

from ascend_sim.display.labels import ShownLabel
from ascend_sim.i18n import PYTHON, Message, Np_, fold, joined, tr

SATURATED = 0.8  # a resource that is busy for this share of the time is the limit


class Bottleneck(ShownLabel):
    """A translation gives the value too, in brackets, as that is what code must test."""

    LAUNCH = Np_("bottleneck", "launch")
    ATOMICS = Np_("bottleneck", "atomics")
    SCALAR_TAIL = Np_("bottleneck", "scalar tail")
    SCALAR = Np_("bottleneck", "scalar")
    IMBALANCE = Np_("bottleneck", "imbalance")
    BARRIER = Np_("bottleneck", "barrier")
    MISALIGNMENT = Np_("bottleneck", "misalignment")
    MEMORY = Np_("bottleneck", "memory")
    DIVISION = Np_("bottleneck", "division")
    BANK_CONFLICTS = Np_("bottleneck", "bank conflicts")
    SHORT_CALLS = Np_("bottleneck", "short calls")
    VECTOR = Np_("bottleneck", "vector")
    IDLE_PIPES = Np_("bottleneck", "idle pipes")
    SMALL_COPIES = Np_("bottleneck", "small copies")
    COPIES = Np_("bottleneck", "copies")
    LATENCY = Np_("bottleneck", "latency")
    SCATTERED_ACCESS = Np_("bottleneck", "scattered access")
    UB_ATOMICS = Np_("bottleneck", "UB atomics")
    THREADS = Np_("bottleneck", "threads")


class Verdict:
    """`facts` are the fields of both messages, which are put into words when they are read."""

    def __init__(self, bottleneck: Bottleneck, reason: Message, advice: Message, **facts: object):
        self.bottleneck = bottleneck
        self._reason, self._advice, self._facts = reason, advice, facts
        self.spelling = PYTHON

    @property
    def reason(self) -> str:
        return self._reason.text(self._facts, self.spelling)

    @property
    def advice(self) -> str:
        return self._advice.text(self._facts, self.spelling)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Verdict) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.bottleneck)

    def __repr__(self) -> str:
        found = joined(tr("Bottleneck: {name}.", name=self.bottleneck.shown), self.reason)
        return fold(found + "\n" + tr("Try: {advice}", advice=self.advice))
