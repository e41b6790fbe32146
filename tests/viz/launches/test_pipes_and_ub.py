"""What the pictures of a run draw, compared with its trace."""

import io
from collections import Counter

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex

import ascend_sim as asc
from ascend_sim import viz
from ascend_sim.course.checks.exercise import CheckFailed
from ascend_sim.display import palette
from ascend_sim.trace.pipes import MTE2, MTE3, PIPE_NAMES, S, V
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.fonts import chinese_font
from tests.support.pictures import (
    assert_nothing_is_clipped,
    launch_tiled,
    rectangles,
    run_of,
    subject,
    words,
)

pytestmark = pytest.mark.filterwarnings("error")


def records(run, op, pipe=None, block=0):
    return [i for i in run.trace if i.op == op and i.block == block and pipe in (None, i.pipe)]


def spans(run, instructions):
    timeline = run.timeline
    return (
        np.array([(timeline.start[i.serial], timeline.end[i.serial]) for i in instructions]) / 1e3
    )


def fills(axes, gid):
    (collection,) = (c for c in axes.collections if c.get_gid() == gid)
    return [to_hex(colour).upper() for colour in collection.get_facecolor()]


@pytest.mark.parametrize(("name", "block"), [("single", 0), ("double", 0), ("rounds", 140)])
def test_each_bar_of_the_pipeline_is_one_instruction(name, block):
    run = run_of(name)
    axes = viz.pipeline(run, block, start_us=0).axes[0]
    for lane, pipe in enumerate((MTE2, V, MTE3), 1):
        work = [i for i in run.trace if (i.block, i.pipe) == (block, pipe) and i.writes]
        bars = rectangles(axes, f"work {pipe}")
        assert bars[:, :2] == pytest.approx(spans(run, work))
        assert (abs(bars[:, 2:] - lane) < 0.5).all()
        assert fills(axes, f"work {pipe}")[0] == style.PIPE_COLOURS[PIPE_NAMES[pipe]]
    assert rectangles(axes, "overhead")[-1, 1] == run.timeline.blocks[block][0] / 1000
    assert "modelled" in axes.get_xlabel() and "µs" in axes.get_xlabel()


@pytest.mark.parametrize("name", ["single", "double", "hash", "scalar", "small tiles"])
def test_the_busy_shares_are_the_profiles(name):
    run = run_of(name)
    shown = [line for line in words(viz.pipeline(run)).splitlines() if line.endswith("% busy")]
    assert shown == [f"{run.ratios[pipe]:.0%} busy" for pipe in ("scalar", "mte2", "vec", "mte3")]


def test_a_tile_keeps_its_shade_and_number_through_the_lanes():
    picture = viz.pipeline(run_of("double"))
    axes = picture.axes[0]
    for pipe, each in ((MTE2, 1), (V, 3), (MTE3, 1)):
        dark = [fill == style.COLOURS[pipe] for fill in fills(axes, f"work {pipe}")]
        assert dark == [tile % 2 == 0 for tile in range(6) for _ in range(each)]
    numbers = Counter(text.get_text().removeprefix("tile ") for text in axes.texts)
    assert [numbers[str(tile)] for tile in range(6)] == [3] * 6


def test_copies_in_flight_together_do_not_hide_each_other():
    first, second = rectangles(viz.pipeline(run_of("double")).axes[0], f"work {MTE2}")[:2]
    assert second[0] < first[1] and first[3] <= second[2]


def test_a_wait_ends_with_what_it_waited_for_and_takes_its_colour():
    run = run_of("single")
    axes = viz.pipeline(run).axes[0]
    arrivals = spans(run, records(run, "data_copy", MTE2))[:, 1]
    assert rectangles(axes, f"waits {V}")[:, 1] == pytest.approx(arrivals)
    assert set(fills(axes, f"waits {V}")) == {style.COLOURS[MTE2]}
    assert "sync_all waits for the other blocks" in words(viz.pipeline(run_of("barrier")))


@pytest.mark.parametrize("name", ["overflow", "leak", "by hand", "deadlock", "empty"])
def test_launch_overhead_takes_at_most_a_quarter_of_a_short_run(name):
    run, picture = run_of(name), viz.pipeline(run_of(name))
    (start, stop), began = picture.axes[0].get_xlim(), run.timeline.overhead_ns / 1000
    assert 0 < began - start <= (stop - start) / 4 and stop > run.duration_us
    assert "start-up" in words(picture)
    assert viz.pipeline(run, start_us=0).axes[0].get_xlim() == (0, stop)


