"""A learner who has answered an older notebook gets the new exercises beside it."""

import json
import zipfile
from pathlib import Path

import nbformat
import pytest

from ascend_sim.course.cli import main
from ascend_sim.course.commands.progress import measure
from ascend_sim.course.grading.cells import excerpt, exercises_in, read_cells
from ascend_sim.course.grading.outcomes import GradeStatus
from ascend_sim.course.workfolder import prepare
from ascend_sim.display.progress_bar import command_bar
from tests.support.classroom import load, put_all, table

NAME = "05_tails_and_cores.ipynb"
OWN, ADDED = f"exercises/{NAME}", "exercises/05_tails_and_cores.new-1.ipynb"
OLD, NEW = {"05.1", "05.2", "05.3", "05.4"}, {"05.5", "05.6", "05.7", "05.8"}
ANSWERED = Path(__file__).parents[1] / "compatibility/840fc75/solved-exercises.zip"


@pytest.fixture
def work(tmp_path):
    """With that release's notebook for lesson 05, in which all four exercises are solved."""
    with zipfile.ZipFile(ANSWERED) as archive:
        archive.extract(OWN, tmp_path / "work")
    return tmp_path / "work"


def held(path):
    return exercises_in(read_cells(path.read_bytes()))


def outcomes(work):
    marked = measure(work, command_bar)._marked
    return marked, {t.id: o for t, o in marked.outcomes.items() if t.id.startswith("05.")}


def test_they_arrive_once_and_the_answers_are_not_touched(work):
    before = (work / OWN).read_bytes()
    prepared = prepare(work)
    assert prepared.added == [ADDED] and ADDED in prepared.summary()
    assert (held(work / OWN), held(work / ADDED)) == (OLD, NEW)
    nbformat.validate(nbformat.read(work / ADDED, as_version=4))
    assert prepare(work).added == []
    assert (work / OWN).read_bytes() == before


def test_progress_keeps_the_passes_and_points_to_the_new_notebook(work, capsys):
    _, before = outcomes(work)
    assert {name for name, outcome in before.items() if outcome.passed} == OLD
    assert {before[name].status for name in NEW} == {GradeStatus.MISSING}
    assert not any(before[name].begun for name in NEW)

    prepare(work)
    marked, after = outcomes(work)
    assert [after[name] for name in OLD] == [before[name] for name in OLD]
    assert {(after[n].status, after[n].notebook) for n in NEW} == {(GradeStatus.NOT_STARTED, ADDED)}
    assert marked.submission.notes == []
    assert main(["submit", str(work), "--name=a", "--out", str(work.parent)]) == 0
    assert f"{ADDED}  (untouched)" in capsys.readouterr().out


def test_answers_in_both_notebooks_are_handed_in_and_marked(work, tmp_path):
    prepare(work)
    solved = load("solutions", NAME)
    kept = excerpt(read_cells(json.dumps(solved).encode()), NEW)
    solved["cells"] = [{**solved["cells"][index], "metadata": {}} for index in kept]
    put_all(work, {ADDED: json.dumps(solved).encode()})
    handed_in, results = tmp_path / "class", tmp_path / "results"
    assert main(["submit", str(work), "--name=a", "--out", str(handed_in)]) == 0
    assert main(["grade", str(handed_in), "--out", str(results), "--only", "05"]) == 0
    (row,) = table(results / "summary.csv")
    passed = [row[f"{level}_passed"] for level in ("core", "extra", "drill", "project")]
    assert (row["mark"], passed, row["notes"]) == ("100.0", ["3", "1", "3", "1"], "")


def test_a_restored_notebook_needs_no_other(work):
    assert main(["restore", "05", str(work)]) == 0
    assert prepare(work).added == []


def test_a_damaged_notebook_is_left_alone(work):
    (work / OWN).write_bytes(b'{"cells": [')
    assert prepare(work).added == []
    assert (work / OWN).read_bytes() == b'{"cells": ['


def test_a_folder_without_solutions_gets_no_link_to_them(work):
    prepare(work, solutions=False)
    assert "../solutions/" not in (work / ADDED).read_text(encoding="utf-8")
