"""The pictures, the widgets, the profiler and the explorer, with runs from C++."""

import json
from functools import cache

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import cpp, viz
from ascend_sim.viz.drawing import fonts
from ascend_sim.viz.widgets import panel
from tests.support import pictures as in_python
from tests.support.cpp_pictures import SOURCE
from tests.support.notebook_cell import CellOutputs
from tests.support.pictures import assert_nothing_is_clipped, failure, words

pytestmark = pytest.mark.filterwarnings("error")

RACE, LEAK, CRASH = 1, 2, 3
OF_TIME = [viz.pipeline, viz.line_costs, viz.core_load, viz.dashboard]
PICTURES = [*OF_TIME, viz.ub_layout, viz.roofline]


@cache
def module():
    return cpp.compile(SOURCE)


def launch(tiles=6, tile=2048, buffers=2, blocks=1, bug=0):
    x = np.arange(blocks * tiles * tile)
    return module().tiled[blocks](x, np.zeros_like(x), tiles, tile, buffers, bug)


FAULTS = {
    "crash": lambda: failure(launch, bug=CRASH),
    "race": lambda: failure(launch, blocks=3, bug=RACE),
    "queue": lambda: failure(launch, bug=LEAK),
    "ub-overflow": lambda: failure(launch, tile=8192),
    "deadlock": lambda: failure(module().uneven[8], np.arange(512), 3),
}


@pytest.fixture
def cell(monkeypatch):
    cell = CellOutputs()
    monkeypatch.setattr(panel, "display", cell.display)
    return cell


def shapes(picture):
    collections = (each for axes in picture.axes for each in axes.collections if each.get_gid())
    paths = ((each.get_gid(), path.vertices) for each in collections for path in each.get_paths())
    return [(gid, vertices.tolist()) for gid, vertices in paths]


@pytest.mark.parametrize("draw", PICTURES)
def test_a_picture_has_the_shapes_of_the_python_twins(draw):
    picture = draw(launch())
    assert_nothing_is_clipped(picture)
    assert ("uncharged" in words(picture)) == (draw in OF_TIME)
    twin = draw(in_python.subject("double"))
    assert "uncharged" not in words(twin)
    if draw is viz.roofline:
        assert words(picture) == words(twin)
    else:
        assert shapes(picture) == shapes(twin) != []


@pytest.mark.parametrize(
    "kind", [k if k == "crash" else pytest.param(k, marks=pytest.mark.thorough) for k in FAULTS]
)
def test_each_picture_names_a_fault(kind):
    error = FAULTS[kind]()
    for draw in PICTURES[:-1]:
        assert_nothing_is_clipped(picture := draw(error))
        assert f"Stopped by [{kind}]" in words(picture) and "source.cpp, line" in words(picture)


@pytest.mark.thorough
@pytest.mark.parametrize("draw", PICTURES)
def test_runs_with_no_vector_work(draw):
    scalar = module().scalar[1](np.arange(512), np.zeros(512, np.int64), 512)
    for run in (scalar, module().nothing[100]()):
        assert_nothing_is_clipped(draw(run))


def test_a_comment_that_the_font_lacks_is_left_out(monkeypatch):
    monkeypatch.setattr(fonts, "_found", lambda: None)
    assert "i < 2)}, tile);\n" in words(viz.line_costs(launch()))


def test_the_two_languages_side_by_side():
    runs = {"C++": launch(), "Python": in_python.subject("double")}
    assert words(viz.pipeline(runs)).count("uncharged") == 1
    with asc.simulate() as chain:
        launch()
    versions = {"C++": chain, "Python": {"all": runs["Python"]}}
    assert words(viz.waterfall(versions)).count("uncharged") == 1


def test_the_pictures_of_threads_and_shards_say_why_they_have_nothing_to_draw():
    for draw in (viz.warp_lines, viz.read_sources):
        with pytest.raises(ValueError, match="no thread of tiled"):
            draw(launch(), "x")
    with pytest.raises(ValueError, match="ran on the AI Core"):
        viz.shard_timeline(launch())


def test_the_profile(tmp_path):
    run, twin = launch(blocks=2), in_python.launch_tiled(blocks=2)
    assert list(run.profile.cores) == list(twin.profile.cores)
    assert run.profile.verdict.bottleneck == twin.profile.verdict.bottleneck
    assert all("uncharged" in text for text in (repr(run), run._repr_html_(), repr(run.profile)))
    assert "uncharged" not in repr(twin.profile)
    run.profile.save_chrome_trace(tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_bytes())["traceEvents"]
    lines = {event["args"].get("code"): event["args"].get("text") for event in events}
    assert lines["source.cpp, line 21"] == "DataCopy(a, xGm[i * tile], tile);"


def test_a_search_ranks_as_for_the_twin():
    choices = {"tile": [512, 8192], "buffers": [1, 2], "progress": False}
    found, twin = (asc.search(each, **choices) for each in (launch, in_python.launch_tiled))
    assert list(found.trials) == list(twin.trials)


@pytest.mark.parametrize("widget", [viz.ub_explorer, viz.pipeline_explorer])
def test_a_widget_lives_through_a_crash(cell, widget):
    widget(launch, bug=[0, CRASH])
    sound = cell.png
    cell.control("bug").value = CRASH
    assert "[crash]" in cell.message and "<b>" in cell.message and cell.png != sound
    cell.control("bug").value = 0
    assert cell.png and not cell.message


def test_the_explorer_finds_a_lost_update(cell):
    def scenario(atomic=False):
        total = np.full(1, -5, np.int32)
        module().count[2](total, atomic)
        assert total[0] == -3

    assert asc.explore(lambda: scenario(atomic=True)).passed
    lost = asc.explore(scenario).failure
    assert [step.stored for step in lost.steps if step.op == "set_value"] == [-4, -4]
    assert repr(asc.replay(scenario, lost.schedule)) == repr(lost)
    viz.interleaving_explorer(lost, caches=True)
    last = cell.png
    cell.control("step").value = 1
    assert cell.png != last