def test_runs_share_a_time_axis_and_zooming_names_the_instructions():
    runs = {"one": run_of("single"), "two": run_of("double")}
    first, second = viz.pipeline(runs).axes
    assert first.get_xlim() == second.get_xlim() and first.get_xlim()[1] > runs["one"].duration_us
    start, stop = spans(runs["two"], records(runs["two"], "bitwise_xor"))[4]
    zoomed = viz.pipeline(runs["two"], 0, start - 0.1, stop + 0.1)
    assert zoomed.axes[0].get_xlim() == (start - 0.1, stop + 0.1)
    assert "tile 4: bitwise_xor" in words(zoomed)
    assert "no block 5" in words(viz.pipeline({**runs, "many": run_of("rounds")}, block=5))


def test_a_dense_lane_keeps_its_busy_time():
    run = run_of("small tiles")
    (outline,) = (p for p in viz.pipeline(run).axes[0].patches if p.get_gid() == f"share {V}")
    x, y = outline.get_xy().T
    area = abs(np.dot(x[:-1], y[1:]) - np.dot(x[1:], y[:-1])) / 2
    busy = np.diff(spans(run, [i for i in run.trace if i.kind == "vector"])).sum()
    assert area / 0.76 == pytest.approx(busy)


def test_a_fault_is_marked_in_its_own_block():
    error = subject("race")
    picture = viz.pipeline(error)
    assert "block 2 of 3" in words(picture)
    marks = rectangles(picture.axes[0], "fault")
    assert len(marks) == 2
    assert marks[:, :2] == pytest.approx(spans(error.run, error.finding.instructions))
    assert not len(rectangles(viz.pipeline(error, block=0).axes[0], "fault"))
    assert "Continued after [race]" in words(viz.pipeline(run_of("lenient")))

    failed = CheckFailed("wrong")
    failed.run = error.run
    assert viz.pipeline(failed).png() == picture.png()


@pytest.mark.parametrize("name", ["double", "by hand", "64 buffers", "overflow"])
def test_buffers_are_drawn_to_scale_and_listed(name):
    run = run_of(name)
    picture, regions = viz.ub_layout(run), run.buffers[0]
    for axes in picture.axes:
        assert rectangles(axes, "buffers")[:, :2].tolist() == [[r.start, r.stop] for r in regions]
    rows = [text.get_text() for text in picture.texts if text.get_text().count(" B") == 1]
    assert all(any(f" {region.size:,} B" in row for row in rows) for region in regions)
    assert len(rectangles(picture.axes[0], "overflow")) == (name == "overflow")


def test_overflow_and_shared_bytes_are_counted():
    picture = viz.ub_layout(subject("overflow"))
    assert rectangles(picture.axes[0], "overflow")[0, :2].tolist() == [248 * 1024, 5 * 65_536]
    assert "73,728 B over the limit" in words(picture)
    assert words(picture).count("does not fit") == 2
    picture = viz.ub_layout(run_of("by hand"))
    assert "6,144 B of" in words(picture) and "share bytes" in words(picture)
    upper, lower = rectangles(picture.axes[0], "buffers")
    assert upper[3] <= lower[2]


def test_a_buffer_has_the_colour_of_whoever_holds_it():
    run = launch_tiled(tile=4096)

    def holder(moment, index):
        picture = viz.ub_layout(run, at_us=moment)
        (cursor,) = (line for line in picture.axes[-1].lines if line.get_gid() == "cursor")
        assert cursor.get_xdata()[0] == moment
        return fills(picture.axes[0], "buffers")[index], words(picture)

    def during(op, pipe, tile):
        return spans(run, records(run, op, pipe))[tile].mean()

    for op, pipe, index, state in [
        ("data_copy", MTE2, 1, "being filled by MTE2, tile 3"),
        ("muls", V, 1, "in use by V, tile 3"),
        ("muls", V, 3, "in use by V, tile 3"),
        ("shift_right", V, 4, "in use by V, tile 3"),
        ("data_copy", MTE3, 3, "being read by MTE3, tile 3"),
    ]:
        colour, text = holder(during(op, pipe, 3), index)
        assert colour == style.COLOURS[pipe] and state in text

    arrived = spans(run, records(run, "data_copy", MTE2))[1, 1]
    taken = spans(run, records(run, "shift_right"))[1, 0]
    colour, text = holder((arrived + taken) / 2, 1)
    assert arrived < taken and colour == palette.YELLOW and "waiting in the queue, tile 1" in text
    assert holder(0.0, 0)[0] == holder(run.duration_us, 3)[0] == palette.FAINT


