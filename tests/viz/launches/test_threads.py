"""The pictures of threads draw what the run did."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import viz
from ascend_sim.i18n import speaking
from tests.support.pictures import bound, read_numbers, rectangles

simt = asc.simt


def drawn(picture, gid):
    """The (left, right) of each box with this id."""
    found = [c for axes in picture.axes for c in axes.collections if c.get_gid() == gid]
    return [(p.vertices[:, 0].min(), p.vertices[:, 0].max()) for c in found for p in c.get_paths()]


def words(picture):
    texts = [*picture.texts, *(text for axes in picture.axes for text in axes.texts)]
    return " | ".join(text.get_text() for text in texts)


@asc.jit
def gather(table, rows, hot=0):
    spare = asc.static_ub(asc.float32, 1024)
    near = asc.dynamic_ub(asc.float32)
    asc.duplicate(spare, 0, 1024)
    if hot:
        asc.duplicate(near, 0, hot)

    @asc.simt_vf
    def fetch():
        row = rows[simt.thread_idx()]
        (near if row < hot else table)[row]

    asc.vf_call(fetch, 32)


def gathered(rows, dynamic=0, hot=0):
    return gather[1, dynamic](np.zeros(4096, np.float32), np.asarray(rows), hot)


@pytest.mark.parametrize(("dynamic", "cache_from"), [(0, 128), (116, 128), (180, 192)])
def test_the_partition_is_to_scale(dynamic, cache_from):
    picture = viz.ub_layout(gathered(range(32), dynamic * 1024), at_us=1.5)
    kib = {
        gid: np.divide(drawn(picture, gid)[0], 1024).tolist()
        for gid in ("Data Cache", "reserved", "dynamic")
    }
    assert kib["Data Cache"] == [cache_from, 256] and kib["reserved"] == [
        cache_from - 8,
        cache_from,
    ]
    assert kib["dynamic"] == [4, 4 + dynamic] and drawn(picture, "buffers")[0] == (0, 4096)


def test_a_refused_launch_shows_what_is_too_much():
    with pytest.raises(asc.KernelError) as caught:
        gathered(range(32), 230 * 1024)
    picture = viz.ub_layout(caught.value)
    assert drawn(picture, "overflow") == [(216 * 1024, 234 * 1024)]
    assert "under the 32 KiB" in words(picture)


def test_every_picture_of_a_run_takes_threads():
    run = gathered(range(32))
    for draw in (viz.pipeline, viz.line_costs, viz.core_load, viz.dashboard, viz.roofline):
        assert draw(run).png().startswith(b"\x89PNG")


@pytest.mark.parametrize(("stride", "lines"), [(1, 1), (2, 2), (32, 32), (100, 32)])
def test_warp_lines(stride, lines):
    run = gathered(np.arange(32) * stride)
    assert len(drawn(viz.warp_lines(run, "table"), "touched")) == lines
    with pytest.raises(ValueError, match="they touch: rows, table"):
        viz.warp_lines(run, "tabel")


def test_read_sources():
    run = gathered([0] * 8 + [64] * 20 + [128, 256, 512, 1024], dynamic=32, hot=8)
    picture = viz.read_sources(run, "table", "near")
    reads = {
        gid: np.diff(drawn(picture, gid)[0])[0] * 0.32 for gid in ("UB", "Data Cache", "L2", "HBM")
    }
    assert reads == pytest.approx({"UB": 8, "Data Cache": 19, "L2": 0, "HBM": 5})
    with pytest.raises(ValueError, match="no thread of gather reads 'x'"):
        viz.read_sources(run, "x")


def test_probe_lengths():
    picture = viz.probe_lengths([7, 7, 7, 1], [7, 0, 7, 1], 8)
    assert "3 keys in 8 slots" in words(picture) and "1.33 probes on average" in words(picture)
    with pytest.raises(ValueError, match="slots must be whole numbers from 0 to 7"):
        viz.probe_lengths([1], [-1], 8)


@asc.jit
def stale(x, threads):
    @asc.simt_vf
    def bump():
        x[1]
        simt.atomic_add(x, 5)

    asc.vf_call(bump, threads)


def test_an_interleaving_shows_memory_and_stale_copies_step_by_step():
    replay = asc.replay(lambda: stale[1](np.array([1, 2]), 1))
    pictures = [viz.interleaving(replay, step, caches=True) for step in range(3)]
    assert [len(drawn(picture, "stale")) for picture in pictures] == [0, 0, 1]
    assert [len(drawn(picture, "absent")) for picture in pictures] == [2, 0, 0]
    assert len({picture.get_figheight() for picture in pictures}) == 1
    assert "finds 1, stores 6" in words(pictures[2]) and "invariant holds" in words(pictures[2])


def outlined(picture):
    """The names of the rows that hold an outlined cell."""
    (axes,) = picture.axes
    names = [text for text in axes.texts if text.get_text().endswith((" copy", " in GM"))]
    levels = rectangles(axes, "touched")[:, 2:].mean(axis=1)
    return [n.get_text() for n in names if np.isclose(levels, n.get_position()[1]).any()]


@pytest.mark.parametrize("blocks", [1, 2])
def test_a_step_is_outlined_in_the_memory_or_cache_that_it_went_to(blocks):
    @asc.simt_vf
    def threads(x):
        x[0] = 5
        x[0], x[1], simt.volatile(x)[0]
        x[1] = 6
        simt.atomic_add(x, 1)

    @asc.jit
    def kernel(x):
        if asc.get_block_idx() == blocks - 1:
            asc.vf_call(threads, 1, x)
            asc.pipe_barrier(asc.PipeID.PIPE_ALL)
            bound(x, 2).get_value(0), bound(x, 2).get_value(1)
            bound(x, 2).set_value(0, 9)

    replay = asc.replay(lambda: kernel[blocks](np.array([1, 2])))
    gm = "x in GM"
    data, scalar = (f"b{blocks - 1} {name}'s copy" for name in ("Data Cache", "scalar cache"))
    by_threads = [[gm], [gm, data], [data], [gm], [gm, data], [gm]]
    for step, rows in enumerate([[], *by_threads, [gm, scalar], [scalar], [scalar]]):
        assert outlined(viz.interleaving(replay, step, caches=True)) == rows, step
    assert outlined(viz.interleaving(replay, 3)) == [gm]
    english = rectangles(viz.interleaving(replay, step, caches=True).axes[0], "touched")
    with speaking("zh"):  # the scalar cache has another name, and is still the one that is reached
        chinese = rectangles(viz.interleaving(replay, step, caches=True).axes[0], "touched")
    assert np.allclose(chinese[:, 2:], english[:, 2:])


def test_an_interleaving_lists_long_numbers_in_full():
    values = [10**17 * k + 7 for k in (1, 2)]
    picture = viz.interleaving(asc.replay(lambda: stale[1](np.array(values), 1)), 0)
    assert read_numbers(picture, [t.get_text() for t in picture.axes[0].texts[-2:]]) == values


def test_a_long_interleaving_of_many_threads_scrolls():
    replay = asc.replay(lambda: stale[2](np.array([1, 2]), 160))
    for step in (0, 300, 640):
        picture = viz.interleaving(replay, step)
        assert len(drawn(picture, "steps")) == 18 and picture.png()


def test_an_interleaving_refuses_what_it_cannot_draw():
    def scenario():
        stale[1](np.array([1, 2]), 2)

    with pytest.raises(ValueError, match="no schedule failed"):
        viz.interleaving(asc.explore(scenario))
    with pytest.raises(ValueError, match="arrays must name"):
        viz.interleaving(asc.replay(scenario), arrays=["y"])
    with pytest.raises(TypeError, match="asc.explore or asc.replay"):
        viz.interleaving(scenario)
