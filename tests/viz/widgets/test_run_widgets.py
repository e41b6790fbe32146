"""The widgets, with their controls moved."""

import ipywidgets
import pytest

from ascend_sim import viz
from ascend_sim.viz.widgets import panel, run_widgets
from tests.support.notebook_cell import CellOutputs
from tests.support.pictures import launch_tiled, run_of, subject
from tests.support.solutions import run_source

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def launch():
    def launch(tile, blocks=1):
        launch.runs.append(launch_tiled(tile=tile, blocks=blocks))
        return launch.runs[-1]

    launch.runs = []
    return launch


def test_scrubbing_and_choosing_a_block_do_not_launch_again(cell, launch):
    viz.ub_explorer(launch, tile=[512, 1024], blocks=[1, 3])
    time, block = cell.controls[-2:]
    assert block.layout.display == "none"
    cell.control("blocks").value = 3
    assert block.layout.display is None and block.max == 2

    before = cell.png
    block.value = 2
    time.value += 20 * time.step
    assert len(launch.runs) == 2
    run = launch.runs[-1]
    began, ended = run.timeline.blocks[2]
    ready = began + run.timeline.start_up[2]
    assert (time.min * 1000, time.max * 1000) == pytest.approx((ready, ended))
    assert before != cell.png == viz.ub_layout(run, 2, time.value).png()

    cell.control("blocks").value = 1
    assert block.value == 0 and cell.png == viz.ub_layout(launch.runs[2], 0, time.value).png()


def test_there_is_no_time_to_choose_in_a_launch_that_never_began(cell, launch):
    viz.ub_explorer(launch, tile=[512, 8192])
    time, first = cell.control("time"), cell.png
    cell.control("tile").value = 8192
    assert time.layout.display == "none" and cell.png == viz.ub_layout(subject("overflow")).png()
    cell.control("tile").value = 512
    assert time.layout.display is None and cell.png == first


def test_zoom_and_position_reach_both_ends_without_launching(cell, launch, monkeypatch):
    views = []

    def pipeline(runs, block, start, stop):
        views.append((start, stop))
        return viz.pipeline(runs, block, start, stop)

    monkeypatch.setattr(run_widgets, "pipeline", pipeline)
    viz.pipeline_explorer(lambda tile: {"a": launch(tile), "b": launch(2 * tile)}, tile=[512])
    pictures = {cell.png}
    for name, value in (("zoom", 8), ("position", 1.0)):
        cell.control(name).value = value
        pictures.add(cell.png)
    assert len(pictures) == len(views) == 3 and len(launch.runs) == 2
    (first, whole), (start, stop), (_, end) = views
    assert first <= start and stop - start == pytest.approx((whole - first) / 8)
    assert start < launch.runs[0].timeline.overhead_ns / 1000 < stop
    assert end == pytest.approx(whole) and whole > launch.runs[1].duration_us


@pytest.mark.parametrize("explorer", [viz.ub_explorer, viz.pipeline_explorer])
def test_a_fault_shows_its_picture_and_its_whole_message(cell, launch, explorer):
    explorer(launch, tile=[8192, 512])
    message = " ".join(str(subject("overflow")).split())
    for _ in range(2):
        assert cell.png.startswith(b"\x89PNG") and message in " ".join(cell.message.split())
        failed = cell.png
        cell.control("tile").value = 512
        assert cell.message == "" and cell.png != failed
        cell.control("tile").value = 8192


@pytest.mark.parametrize("explorer", [viz.ub_explorer, viz.pipeline_explorer])
def test_any_other_error_is_shown_and_can_be_left(cell, explorer):
    explorer(lambda n: {0: None, 1: run_of("double")}[n], n=[2, 1, 0])
    assert (cell.png, cell.message) == (b"", "KeyError: 2")
    cell.controls[-2].value = 0.7
    assert (cell.png, cell.message) == (b"", "KeyError: 2")
    cell.control("n").value = 1
    assert cell.png.startswith(b"\x89PNG")
    cell.control("n").value = 0
    assert "must be a Run" in cell.message


