"""Drills on copies and counts: pieces of a tensor, tails, shares, and copies that add."""

import numpy as np

from ascend_sim.course.checks.drill_frame import IN_GM, InUb, Launch
from ascend_sim.course.checks.drills import Drill
from ascend_sim.course.checks.exercise import Cause, Level, exercise, hints
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials
from ascend_sim.i18n import N_, Message


def _why_wrong_piece(launch: Launch) -> Message | None:
    first, last, read = launch.numbers["first"], launch.numbers["last"], launch.read("ids")
    if launch.written("ids"):
        return N_("the copy goes the wrong way. The destination is the first argument.")
    if read and read[0] != first:
        return N_("the copy starts at ids[{start}]. Give it the slice ids[first:].", start=read[0])
    if launch.written("tile") and launch.written("tile")[0] != 0:
        return N_("the piece goes to the front of `tile`, so the slice belongs on `ids` alone.")
    if launch.fault in (Cause.ALIGNMENT, Cause.BOUNDS) or len(read) not in (0, last - first):
        return N_(
            "the count must be last - first, which is {count} here. It counts elements, not bytes.",
            count=last - first,
        )
    return None


@exercise("03.5", "Copy a piece", level=Level.DRILL, minutes=2)
@hints(
    "A slice says where the copy starts. The count says how long it is.",
    "A tensor's slice has no end: write ids[first:]. The piece has last - first elements.",
    "asc.data_copy(tile, ids[first:], last - first)",
)
@Drill({"ids": IN_GM, "tile": InUb(np.int64, 16)}, ("data_copy",), explain=_why_wrong_piece)
def _copy_piece(rng: np.random.Generator) -> Trials:
    ids = np.arange(10, 30, dtype=np.int64)
    for first, last in ((3, 7), (0, 8), (9, 17), (4, 20)):
        tile = np.zeros(16, np.int64)
        expected = np.concatenate([ids[first:last], tile[last - first :]])
        yield Trial({"tile": tile, "ids": ids, "first": first, "last": last}, {"tile": expected})
        ids = rng.permutation(ids)


def _why_wrong_part(launch: Launch) -> Message | None:
    first, last = launch.numbers["first"], launch.numbers["last"]
    if launch.written("src"):
        return N_("the destination is the first argument of a vector call.")
    for name, reached in (("src", launch.read("src")), ("dst", launch.written("dst"))):
        if reached and reached[0] != first:
            advice = N_("the call starts at {name}[{start}]. Each tensor needs its own slice.")
            return advice.given(name=name, start=reached[0])
    if launch.written("dst") and len(launch.written("dst")) != last - first:
        return N_("the count is a number of elements: last - first, or {n} here.", n=last - first)
    return None


@exercise("03.6", "Work on a part", level=Level.DRILL, minutes=2)
@hints(
    "A vector call starts at the first element of each tensor that you give it.",
    "Slice both tensors from `first` on. The count is the length of the part.",
    "asc.adds(dst[first:], src[first:], amount, last - first)",
)
@Drill({"src": InUb(np.int32, 24), "dst": InUb(np.int32, 24)}, explain=_why_wrong_part)
def _add_to_part(rng: np.random.Generator) -> Trials:
    src = np.arange(10, 34, dtype=np.int32)
    for first, last, amount in ((8, 11, 50), (0, 5, -7), (16, 24, 3), (8, 21, 20)):
        dst, expected = np.zeros_like(src), np.zeros_like(src)
        expected[first:last] = src[first:last] + amount
        numbers = {"first": first, "last": last, "amount": amount}
        yield Trial({"dst": dst, "src": src, **numbers}, {"dst": expected})
        src = rng.permutation(src)


def _why_wrong_tail(launch: Launch) -> Message | None:
    first, n, read = launch.numbers["first"], launch.numbers["n"], launch.read("ages")
    if launch.written("ages"):
        return N_("the copy goes the wrong way. The destination is the first argument.")
    if read and read[0] != first:
        return N_(
            "the copy starts at ages[{at}]. A slice counts elements: ages[first:].", at=read[0]
        )
    if launch.called("data_copy_pad") and (len(read) != n - first or launch.fault == Cause.BOUNDS):
        advice = N_("the length is in bytes. Here it is {count} elements of 2 B, so {size} B.")
        return advice.given(count=n - first, size=2 * (n - first))
    return None


@exercise("05.6", "Copy a tail", level=Level.DRILL, minutes=3)
@hints(
    "The tail has n - first elements. How many bytes is that?",
    "An int16 has 2 bytes. The slice counts elements, but DataCopyExtParams counts bytes.",
    "asc.data_copy_pad(tile, ages[first:], asc.DataCopyExtParams(1, (n - first) * 2, 0, 0, 0))",
)
@Drill({"ages": IN_GM, "tile": InUb(np.int16, 32)}, ("data_copy_pad",), explain=_why_wrong_tail)
def _load_tail(rng: np.random.Generator) -> Trials:
    ages = np.arange(20, 50, dtype=np.int16)
    for first, n in ((4, 10), (12, 13), (5, 21), (3, 30)):
        arguments = {"tile": OUTPUT, "ages": ages[:n], "first": first, "n": n}
        yield Trial(arguments, {"tile": ages[first:n]})
        ages = rng.permutation(ages)


