"""Drills on gather and scatter, whose offsets count bytes."""

import numpy as np

from ascend_sim.course.checks.drill_frame import InUb, Launch
from ascend_sim.course.checks.drills import Drill
from ascend_sim.course.checks.exercise import Array, Level, exercise, hints
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials
from ascend_sim.i18n import N_, Message

_WORDS = InUb(np.int32, 16)


def _wrong_unit(launch: Launch, places: Array, size: int) -> Message | None:
    """Do the offsets name the right elements, but for another size of element?"""
    for used in {1, 2, 4, 8} - {size}:
        if launch.holds("offsets", places * used):
            advice = N_("offsets count bytes. An element here has {size} B, but yours use {used}.")
            return advice.given(size=size, used=used)
    return None


def _why_wrong_steps(launch: Launch) -> Message | None:
    lanes, step = np.arange(launch.numbers["n"]), launch.numbers["step"]
    if launch.written("src"):
        return N_("the destination is the first argument of gather.")
    if launch.holds("offsets", (lanes + 1) * step * 4):
        return N_("the lanes are numbered from 0, so create_vec_index must start at 0.")
    if step > 1 and launch.holds("offsets", lanes * 4):
        return N_("the offsets leave out `step`. Lane i reads byte i * step * 4.")
    return _wrong_unit(launch, lanes * step, 4)


def _numbers_its_lanes(launch: Launch) -> Message | None:
    if launch.called("create_vec_index"):
        return None
    return N_("It never calls {call}, which this drill is about.", call="create_vec_index")


@exercise("07.8", "Gather with a step", level=Level.DRILL, minutes=3)
@hints(
    "Lane i needs element i * step. At which byte does that element start?",
    "Write 0, 1, 2 and so on into `offsets`, and multiply them by step * 4 with asc.muls.",
    "asc.create_vec_index(offsets, 0, n); asc.muls(offsets, offsets, step * 4, n); "
    "asc.gather(dst, src, offsets.reinterpret_cast(asc.uint32), 0, n)",
)
@Drill(
    {"offsets": _WORDS, "src": InUb(np.int32, 24), "dst": _WORDS},
    ("gather",),
    rule=_numbers_its_lanes,
    explain=_why_wrong_steps,
)
def _take_every(rng: np.random.Generator) -> Trials:
    src = np.arange(10, 34, dtype=np.int32)
    for step, n in ((3, 4), (5, 5), (4, 6), (1, 7), (2, 12)):
        arguments = {"dst": OUTPUT, "src": src, "offsets": OUTPUT, "step": step, "n": n}
        yield Trial(arguments, {"dst": src[::step][:n]}, workspaces=("offsets",))
        src = rng.permutation(src)


def _why_wrong_partner(launch: Launch) -> Message | None:
    own, flip = launch.trial.arrays["own"], launch.numbers["flip"]
    if launch.written("mine"):
        return N_("the destination is the first argument of gather, and cannot be its source.")
    if any(launch.holds("offsets", (own ^ flip) * factor) for factor in (1, 4)):
        return N_("`own` is already in bytes, so XOR it with flip * 4, and multiply no more.")
    if any(launch.holds("offsets", wrong) for wrong in (own + 4 * flip, own | 4 * flip)):
        return N_("the upper lane of a pair must read from below. Only XOR works both ways.")
    return None


@exercise("07.9", "Gather from the partner", level=Level.DRILL, minutes=3)
@hints(
    "The offsets are `own` XOR (flip * 4).",
    "bitwise_xor takes two tensors. So first fill `offsets` with the number, using asc.duplicate.",
    "asc.duplicate(offsets, flip * 4, n); asc.bitwise_xor(offsets, offsets, own, n); "
    "asc.gather(theirs, mine, offsets.reinterpret_cast(asc.uint32), 0, n)",
)
@Drill(
    dict.fromkeys(("own", "offsets", "mine", "theirs"), _WORDS),
    ("gather",),
    explain=_why_wrong_partner,
)
def _fetch_partner(rng: np.random.Generator) -> Trials:
    values = np.arange(10, 26, dtype=np.int32)
    for flip, n in ((2, 4), (1, 8), (7, 8), (4, 16), (15, 16)):
        lanes, mine = np.arange(n, dtype=np.int32), values[:n]
        tensors = {"theirs": OUTPUT, "mine": mine, "own": lanes * 4, "offsets": OUTPUT}
        expected = {"theirs": mine[lanes ^ flip]}
        yield Trial({**tensors, "flip": flip, "n": n}, expected, workspaces=("offsets",))
        values = rng.permutation(values)


def _why_wrong_places(launch: Launch) -> Message | None:
    if launch.called("gather"):
        return N_("gather reads from the places. To write to them, use scatter.")
    if launch.written("src"):
        return N_("the destination is the first argument of scatter.")
    if launch.written("places"):
        return N_("put the byte offsets in `offsets`, and leave `places` unchanged.")
    if launch.called("scatter") and not launch.written("offsets"):
        return N_("`places` counts elements, but scatter needs bytes. Multiply by 8 first.")
    return _wrong_unit(launch, launch.trial.arrays["places"], 8)


@exercise("09.7", "Scatter to places", level=Level.DRILL, minutes=2)
@hints(
    "As in gather, the offsets count bytes. Here they say where each lane writes.",
    "The offsets point into `dst`, whose elements have 8 bytes each.",
    "asc.muls(offsets, places, 8, n); "
    "asc.scatter(dst, src, offsets.reinterpret_cast(asc.uint32), 0, n)",
)
@Drill(
    {"places": _WORDS, "offsets": _WORDS, "src": InUb(np.int64, 16), "dst": InUb(np.int64, 16)},
    ("scatter",),
    explain=_why_wrong_places,
)
def _send_to_places(rng: np.random.Generator) -> Trials:
    for chosen in ([4, 0, 6], [15], rng.permutation(16)[:9], rng.permutation(16)):
        places, dst = np.array(chosen, np.int32), np.zeros(16, np.int64)
        src, expected = np.arange(10, 10 + places.size, dtype=np.int64), dst.copy()
        expected[places] = src
        arguments = {"dst": dst, "src": src, "places": places, "offsets": OUTPUT, "n": src.size}
        yield Trial(arguments, {"dst": expected}, workspaces=("offsets",))
