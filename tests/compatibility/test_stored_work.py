"""What a release wrote for its users still opens whole, and earns the same marks."""

import json
import zipfile
from pathlib import Path

import pytest

from ascend_sim.course.cli import main
from ascend_sim.course.commands.progress import measure
from ascend_sim.course.grading.cells import exercises_in, read_cells
from ascend_sim.course.workfolder import prepare
from ascend_sim.display.progress_bar import command_bar
from tests.support.classroom import NAME, code, load, put_all, table
from tests.support.thorough import thorough

RELEASES = [path.parent for path in sorted(Path(__file__).parent.glob("*/submission.zip"))]
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def assert_same_marks(release, submissions, out):
    grades = table(release / "grades.csv")
    only = ",".join(row["exercise"] for row in grades)
    assert main(["grade", str(submissions), "--out", str(out), "--only", only]) == 0
    for name, words in (("grades.csv", "message"), ("summary.csv", "notes")):
        then, now = table(release / name), table(out / name)
        assert list(now[0])[: len(then[0])] == list(then[0])
        kept = [column for column in then[0] if column != words]
        assert [[row[c] for c in kept] for row in now] == [[row[c] for c in kept] for row in then]


def test_its_submission_gets_the_same_marks(release, tmp_path):
    (learner,) = table(release / "summary.csv")
    handed_in = tmp_path / "class" / f"{learner['learner']}.zip"
    handed_in.parent.mkdir()
    handed_in.write_bytes((release / "submission.zip").read_bytes())
    assert_same_marks(release, handed_in.parent, tmp_path / "results")


def test_its_work_folder_keeps_its_answers_and_its_passes(release, tmp_path, capsys):
    (learner,) = table(release / "summary.csv")
    work, submissions = tmp_path / "ascend-work", tmp_path / "class"
    with zipfile.ZipFile(release / "work-folder.zip") as archive:
        archive.extractall(work)
    notebooks = {path: path.read_bytes() for path in work.rglob("*.ipynb")}

    assert main(["progress", str(work)]) == 0
    assert f"{learner['core_passed']} of 50" in capsys.readouterr().out
    assert main(["submit", str(work), "--name", learner["learner"], "--out", str(submissions)]) == 0
    assert_same_marks(release, submissions, tmp_path / "results")
    assert {path: path.read_bytes() for path in notebooks} == notebooks


def test_its_work_folder_is_upgraded_around_the_answers(release, tmp_path, capsys):
    work, course = tmp_path / "ascend-work", tmp_path / "course"
    with zipfile.ZipFile(release / "work-folder.zip") as archive:
        archive.extractall(work)
    answered = {path: path.read_bytes() for path in work.glob("exercises/*.ipynb")}
    only_run = json.loads((work / "notebooks" / NAME).read_bytes())
    for cell in only_run["cells"]:
        cell.update({"execution_count": 1} if cell["cell_type"] == "code" else {})
    (work / "notebooks" / NAME).write_text(json.dumps(only_run), encoding="utf-8")
    for part in ("notebooks", "exercises"):
        corrected = load(part)
        corrected["cells"].append(code("corrected = True"))
        put_all(course / part, {NAME: json.dumps(corrected).encode()})

    prepared = prepare(work, course)
    assert (prepared.refreshed, prepared.outdated) == ([f"notebooks/{NAME}"], [f"exercises/{NAME}"])
    assert b"corrected = True" in (work / "notebooks" / NAME).read_bytes()
    assert {path: path.read_bytes() for path in answered} == answered

    (learner,) = table(release / "summary.csv")
    assert main(["restore", f"exercises/{NAME}", str(work)]) == 0
    assert main(["progress", str(work)]) == 0
    assert f"{learner['core_passed']} of 50" in capsys.readouterr().out


def test_its_untouched_exercises_are_recognised(release, tmp_path, capsys):
    """`tools/record_release.py COMMIT` writes what this needs."""
    with zipfile.ZipFile(release / "untouched-exercise.zip") as archive:
        archive.extractall(tmp_path)
    (name,) = (path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("exercises/*"))
    assert main(["submit", str(tmp_path), "--name=a", "--out", str(tmp_path)]) == 0
    assert f"{name}  (untouched)" in capsys.readouterr().out
    assert name not in prepare(tmp_path).outdated


@thorough
def test_all_its_solutions_still_pass_and_nothing_newer_is_held_against_them(release, tmp_path):
    with zipfile.ZipFile(release / "solved-exercises.zip") as archive:
        archive.extractall(tmp_path)
    notebooks = (read_cells(path.read_bytes()) for path in tmp_path.glob("exercises/*"))
    released = set().union(*map(exercises_in, notebooks))
    outcomes = measure(tmp_path, command_bar)._marked.outcomes
    assert {task.id for task, outcome in outcomes.items() if outcome.passed} == released
    assert {task.id for task, outcome in outcomes.items() if outcome.begun} == released
    assert {task.id for task in outcomes if task.core} <= released