@pytest.mark.parametrize("explorer", [viz.ub_explorer, viz.pipeline_explorer])
@pytest.mark.parametrize("name", ["race", "empty", "deadlock"])
def test_a_finished_run_opens_on_the_block_at_fault(cell, explorer, name):
    explorer(run_of(name))
    error = run_of(name).error
    assert cell.png.startswith(b"\x89PNG")
    assert cell.control("block").value == (error.block if error else 0)
    assert ("Fix:" in cell.message) == bool(error)


def test_a_finished_run_takes_no_controls(cell):
    with pytest.raises(TypeError, match="'tile' cannot change a finished run"):
        viz.ub_explorer(run_of("double"), tile=[1])
    with pytest.raises(TypeError, match="must be a Run"):
        viz.pipeline_explorer(None)
    assert not cell


def test_explore_redraws_and_shows_errors(cell):
    viz.explore(lambda n: viz.times({"a": 1 / n}), n=[1, 2, 0])
    cell.control("n").value = 2
    assert cell.png == viz.times({"a": 0.5}).png()
    cell.control("n").value = 0
    assert cell.message.startswith("ZeroDivisionError") and not cell.png
    cell.control("n").value = 1
    assert cell.png and not cell.message


def test_a_bare_assert_is_explained_by_its_line(cell):
    names = {"viz": viz}
    run_source("def draw(n):\n    assert n < 2\n    return viz.times({1: n})", names, "<bare>")
    viz.explore(names["draw"], n=[1, 2])
    cell.control("n").value = 2
    assert "draw stopped" in cell.message and "assert n < 2" in cell.message


def test_a_slider_on_its_first_option_is_saved_with_that_value(cell, launch):
    viz.explore(lambda tile: viz.pipeline(launch(tile)), tile=[512, 1024])
    assert "tile = 512." in cell.note


def test_the_saved_picture_names_its_settings_and_the_way_back_to_the_controls(cell, launch):
    viz.ub_explorer(lambda tile, note: launch(tile), tile=[512, 1024], note=["<i>", "x"])
    cell.control("tile").value = 1024
    time = cell.control("time").value
    assert f"tile = 1,024; note = <i>; time (µs) = {time:.4g}. " in cell.note
    assert "Run All" in cell.note and "note = &lt;i&gt;" in cell[-1].shown["text/html"]


@pytest.mark.parametrize(
    ("kind", "start", "then"),
    [
        (ipywidgets.FloatText, 1.5, 2.5),
        (ipywidgets.Checkbox, False, True),
        (ipywidgets.IntRangeSlider, (1, 2), (3, 4)),
        (ipywidgets.TagsInput, [], ["a"]),
    ],
)
def test_any_widget_with_a_value_can_be_a_control(cell, kind, start, then):
    control = kind(value=start, description="mine")
    viz.explore(lambda value: viz.times({str(value): 1}), value=control)
    control.value = then
    assert cell.png == viz.times({str(then): 1}).png() and f"mine = {then}." in cell.note


def test_the_picture_is_marked_as_out_of_date_while_the_next_is_drawn(cell):
    marks = []

    def draw(n):
        marks.append(bool(cell and cell.parts[1].value))
        return viz.times({"a": 1 / n})

    viz.explore(draw, n=[1, 0])
    cell.control("n").value = 0
    assert marks == [False, True] and not cell.parts[1].value


def test_controls_work_outside_a_notebook(monkeypatch):
    cell, drawn = CellOutputs(), []
    monkeypatch.setattr(panel, "display", lambda shown, **_: cell.display(shown) and None)
    viz.explore(lambda n: drawn.append(n) or viz.times({"a": n}), n=[1, 2])
    cell.control("n").value = 2
    assert drawn == [1, 2] and bytes(cell.parts[-2].value) == viz.times({"a": 2}).png()
