"""What limits a launch, and what to try. `docs/profiler.md` says when each name is given."""

from ascend_sim.i18n import PYTHON, Label, Message, fold

SATURATED = 0.8  # a resource that is busy for this share of the time is the limit


class Bottleneck(Label):
    LAUNCH = "launch"
    ATOMICS = "atomics"
    SCALAR_TAIL = "scalar tail"
    SCALAR = "scalar"
    IMBALANCE = "imbalance"
    BARRIER = "barrier"
    MISALIGNMENT = "misalignment"
    MEMORY = "memory"
    DIVISION = "division"
    BANK_CONFLICTS = "bank conflicts"
    SHORT_CALLS = "short calls"
    VECTOR = "vector"
    IDLE_PIPES = "idle pipes"
    SMALL_COPIES = "small copies"
    COPIES = "copies"
    LATENCY = "latency"
    SCATTERED_ACCESS = "scattered access"
    UB_ATOMICS = "UB atomics"
    THREADS = "threads"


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
        return fold(f"Bottleneck: {self.bottleneck}. {self.reason}\nTry: {self.advice}")
