"""The widgets, with their controls moved."""

import pytest

from ascend_sim import viz
from ascend_sim.viz.widgets import controls, run_widgets
from tests.support.notebook_cell import CellOutputs
from tests.support.pictures import launch_tiled, run_of, subject

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def cell(monkeypatch):
    cell = CellOutputs()
    for module in (controls, run_widgets):
        monkeypatch.setattr(module, "display", cell.display)
    return cell


@pytest.fixture
def launch():
    def launch(tile, blocks=1):
        launch.runs.append(launch_tiled(tile=tile, blocks=blocks))
        return launch.runs[-1]

    launch.runs = []
    return launch


def test_scrubbing_and_choosing_a_block_do_not_launch_again(cell, launch):
    viz.ub_explorer(launch, tile=[512, 1024], blocks=[1, 3])
    time, block = cell[0].shown.children[-2:]
    assert block.layout.display == "none"
    cell.control("blocks").value = 3
    assert block.layout.display is None and block.max == 2

    before = cell.png
    block.value = 2
    time.value += 20 * time.step
    assert len(launch.runs) == 2
    run = launch.runs[-1]
    assert (time.min * 1000, time.max * 1000) == pytest.approx(run.timeline.blocks[2])
    assert before != cell.png == viz.ub_layout(run, 2, time.value).png()

    cell.control("blocks").value = 1
    assert block.value == 0 and cell.png == viz.ub_layout(launch.runs[2], 0, time.value).png()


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
    (zero, whole), (start, stop), (_, end) = views
    assert zero == 0 and stop - start == pytest.approx(whole / 8)
    assert start < launch.runs[0].timeline.blocks[0][0] / 1000 < stop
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
    assert cell[1].shown == {"text/plain": "KeyError: 2"}
    cell[0].shown.children[-2].value = 0.7
    assert cell[1].shown == {"text/plain": "KeyError: 2"}
    cell.control("n").value = 1
    assert cell.png.startswith(b"\x89PNG")
    cell.control("n").value = 0
    assert "must be a Run" in cell[1].shown["text/plain"]


@pytest.mark.parametrize("explorer", [viz.ub_explorer, viz.pipeline_explorer])
@pytest.mark.parametrize("name", ["race", "empty", "deadlock"])
def test_a_finished_run_opens_on_the_block_at_fault(cell, explorer, name):
    explorer(run_of(name))
    error = run_of(name).error
    assert cell.png.startswith(b"\x89PNG")
    assert cell.control("block").value == (error.block if error else 0)
    assert ("Cure:" in cell.message) == bool(error)


def test_a_finished_run_takes_no_controls(cell):
    with pytest.raises(TypeError, match="'tile' cannot change a finished run"):
        viz.ub_explorer(run_of("double"), tile=[1])
    with pytest.raises(TypeError, match="must be a Run"):
        viz.pipeline_explorer(None)
    assert not cell


def test_explore_redraws_and_shows_errors(cell):
    viz.explore(lambda n: viz.times({"a": 1 / n}), n=[1, 2, 0])
    cell.control("n").value = 2
    assert cell[1].shown.data == viz.times({"a": 0.5}).png()
    cell.control("n").value = 0
    assert cell[1].shown["text/plain"].startswith("ZeroDivisionError")
