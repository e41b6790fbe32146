"""What a lesson's text invites the reader to try gives a picture, or a plain message."""

from functools import cache

import numpy as np
import pytest

from ascend_sim.viz.widgets.panel import View
from tests.support.lessons import Lesson
from tests.support.pictures import words
from tests.support.thorough import thorough


@cache
def lesson_until(number, text):
    lesson = Lesson(number)
    lesson.run_until(text)
    return lesson


@pytest.fixture
def choose(monkeypatch):
    """Moves a cell's controls, and returns the words of the picture."""
    drawn, view_of = [], View.of
    monkeypatch.setattr(View, "of", lambda *parts: drawn.append(parts[0]) or view_of(*parts))

    def choose(cell, **labels):
        for name, label in labels.items():
            cell.control(name).label = label
        assert cell.png == drawn[-1].png(), cell.message
        return words(drawn[-1])

    return choose


def with_own_keys(keys):
    return lesson_until("07", "viz.explore").edit('"all equal": [4] * 16', f'"mine": {keys}')


def test_the_network_widget_shows_what_the_kernel_did(choose):
    cell = with_own_keys([0])
    assert "equal keys are in their first order" in choose(cell, stage="10")
    assert "loses the key 2 from position 1" in choose(cell, exchange="careless")
    assert "are sorted" in choose(cell, keys="all different")
    assert "exchanges 8" in choose(cell, keys="reversed", stage="1")


@pytest.mark.parametrize(
    ("keys", "stages"),
    [
        ("[3]", "1 stage"),
        ("(2**63 - 1, -(2**63), 2**63 - 1)", "3 stages"),
        ("np.array([5, 2, 7, 2, 9, 1, 5, 3], np.int32)", "6 stages"),
        ("range(10**18, 0, -(10**17))", "10 stages"),
    ],
)
def test_any_number_of_own_keys_is_sorted(choose, keys, stages):
    text = choose(with_own_keys(keys), keys="mine", stage="10")
    assert f"After {stages} the keys are sorted, and equal" in text


@pytest.mark.parametrize("keys", ["[]", "range(17)", "[1.5, 2]", "[2**63, 1]", "['a', 'b']"])
def test_keys_that_cannot_be_drawn_get_a_message(keys):
    cell = with_own_keys(keys)
    cell.control("keys").label = "mine"
    assert "from 1 to 16 keys, each a whole number" in cell.message and not cell.png


def test_the_scan_widget_shows_what_the_kernel_did(choose):
    cell = lesson_until("08", "viz.explore").edit("[1, 1, 1, 1])", "[1, 2, 4])")
    assert "lane 12 holds the sum of inputs 9 to 12" in choose(cell, step="2")
    assert "lanes wrong" not in choose(cell, step="4", shifts="[8, 4, 2, 1]")
    assert "13 lanes wrong" in choose(cell, shifts="[1, 2, 3, 4]")
    assert "inputs 5 to 12. 8 lanes wrong" in choose(cell, shifts="[1, 2, 4]")


@pytest.mark.parametrize(
    ("stage", "mistake", "ids", "wrong"),
    [
        (" mark,", " mark_with_filler,", "0 0 0", "head, rank, values, counts, inverse;"),
        (" mark,", " mark_with_filler,", "0", "head, rank, values, counts, inverse;"),
        (" mark,", " mark_with_filler,", "4 -1 4 0", None),
        (" send_back)", " ranks_as_inverse)", "2 1 2", "inverse;"),
        (" send_back)", " ranks_as_inverse)", "1 2 2", None),
    ],
)
def test_a_mistake_in_unique_is_marked_where_it_shows(choose, stage, mistake, ids, wrong):
    steps = "steps = (sort, mark, scan, compact, send_back)"
    cell = lesson_until("09", "viz.unique_explorer").edit(steps, steps.replace(stage, mistake))
    cell.control("IDs").value = ids
    text = choose(cell)
    assert f"differs from NumPy in {wrong}" in text if wrong else "differs" not in text


@thorough
def test_dynamic_memory_past_the_limit_is_drawn(choose):
    cell = Lesson("11").run_until("viz.ub_explorer")
    assert "Data Cache 32 KiB" in choose(cell, dynamic="216") and not cell.message
    assert "under the 32 KiB" in choose(cell, dynamic="217") and "Fix:" in cell.message


@thorough
def test_the_hot_set_can_have_any_size(choose):
    lesson = Lesson("14")
    assert "yours: 64 KiB in UB" in choose(lesson.run_until("viz.explore"), hot="64")
    text = choose(lesson.edit("SIZES = [0, 32, 120, 216]", "SIZES = [0.1, 50, 200]"))
    assert "0.1 KiB in UB" in text and "200 KiB in UB" in text


def test_the_number_of_shards_is_the_one_chosen(choose):
    cell = Lesson("15").run_until("viz.explore")
    for shards in (2, 7, 12):
        assert f"reserve: {shards} shards" in choose(cell, shards=str(shards))


OWN_IDS = {"one": [7], "equal": [0] * 40, "extreme": [2**63 - 1, -(2**63), -1], "many": range(5000)}


@thorough
@pytest.mark.parametrize("ids", OWN_IDS.values(), ids=OWN_IDS)
@pytest.mark.parametrize(
    ("number", "setting", "widget"),
    [
        ("01", "ID_FILE = ", "viz.bucket_explorer(keys"),
        ("04", "ID_FILE = ", "viz.pipeline_explorer(run)"),
        ("16", "MY_FILE, MY_COLUMN = ", "viz.explore"),
    ],
)
def test_a_lesson_runs_on_a_file_of_own_ids(number, setting, widget, ids, tmp_path):
    np.save(path := tmp_path / "ids.npy", np.array(ids))
    lesson = Lesson(number)
    cell = lesson.find(f"{setting}None")
    lesson.sources[cell] = lesson.sources[cell].replace(f"{setting}None", f"{setting}{str(path)!r}")
    shown = lesson.run_until(widget)
    for control in shown.controls[:2]:
        for index in range(len(getattr(control, "options", ()))):
            control.index = index
            assert shown.png and not shown.message, shown.note


@thorough
@pytest.mark.parametrize("line", ["h ^= h >> 33", "h *= C1", "h *= C2"])
def test_own_hash_without_one_of_its_lines(line):
    lesson = lesson_until("01", "def my_hash")
    cell = lesson.find("def my_hash")
    shown = lesson.run(cell, lesson.sources[cell].replace(f"    {line}\n", "", 1))
    assert shown.png and not shown.message
