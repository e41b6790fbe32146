"""Sentences, and names of things, that many findings share."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import reduce

from ascend_sim.i18n import N_, Message, Nn_, Np_, as_ranges
from ascend_sim.machine.dtypes import DataType, element_type
from ascend_sim.trace.regions import Region

NO_COMPILE = N_("it does not compile.")
NO_CURE = Message()  # better than a guess that may mislead
ONLY_DEBUG = N_("only a debug build checks. A release build faults or gives wrong results.")
FIELD_IS_UNSIGNED = N_("the field is unsigned, so a negative number would become a huge one.")
SKIP_THE_CALL = N_("skip the call when there is nothing left to do.")
HANGS = N_("the kernel hangs until it times out.")
UNCHARGED = N_("Scalar arithmetic in C++ is uncharged: it takes no modelled time.")
KILLED = N_("a kernel that never ends is killed by a time-out, with no hint of where it was.")
LOOP_MUST_END = N_(
    "check that each loop's condition can become false. If the work really is this large, launch "
    "it inside `with asc.simulate(max_steps=None):`."
)
READS_JUNK = N_("there is no error. The result depends on whatever the memory held before.")
ONLY_SIMULATOR_LACKS_IT = N_("it may be right there; only the simulator lacks it.")
HOST_MEMORY_FAULTS = N_(
    "a kernel cannot reach the host's memory, and stops with an AI Core exception."
)
CALLED_FROM = N_("called from")
SPINS_HERE = N_("spins here")
WAITS_HERE = N_("waits here")


@dataclass(frozen=True)
class _Ranges:
    numbers: tuple[int, ...]

    def __str__(self) -> str:
        return as_ranges(self.numbers)


def list_of(items: Iterable[object]) -> object:
    """As `listed`, for a field of a finding: it is worded, and spelled, when that is read."""
    return reduce(
        lambda a, b: Np_("the items of a list", "{first}, {next}", first=a, next=b), items
    )


def type_list(names: Iterable[str]) -> object:
    return list_of(map(element_type, sorted(names)))


def block_list(numbers: Collection[int]) -> Message:
    return Nn_("block {numbers}", "blocks {numbers}", len(numbers), numbers=_Ranges(tuple(numbers)))


def thread_list(numbers: Collection[int]) -> Message:
    return Nn_(
        "thread {numbers}", "threads {numbers}", len(numbers), numbers=_Ranges(tuple(numbers))
    )


def element_range(first: int, last: int) -> Message:
    if first == last:  # not `Nn_`, as Chinese would have one form for both
        return N_("element {first}", first=first)
    return N_("elements {first} to {last}", first=first, last=last)


def elements_of(region: Region, first: int, count: int = 1) -> Message:
    elements = element_range(first, first + count - 1)
    return N_("{elements} of {region}", elements=elements, region=region)


def element_count(count: int, dtype: DataType) -> Message:
    return Nn_("{count:,} {dtype} element", "{count:,} {dtype} elements", count, dtype=dtype)