def test_the_scalar_unit_can_hold_a_buffer():
    run = run_of("by hand")
    picture = viz.ub_layout(run, at_us=spans(run, records(run, "get_value")).mean())
    assert fills(picture.axes[0], "buffers")[0] == style.COLOURS[S]


def widths(axes, gid):
    return np.diff(rectangles(axes, gid)[:, :2]).ravel()


def test_line_costs_tell_cache_misses_apart():
    run = run_of("scalar")
    picture = viz.line_costs(run, per=(512, "key"))
    axes, chip = picture.axes[0], run.chip
    # Eight keys share a 64 B line, so every eighth load and store misses.
    miss = chip.scalar_miss_ns * chip.clock_mhz / 1000 / 8
    assert widths(axes, "S, stalled on a cache miss") == pytest.approx([miss, 0, miss])
    access, plain = chip.scalar_access_cycles, chip.scalar_op_cycles
    expected = [access, 3 * plain, access + chip.scalar_divide_cycles]
    assert widths(axes, "S (scalar)") == pytest.approx(expected)
    assert axes.get_xlabel() == "modelled busy cycles per key"
    assert words(picture).index("get_value(i)") < words(picture).index("key % 1000")


def test_line_costs_lose_nothing_to_top():
    run = run_of("double")
    picture = viz.line_costs(run, top=4)
    vector = np.diff(spans(run, [i for i in run.trace if i.kind == "vector"])).sum()
    assert widths(picture.axes[0], "V (vector)").sum() == pytest.approx(vector * run.chip.clock_mhz)
    assert f"({len(run.profile.lines) - 4} other lines)" in words(picture)
    comment = "  # 乘以 $77^$" if chinese_font() else ""
    assert f"asc.muls(b, b, 77, tile){comment}\n" in words(viz.line_costs(run))


def test_times_are_bars_with_speed_ups():
    run = run_of("double")
    picture = viz.times({"slow": 100 * run.duration_us, "run": run, "worse": 2 * run.duration_us})
    ends = rectangles(picture.axes[0], "times")[:, 1]
    assert ends / run.duration_us == pytest.approx([100, 1, 2])
    assert picture.axes[0].get_xscale() == "log"
    assert "100× faster" in words(picture) and "2.00× slower" in words(picture)
    for results in ({"a": 3, "b": 2}, {"a": 0, "长" * 99: 1e9}, {"none": 0}, {1: 1e-3, 2: 1e7}):
        assert_nothing_is_clipped(viz.times(results, "$x^$ 标题" * 30))
    assert viz.times({"a": 3, "b": 2}).axes[0].get_xscale() == "linear"


def test_curves_plot_their_values():
    series = {"a": [4, None, 1e6], "理想": [1, 2, 3]}
    for log in (False, True):
        picture = viz.curves([1, 8, 64], series, x_label="$核^$", log_x=log, log_y=log)
        first, second = picture.axes[0].lines
        assert np.array_equal(first.get_ydata(), [4, np.nan, 1e6], equal_nan=True)
        assert second.get_xydata().tolist() == [[1, 1], [8, 2], [64, 3]]
        assert_nothing_is_clipped(picture)
        assert_nothing_is_clipped(viz.curves([5], {"one": [5]}, log_x=log, log_y=log))


def test_core_load_shows_rounds_and_imbalance():
    run = run_of("rounds")
    picture = viz.core_load(run)
    blocks = rectangles(picture.axes[0], "blocks")
    assert blocks[:, :2].mean(axis=1) == pytest.approx(np.arange(150) % 64)
    assert blocks[:, 2:] == pytest.approx(np.array(run.timeline.blocks) / 1000)
    assert "in 3 rounds" in words(picture)
    run = run_of("barrier")
    busy = rectangles(viz.core_load(run).axes[1], f"busy {S}")[:, 3]
    assert busy * 1000 == pytest.approx([core[S] for core in run.profile.core_busy_ns])
    assert (np.diff(busy) > 0).all()


@pytest.mark.parametrize(("blocks", "tile"), [(1, 64), (1, 4096), (8, 1024), (64, 4096)])
def test_a_run_lies_under_its_roof(blocks, tile):
    run = launch_tiled(4, tile, blocks=blocks)
    lines = {line.get_gid(): line.get_xydata() for line in viz.roofline(run).axes[0].lines}
    ((intensity, rate),), roof = lines["run"], lines["roof"]
    assert intensity == 3 / 16
    assert rate == pytest.approx(3 * 4 * tile * blocks / run.duration_us / 1000)
    # A shift, an xor and a multiply take 1.5, 2 and 2 cycles for 32 lanes, times the 64-bit factor.
    per_cycle = 3 * 32 / (5.5 * run.chip.vector_64bit_factor)
    assert roof[-1, 1] == pytest.approx(per_cycle * run.chip.clock_mhz / 1000 * blocks)
    assert rate < np.interp(intensity, *roof.T)


