"""Drills on masks: making one, choosing by one, combining two, and packing by one."""

import numpy as np

from ascend_sim.course.checks.drill_frame import InUb, Launch
from ascend_sim.course.checks.drills import RETURNED, Drill
from ascend_sim.course.checks.exercise import Array, Cause, Level, exercise, hints
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials
from ascend_sim.i18n import N_, Message

_MASK = InUb(np.bool_, 32)


def _bits(text: str) -> Array:
    return np.array([bit == "1" for bit in text])


def _why_wrong_marks(launch: Launch) -> Message | None:
    given, limit = launch.trial.arrays, launch.numbers["limit"]
    if launch.fault in (Cause.ALIGNMENT, Cause.BOUNDS):
        return N_("the count is in elements, and must be one whole repeat: 32 for int64.")
    if launch.holds("large", given["keys"] > limit):
        return N_("a key that equals the limit must get a 1 too. That is GE, not GT.")
    if launch.holds("large", given["keys"] <= limit) or launch.holds(
        "large", given["keys"] < limit
    ):
        return N_("the comparison is reversed. The tensor stands on its left, as in keys >= limit.")
    if launch.holds("changed", given["keys"] == given["previous"]):
        return N_("a bit of `changed` is 1 where the two keys differ. That is NE.")
    return None


@exercise("07.5", "Make a mask", level=Level.DRILL, minutes=3)
@hints(
    "One mask compares a tensor with a number. The other compares two tensors.",
    "The count is not n. A comparison takes whole repeats, and a repeat has 32 int64 lanes.",
    "asc.compare_scalar(large, keys, limit, asc.CMPMODE.GE, 32), and asc.compare with "
    "asc.CMPMODE.NE for `changed`.",
)
@Drill(
    {"keys": InUb(np.int64, 32), "previous": InUb(np.int64, 32), "large": _MASK, "changed": _MASK},
    ("compare", "compare_scalar"),
    explain=_why_wrong_marks,
)
def _mark_keys(rng: np.random.Generator) -> Trials:
    cases = [([7, 2, 5, 9], [7, 3, 1, 9], 5)]
    for n, limit in ((8, 0), (19, -1), (32, 2)):
        keys = rng.permutation(np.arange(n) % 7 - 3)
        cases.append((keys.tolist(), (keys + rng.integers(-1, 2, n)).tolist(), limit))
    for *lists, limit in cases:
        keys, previous = np.array(lists, np.int64)
        masks = {"large": keys >= limit, "changed": keys != previous}
        arguments = {"keys": keys, "previous": previous, "limit": limit, "n": len(keys)}
        yield Trial({"large": OUTPUT, "changed": OUTPUT, **arguments}, masks)


def _why_wrong_prices(launch: Launch) -> Message | None:
    on_sale, in_stock, sale, normal = launch.trial.arrays.values()
    if launch.fault:
        return None
    if launch.holds("dst", np.where(in_stock, np.where(on_sale, normal, sale), -1)):
        return N_("`sale` and `normal` are swapped. A bit of 1 takes the first of the two sources.")
    if launch.read("on_sale") and not launch.read("in_stock"):
        return N_("nothing reads `in_stock`. A second select must put -1 where its bit is 0.")
    if launch.holds("dst", np.where(on_sale, sale, normal)):
        return N_("the choice of price has overwritten the -1. Make that choice first.")
    if any(launch.holds("dst", np.where(in_stock, prices, -1)) for prices in (sale, normal)):
        return N_("the second select must start from the result of the first, which is in `dst`.")
    return None


