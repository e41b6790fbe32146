"""The work folder: what is copied into it, and what is never touched."""

import errno
import os
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from ascend_sim.course import upgrades
from ascend_sim.course.origins import RECORD
from ascend_sim.course.workfolder import WorkFolderError, prepare

NOTEBOOKS = [f"{part}/00_a.ipynb" for part in ("exercises", "notebooks", "solutions")]
FILES = ["docs/img/a.png", *NOTEBOOKS]


@pytest.fixture
def course(tmp_path):
    root = tmp_path / "course"
    cell = new_code_cell("print('哈希')", execution_count=1, metadata={"tags": ["check"]})
    cell.outputs = [new_output("stream", text="哈希\n")]
    for name in [*NOTEBOOKS, "notebooks/.ipynb_checkpoints/00_a-checkpoint.ipynb"]:
        put(root / name, nbformat.writes(new_notebook(cells=[cell])))
    put(root / "docs/img/a.png", "picture")
    return root


@pytest.fixture
def work(tmp_path):
    return tmp_path / "repository" / "我的 课程"


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def seen_by_git(repository):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    subprocess.run(["git", "init", "-q"], cwd=repository, check=True)
    command = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore"]
    return subprocess.check_output(command, cwd=repository, encoding="utf-8").splitlines()


def test_the_course_is_copied_with_outputs_cleared(course, work):
    originals = contents(course)
    prepared = prepare(work, course)
    assert (prepared.copied, prepared.kept) == (FILES, [])
    assert prepared.first_lesson == "notebooks/00_a.ipynb"
    hidden = [".ascend-sim/.gitignore", ".ascend-sim/language", RECORD]
    assert sorted(contents(work)) == [*hidden, ".gitignore", *FILES]
    assert contents(course) == originals
    for name in NOTEBOOKS:
        (cell,) = nbformat.read(work / name, as_version=4).cells
        assert (cell.source, cell.metadata.tags) == ("print('哈希')", ["check"])
        assert (cell.outputs, cell.execution_count) == ([], None)


@pytest.mark.parametrize("hard_links", [True, False])
def test_a_second_start_adds_only_what_is_missing(course, work, hard_links, monkeypatch):
    def no_links(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not hard_links:
        monkeypatch.setattr(os, "link", no_links)
    prepare(work, course)
    put(work / "exercises/00_a.ipynb", "my answer, not even valid JSON")
    expected = contents(work)
    (work / "notebooks/00_a.ipynb").unlink()
    summary = prepare(work, course).summary()
    assert contents(work) == expected
    assert "Copied 1 file: notebooks/00_a.ipynb" in summary
    assert "Kept 3 files" in summary


def test_a_file_saved_during_the_copy_wins(course, work, monkeypatch):
    def save_meanwhile(path, _):
        put(work / path.relative_to(course), "mine")
        return b"the course's"

    monkeypatch.setattr(upgrades, "fresh_copy", save_meanwhile)
    assert prepare(work, course).kept == FILES
    assert {contents(work)[name] for name in FILES} == {b"mine"}


def test_a_full_disk_leaves_no_half_written_file(course, work, monkeypatch):
    prepare(work, course)
    (work / "notebooks/00_a.ipynb").unlink()
    before, write = contents(work), Path.write_bytes

    def write_half(path, content):
        write(path, content[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(WorkFolderError, match="No space left"):
        prepare(work, course)
    assert contents(work) == before


def test_git_ignores_a_new_folder_and_what_is_saved_in_it(course, work):
    prepare(work, course)
    put(work / "Untitled.ipynb", "{}")
    assert seen_by_git(work.parent) == []


@pytest.mark.parametrize("own", [["notes.txt"], [".gitignore", "docs/mine.md"]])
def test_among_a_learners_files_git_ignores_only_the_course(course, work, own):
    for name in own:
        put(work / name, "mine")
    prepare(work, course)
    assert seen_by_git(work) == own
    assert {contents(work)[name] for name in own} == {b"mine"}


@pytest.mark.parametrize("inside", [".", "notebooks", "docs/new", "notebooks/.."])
def test_the_originals_are_refused(course, inside):
    before = contents(course)
    with pytest.raises(WorkFolderError, match="originals"):
        prepare(course / inside, course)
    assert contents(course) == before


def test_any_checkout_is_refused(course, work):
    put(work / "ascend_sim/course/workfolder.py", "")
    with pytest.raises(WorkFolderError, match="originals"):
        prepare(work, course)


@pytest.mark.parametrize(("file", "folder"), [("a", "a"), ("a", "a/b"), ("a/docs", "a")])
def test_a_file_in_the_way_is_named(course, work, file, folder):
    put(work / file, "mine")
    with pytest.raises(WorkFolderError, match=f"{Path(file).name} is a file"):
        prepare(work / folder, course)
    assert contents(work) == {file: b"mine"}


def test_a_folder_that_cannot_be_written_is_named(course, work):
    prepare(work, course)
    work.chmod(0o555)
    try:
        if os.access(work, os.W_OK):
            pytest.skip("this user can write to a read-only folder")
        with pytest.raises(WorkFolderError, match="cannot write to .*课程: Permission denied"):
            prepare(work, course)
    finally:
        work.chmod(0o755)


def test_a_damaged_or_missing_course_is_named(course, work, tmp_path):
    put(course / "notebooks/00_a.ipynb", "<<<<<<< HEAD")
    with pytest.raises(WorkFolderError, match="00_a.ipynb cannot be read"):
        prepare(work, course)
    with pytest.raises(WorkFolderError, match="no lessons"):
        prepare(work, tmp_path / "nothing")
