"""Which flags the compiler adds between S and another pipe of a block.

It knows the pipe of a tensor's `get_value` and `set_value`, and follows tensors from call to call.
It does not follow pointers.
"""

from bisect import bisect_right
from collections.abc import Sequence
from enum import Enum, auto
from operator import itemgetter

from ascend_sim.diagnostics.findings import Finding, WarningKind
from ascend_sim.i18n import N_, Message
from ascend_sim.sanitizer.races import Hazard, part_in_race
from ascend_sim.trace.pipes import PIPE_LABELS, S, V
from ascend_sim.trace.records import Instruction, ScalarOps, Signal, Wait
from ascend_sim.trace.regions import UB, Region, Role
from ascend_sim.trace.sites import Site
from ascend_sim.trace.threads import SimtCall


class Encounter(Enum):
    """How the two accesses of a hazard look to the compiler."""

    TENSORS = auto()
    # The manual is not clear about these three.
    VECTOR_FUNCTION = auto()
    ARRAY_AS_TENSOR = auto()
    STORE_TO_GM = auto()
    # These get no flag.
    POINTER = auto()
    SCALAR_ATOMIC = auto()
    THREADS_IN_GM = auto()
    NOT_SCALAR = auto()


_DOUBTS = {
    Encounter.VECTOR_FUNCTION: N_(
        "the compiler is documented to add this flag only for calls on tensors, and not for a "
        "vector function."
    ),
    Encounter.ARRAY_AS_TENSOR: N_(
        "an array from static_ub or dynamic_ub is a pointer, and the compiler is documented to "
        "add this flag only for tensors."
    ),
    Encounter.STORE_TO_GM: N_(
        "a GlobalTensor's get_value is among the calls for which the compiler adds this flag, but "
        "its set_value is not."
    ),
}
_REMARKS = {
    Encounter.TENSORS: N_("With auto_sync on, the compiler adds this flag."),
    Encounter.POINTER: N_("The compiler adds no flag for p[i], as it does not follow pointers."),
    Encounter.SCALAR_ATOMIC: N_("The compiler adds no flag for a scalar atomic."),
    Encounter.THREADS_IN_GM: N_("The compiler adds no flag for what threads do in GM."),
}