@exercise("07.6", "Choose by a mask", level=Level.DRILL, minutes=3)
@hints(
    "Make two choices, one after the other: first the price, then the price or -1.",
    "A bit of 1 takes the first source. The second select can read `dst` and write `dst`.",
    "select(dst, on_sale, sale, normal, ...) in the mode for two tensors. Then "
    "select(dst, in_stock, dst, -1, ...) in the mode for a tensor and a number.",
)
@Drill(
    {
        **dict.fromkeys(("on_sale", "in_stock"), InUb(np.bool_, 16)),
        **dict.fromkeys(("sale", "normal", "dst"), InUb(np.int32, 16)),
    },
    ("select",),
    explain=_why_wrong_prices,
)
def _pick_prices(rng: np.random.Generator) -> Trials:
    on_sale, in_stock = _bits("1010"), _bits("1100")
    for n in (4, 9, 16):
        if n > on_sale.size:
            kinds = rng.permutation(n)
            on_sale, in_stock = kinds % 2 == 0, kinds % 4 < 2
        sale, normal = (np.arange(first, first + n, dtype=np.int32) for first in (10, 50))
        given = {"on_sale": on_sale, "in_stock": in_stock, "sale": sale, "normal": normal}
        expected = np.where(in_stock, np.where(on_sale, sale, normal), np.int32(-1))
        yield Trial({"dst": OUTPUT, **given, "n": n}, {"dst": expected})


def _why_wrong_combination(launch: Launch) -> Message | None:
    new, popular, allowed = launch.trial.arrays.values()
    if launch.fault == Cause.BOUNDS or len(launch.written("keep")) < new.size:
        return N_("these calls count bytes, and a byte holds 8 lanes. So the count is n // 8.")
    if launch.holds("keep", new | popular & allowed):
        return N_("`allowed` must apply to both of the others. So do the OR first.")
    if launch.holds("keep", (new ^ popular) & allowed):
        return N_("XOR gives 0 where both bits are 1. Use bitwise_or.")
    if any(launch.holds("keep", one & allowed) for one in (new, popular)):
        return N_("the second call must start from the result of the first, which is in `keep`.")
    return None


@exercise("07.7", "Combine masks", level=Level.DRILL, minutes=2)
@hints(
    "A mask is a tensor of uint8, so the bitwise calls work on 8 lanes in each element.",
    "Put the OR in `keep`, and then AND `keep` with `allowed`. The count is n // 8.",
    "asc.bitwise_or(keep, new, popular, n // 8); asc.bitwise_and(keep, keep, allowed, n // 8)",
)
@Drill(
    dict.fromkeys(("new", "popular", "allowed", "keep"), _MASK),
    ("bitwise_and", "bitwise_or"),
    explain=_why_wrong_combination,
)
def _combine_masks(rng: np.random.Generator) -> Trials:
    for n in (8, 16, 32):
        kinds = np.array([4, 5, 6, 3, 0, 1, 2, 7]) if n == 8 else rng.permutation(n)
        new, popular, allowed = (kinds & bit > 0 for bit in (1, 2, 4))
        arguments = {"keep": OUTPUT, "new": new, "popular": popular, "allowed": allowed, "n": n}
        yield Trial(arguments, {"keep": (new | popular) & allowed})


def _why_wrong_packing(launch: Launch) -> Message | None:
    n, looked_at = launch.numbers["n"], len(launch.read("src"))
    if launch.written("src"):
        return N_("the destination is the first argument.")
    if launch.fault == Cause.BOUNDS or looked_at not in (0, n):
        return N_("the call must look at exactly n elements: pass True, and then n.")
    if looked_at and launch.returned is None and not launch.fault:
        return N_("gather_mask returns the count. Pass it on with `return`.")
    return None


@exercise("09.6", "Pack by a mask", level=Level.DRILL, minutes=3)
@hints(
    "One call does all of it, and returns the count.",
    "The data is int32, so the pattern must be a tensor of uint32: use reinterpret_cast.",
    "return asc.gather_mask(dst, src, mask.reinterpret_cast(asc.uint32), True, n, "
    "asc.GatherMaskParams())",
)
@Drill(
    {"mask": _MASK, "src": InUb(np.int32, 24), "dst": InUb(np.int32, 24)},
    ("gather_mask",),
    explain=_why_wrong_packing,
)
def _pack_chosen(rng: np.random.Generator) -> Trials:
    src = np.arange(10, 34, dtype=np.int32)
    for chosen in (_bits("010011"), _bits("00000"), rng.random(13) < 0.5, rng.random(24) < 0.7):
        n = chosen.size
        mask, kept = np.concatenate([chosen, np.ones(32 - n, bool)]), src[:n][chosen]
        arguments = {"dst": OUTPUT, "src": src, "mask": mask, "n": n}
        yield Trial(arguments, {"dst": kept, RETURNED: np.array(kept.size)})
        src = rng.permutation(src)