def test_the_dashboard_repeats_the_profile():
    run = run_of("hash")
    picture, verdict = viz.dashboard(run), run.profile.verdict
    text = words(picture).replace("\n", " ")
    for part in (
        verdict.bottleneck,
        verdict.reason,
        verdict.advice,
        run.profile.lines[0].site.text,
    ):
        assert part.replace("`", "") in text
    longest = run.profile.waits[0]
    assert f"waits at {longest.op} (line {longest.site.line}) for V's {longest.cause.op}" in text
    for pipe, name in enumerate(PIPE_NAMES):
        assert rectangles(picture.axes[0], f"ratio {pipe}")[1, 1] == run.ratios[name]
    assert "No verdict" in words(viz.dashboard(subject("race")))


def test_the_diagrams_follow_the_chip_table():
    for name, chip in asc.CHIPS.items():
        picture = viz.chip_diagram(name)
        assert f"{chip.ub_bytes // 1024} KiB" in words(picture)
        assert f"{chip.cores} vector core" in words(picture)
        assert ("HBM" in words(picture)) == ("AI Cores" in words(picture)) == (name != "310B")
        assert_nothing_is_clipped(picture)
    picture = viz.blocks_diagram()
    assert [len(rectangles(picture.axes[0], name)) for name in ("int64", "int32")] == [32, 64]
    assert_nothing_is_clipped(picture)


def test_the_queue_diagram_names_the_pipes_of_a_real_trace():
    text = words(viz.queue_diagram())
    for call in run_of("double").trace:
        if call.kind in ("set", "wait"):
            assert f"{call.op}\n{('S', 'V', 'MTE2', 'MTE3')[call.pipe]} {call.kind}s" in text


def test_stamped_text_looks_like_matplotlibs_own():
    def ink(canvas=None):
        picture = style.Picture(0.5, 4)
        picture.text(0.05, 0.4, "   ✖ Jumpy (µs) 1,024", color=palette.BLUE)
        canvas = canvas(picture) if canvas else picture.canvas
        canvas.draw()
        return 255.0 - np.asarray(canvas.buffer_rgba())[..., :3]

    assert abs(ink() - ink(FigureCanvasAgg)).sum() < 0.05 * ink().sum()


def test_pictures_repeat_exactly_and_can_be_saved_in_other_forms():
    picture = viz.pipeline(run_of("double"))
    assert picture.png() == viz.pipeline(launch_tiled()).png()
    for form, start in (("svg", b"<?xml"), ("png", b"\x89PNG")):
        picture.savefig(out := io.BytesIO(), format=form, dpi=150)
        assert out.getvalue().startswith(start)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda run: viz.pipeline(None), TypeError, "must be a Run"),
        (lambda run: viz.pipeline([run]), TypeError, "dict of runs"),
        (lambda run: viz.pipeline({}), ValueError, "1 to 8"),
        (lambda run: viz.pipeline(run, 1), ValueError, "had 1 block"),
        (lambda run: viz.pipeline(run, 0, 3, 2), ValueError, "less than stop_us"),
        (lambda run: viz.ub_layout(run, 0.5), TypeError, "block"),
        (lambda run: viz.ub_layout(run, at_us=float("nan")), ValueError, "at_us"),
        (lambda run: viz.dashboard(CheckFailed("not started yet")), ValueError, "holds no run"),
        (lambda run: viz.line_costs(run, top=0), ValueError, "top"),
        (lambda run: viz.line_costs(run, per=64), TypeError, "count and a noun"),
        (lambda run: viz.line_costs(run, per=(0, "key")), ValueError, "above 0"),
        (lambda run: viz.times({"a": "fast"}), TypeError, "'a'"),
        (lambda run: viz.times({"a": -1}), ValueError, "negative"),
        (lambda run: viz.curves([1, 2], {"a": [1]}), ValueError, "x has 2"),
        (lambda run: viz.curves([1], {"a": [run]}), TypeError, "duration_us"),
        (lambda run: viz.curves([0], {"a": [1]}, log_x=True), ValueError, "log scale"),
        (lambda run: viz.chip_diagram("H100"), ValueError, '"950"'),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call(run_of("double"))