def _why_wrong_padding(launch: Launch) -> Message | None:
    count, dst = launch.numbers["count"], launch["dst"].after
    if launch.fault == Cause.ALIGNMENT:
        return N_(
            "a call cannot start at dst[{n}]. Fill all of `dst`, then write over it.", n=count
        )
    if set(dst) == {launch.numbers["filler"]} and launch.read("src"):
        return N_("the filler has overwritten the values. Fill first, and bring the values second.")
    if len(launch.read("src")) > count:
        return N_("the call also reads the junk in `src`. Give it `count`, so that it stops there.")
    if len(launch.written("dst")) < len(dst):
        return N_("a count masks the other lanes, so they keep their junk. Fill all 16 first.")
    return None


@exercise("05.7", "Fill a short tile", level=Level.DRILL, minutes=3)
@hints(
    "The filler would start at dst[count], but a call must start on a 32 B block. So do not start "
    "there.",
    "Fill the whole of `dst`. Then write the values over its front: a count leaves the other "
    "lanes unchanged.",
    "asc.duplicate(dst, filler, 16), and then asc.adds(dst, src, 0, count).",
)
@Drill({"src": InUb(np.int32, 16), "dst": InUb(np.int32, 16)}, explain=_why_wrong_padding)
def _fill_tile(rng: np.random.Generator) -> Trials:
    values = np.arange(10, 26, dtype=np.int32)
    for count, filler in ((5, -1), (1, 99), (8, 0), (13, -1), (16, 7)):
        expected = np.concatenate([values[:count], np.full(16 - count, filler, np.int32)])
        arguments = {"dst": OUTPUT, "src": values[:count], "count": count, "filler": filler}
        yield Trial(arguments, {"dst": expected})
        values = rng.permutation(values)


def _why_wrong_share(launch: Launch) -> Message | None:
    n, written = launch.numbers["n"], launch.written("out")
    if launch.fault == Cause.RACE:
        return N_("the shares overlap. Block b starts at b * share, and has `share` at most.")
    if any(t.elements.region.name == "tile" and t.elements.starts[0] for t in launch.touches):
        return N_("every block's own tile starts at element 0. Only `out` needs a slice.")
    if written and written[-1] >= n:
        return N_("a share must stop at n. So the last one is shorter, and may even be empty.")
    if launch.fault == Cause.OPERAND and (launch.trial.blocks - 1) * launch.numbers["share"] > n:
        return N_("the last block starts after n, so it has nothing to copy.")
    if written and len(written) < n and not launch.fault:
        return N_("the shares leave a gap. Block b starts at b * share, and stops at n at most.")
    return None


@exercise("05.8", "A block's own share", level=Level.DRILL, minutes=3)
@hints(
    "Every block runs the same lines. Only asc.get_block_idx() differs.",
    "A block starts at its number times `share`. From there n - first elements are left, and that "
    "may be less than `share`, or even below 0.",
    "first = asc.get_block_idx() * share. If first < n, copy min(share, n - first) elements from "
    "`tile` to out[first:].",
)
@Drill({"tile": InUb(np.int64, 8), "out": IN_GM}, explain=_why_wrong_share)
def _store_share(rng: np.random.Generator) -> Trials:
    values = np.arange(10, 42, dtype=np.int64)
    for n, share, blocks in ((12, 8, 2), (12, 4, 3), (12, 8, 3), (28, 8, 4)):
        tile, out = values[: blocks * share].reshape(blocks, share), np.zeros(32, np.int64)
        expected = np.concatenate([values[:n], out[n:]])
        yield Trial({"out": out, "tile": tile, "n": n, "share": share}, {"out": expected}, blocks)
        values = rng.permutation(values)


def _why_not_added(launch: Launch) -> Message | None:
    start, written = launch.numbers["row"] * launch.numbers["width"], launch.written("table")
    if launch.written("step"):
        return N_("the copy goes the wrong way. The destination is the first argument.")
    if any(touch.writes and not touch.atomic for touch in launch.touches):
        return N_("the copy overwrites the row. Switch the mode on before it, and off after it.")
    if written and written[0] != start:
        return N_("the table is flat, so the row starts at element row * width, or {at}.", at=start)
    return None


@exercise("10.5", "A copy that adds", level=Level.DRILL, minutes=2)
@hints(
    "The copy is an ordinary one. A mode decides whether it overwrites or adds.",
    "Switch the mode on, copy `width` elements to the start of the row, and switch the mode off.",
    "asc.set_atomic_add(asc.float32); asc.data_copy(table[row * width :], step, width); "
    "asc.set_atomic_none()",
)
@Drill({"step": InUb(np.float32, 16), "table": IN_GM}, explain=_why_not_added)
def _add_to_row(rng: np.random.Generator) -> Trials:
    table, steps = np.arange(10, 42, dtype=np.float32), np.array([[1] * 16, [2] * 16], np.float32)
    for row, width, blocks in ((1, 8, 2), (0, 8, 1), (3, 8, 3), (1, 16, 2)):
        step, expected = steps[:blocks, :width].copy(), table.copy()
        expected[row * width : (row + 1) * width] += step.sum(axis=0)
        arguments = {"table": table, "step": step, "row": row, "width": width}
        yield Trial(arguments, {"table": expected}, blocks)
        steps = rng.integers(1, 10, (3, 16)).astype(np.float32)