class AutoSync:
    """It serves one block."""

    def __init__(self, block: int, trace: Sequence[Instruction]) -> None:
        self.indexed: set[tuple[Site, Region]] = set()  # where the block's own code has p[i]
        self._block, self._trace = block, trace
        # From each of these serials on: the line that called the running SIMD function, if any.
        self._simd_calls: list[tuple[int, Site | None]] = [(0, None)]

    def now_running(self, simd_call: Site | None) -> None:
        self._simd_calls.append((len(self._trace), simd_call))

    def flags_for(self, hazards: list[Hazard]) -> list[tuple[Hazard, bool]]:
        """Those that get a flag, and whether that is in doubt.

        The sure ones come first, and then the latest, as waiting for one often covers the rest.
        """
        flags = [
            (hazard, encounter in _DOUBTS)
            for hazard in hazards
            if (encounter := self._encounter(hazard)) is Encounter.TENSORS or encounter in _DOUBTS
        ]
        return sorted(flags, key=lambda flag: (flag[1], -flag[0].earlier.serial))

    def source(self, hazard: Hazard) -> Instruction:
        """What the flag follows.

        The compiler sets it just before the later access. That matters where the pipe has since
        done more that the access needs: a cache flush, or a store to the rest of its cache line.
        """
        earlier, trace = hazard.earlier, self._trace
        if earlier.pipe == S or hazard.span.region.memory != UB:
            for serial in range(len(trace) - 1, earlier.serial, -1):
                record = trace[serial]
                same_pipe = record.block == self._block and record.pipe == earlier.pipe
                if same_pipe and not isinstance(record, Signal | Wait):
                    return record
        return earlier

    def remark(self, hazard: Hazard) -> Message:
        """What to say of the compiler in the cure of a race."""
        return _REMARKS.get(self._encounter(hazard), Message())

    def name_of(self, access: Instruction) -> str:
        """As the kernel's own code spells it."""
        if self._is_indexing(access):
            return "p[i]"
        return "vf_call" if access.pipe == V and self._simd_call(access) else access.op

    def lines_of(self, hazard: Hazard) -> tuple[Site, Site]:
        """The two between which the flag belongs."""
        return self._line_of(hazard.earlier), self._line_of(hazard.later)

    def warning(self, hazard: Hazard) -> Finding:
        earlier, later = hazard.earlier, hazard.later
        first, second = PIPE_LABELS[earlier.pipe], PIPE_LABELS[later.pipe]
        parts = (
            part_in_race(first, hazard.earlier_writes),
            part_in_race(second, hazard.later_writes),
        )
        return Finding(
            WarningKind.UNSYNCHRONISED,
            self._block,
            N_(
                "{later} on {second} must wait for {earlier} on {first}, as both use {region}, but "
                "there is no flag between them."
            ),
            _DOUBTS[self._encounter(hazard)]
            + N_("The simulator adds it. If the compiler does not, the two race."),
            N_(
                "put asc.set_flag(asc.HardEvent.{first}_{second}, id) after the {earlier}, and its "
                "asc.wait_flag before the {later}."
            ),
            zip(parts, self.lines_of(hazard), strict=True),
            (earlier, later),
            region=hazard.span.region,
            earlier=self.name_of(earlier),
            later=self.name_of(later),
            first=first,
            second=second,
        )

    def _encounter(self, hazard: Hazard) -> Encounter:
        earlier, later = hazard.earlier, hazard.later
        if earlier.block != later.block or (earlier.pipe == S) == (later.pipe == S):
            return Encounter.NOT_SCALAR
        scalar, other = (earlier, later) if earlier.pipe == S else (later, earlier)
        if not isinstance(scalar, ScalarOps):
            return Encounter.SCALAR_ATOMIC
        if hazard.span.region.memory != UB:
            if isinstance(other, SimtCall):
                return Encounter.THREADS_IN_GM
            if self._is_indexing(scalar):
                return Encounter.POINTER
            return Encounter.STORE_TO_GM if scalar.writes else Encounter.TENSORS
        if self._simd_call(scalar):  # on the chip, the vector pipe runs all of a SIMD function
            return Encounter.TENSORS if other.pipe == V else Encounter.VECTOR_FUNCTION
        if isinstance(other, SimtCall) or self._simd_call(other):
            return Encounter.VECTOR_FUNCTION
        if self._is_indexing(scalar):
            return Encounter.POINTER
        if _meet_in_an_array(hazard):
            return Encounter.ARRAY_AS_TENSOR
        return Encounter.TENSORS

    def _is_indexing(self, access: Instruction) -> bool:
        spans = access.reads + access.writes if isinstance(access, ScalarOps) else ()
        return any((access.site, span.region) in self.indexed for span in spans)

    def _simd_call(self, access: Instruction) -> Site | None:
        if access.block != self._block:
            return None
        serial = access.serial if access.serial >= 0 else len(self._trace)
        return self._simd_calls[bisect_right(self._simd_calls, serial, key=itemgetter(0)) - 1][1]

    def _line_of(self, access: Instruction) -> Site:
        if isinstance(access, SimtCall):  # it may be narrowed to a line of its function
            return self._trace[access.serial].site
        return self._simd_call(access) or access.site


def _meet_in_an_array(hazard: Hazard) -> bool:
    met = hazard.span
    return any(
        span.region.role in (Role.STATIC, Role.DYNAMIC)
        for span in (met, *hazard.earlier.reads, *hazard.earlier.writes)
        if span.start < met.stop and met.start < span.stop
    )
