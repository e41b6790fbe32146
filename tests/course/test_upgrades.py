"""A correction reaches every file that the learner has not changed, and no other."""

import errno
import itertools
import json
import shutil
from pathlib import Path

import pytest

from ascend_sim.course import origins
from ascend_sim.course.workfolder import NO_SOLUTIONS, prepare
from tests.support.classroom import bare, code, put_all

LESSON, EXERCISE, SOLUTION = (f"{p}/00_a.ipynb" for p in ("notebooks", "exercises", "solutions"))
PAGE = "docs/errors.md"
ALL = [PAGE, EXERCISE, LESSON, SOLUTION]


def text(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


@pytest.fixture
def release(tmp_path):
    def release(version):
        notebook = bare(
            text("# 哈希 ([answers](../solutions/00_a.ipynb))"), f"x = {version}\ny = 0"
        )
        files = dict.fromkeys(ALL, notebook) | {PAGE: b"# Errors\nVersion %d\n" % version}
        return put_all(tmp_path / "course", files)

    return release


@pytest.fixture
def work(tmp_path, release):
    return prepare(tmp_path / "work", release(1)).folder


def edit(path, change):
    notebook = json.loads(path.read_bytes())
    change(notebook["cells"])
    path.write_bytes(json.dumps(notebook).encode())


def run_it(cells):
    cells[1].update(execution_count=3, outputs=[{"output_type": "stream"}], id="new")
    cells[1].update(source=cells[1]["source"].splitlines(keepends=True), metadata={"a": True})
    cells.append(code(""))


def version_of(path):
    return next(
        v for v in (3, 2, 1) if any(w % v in path.read_bytes() for w in (b"x = %d", b"n %d"))
    )


def test_unchanged_files_are_refreshed_and_named(work, release):
    edit(work / LESSON, run_it)
    (work / PAGE).write_bytes(b"\xef\xbb\xbf" + (work / PAGE).read_bytes().replace(b"\n", b"\r\n"))
    prepared = prepare(work, release(2))
    assert (prepared.refreshed, prepared.outdated) == (ALL, [])
    assert [version_of(work / name) for name in ALL] == [2] * 4
    assert all(name in prepared.summary() for name in ALL)
    assert prepare(work, release(2)).kept == ALL


def test_a_notebook_keeps_its_outputs_while_the_course_has_no_newer_one(work, release):
    edit(work / LESSON, run_it)
    before = (work / LESSON).read_bytes()
    assert prepare(work, release(1)).refreshed == []
    assert (work / LESSON).read_bytes() == before


@pytest.mark.parametrize(
    "change",
    [
        lambda cells: cells[1].update(source="x = 1\ny = 5"),
        lambda cells: cells[1].update(source="x = 1\n# mine\ny = 0"),
        lambda cells: cells[1].update(source="x = 1\n  y = 0"),
        lambda cells: cells[1].update(cell_type="raw"),
        lambda cells: cells.append(text("my notes")),
        lambda cells: cells.reverse(),
        lambda cells: cells.pop(),
        lambda cells: cells.append(None),
    ],
)
def test_a_changed_file_is_kept_and_named_only_if_a_newer_one_exists(work, release, change):
    edit(work / EXERCISE, change)
    mine = (work / EXERCISE).read_bytes()
    assert prepare(work, release(1)).outdated == []
    for version in (2, 2, 3):
        prepared = prepare(work, release(version))
        assert prepared.outdated == [EXERCISE]
        assert f"restore {EXERCISE} " in prepared.summary()
    assert (work / EXERCISE).read_bytes() == mine


@pytest.mark.parametrize(
    "record", [b"", b"[]", b'{"format": 1, "files": {"a": 1}}', b'{"format": 9}']
)
def test_a_damaged_record_loses_nothing_and_heals(work, release, record):
    (work / origins.RECORD).write_bytes(record)
    (work / PAGE).write_bytes(b"mine")
    prepare(work, release(1))
    assert prepare(work, release(2)).refreshed == ALL[1:]
    assert (work / PAGE).read_bytes() == b"mine"


def test_a_folder_without_solutions_is_refreshed_and_later_gets_its_links(tmp_path, release):
    work = prepare(tmp_path / "work", release(1), solutions=False).folder
    assert prepare(work, release(2)).refreshed == ALL[:3]
    assert b"../solutions" not in (work / LESSON).read_bytes()
    edit(work / EXERCISE, lambda cells: cells.append(code("mine")))
    (work / NO_SOLUTIONS).unlink()
    prepared = prepare(work, release(2))
    assert (prepared.copied, prepared.refreshed, prepared.outdated) == ([SOLUTION], [LESSON], [])


def test_an_upgrade_can_be_interrupted_at_any_write(work, release, tmp_path, monkeypatch):
    edit(work / EXERCISE, lambda cells: cells.append(code("mine")))
    mine = (work / EXERCISE).read_bytes()
    for writes in itertools.count():
        copy, course = Path(shutil.copytree(work, tmp_path / f"copy{writes}")), release(2)
        with monkeypatch.context() as patch:
            stop_after(patch, writes, KeyboardInterrupt())
            try:
                prepare(copy, course)
                break
            except KeyboardInterrupt:
                pass
        assert all(version_of(copy / name) in (1, 2) for name in ALL)
        assert prepare(copy, release(3)).outdated == [EXERCISE]
        assert [version_of(copy / name) for name in ALL] == [3, 1, 3, 3]
        assert (copy / EXERCISE).read_bytes() == mine
    assert writes >= 5


def stop_after(patch, writes, error):
    write, count = Path.write_bytes, itertools.count()

    def write_half(path, content):
        if next(count) < writes:
            return write(path, content)
        write(path, content[: len(content) // 2])
        raise error

    patch.setattr(Path, "write_bytes", write_half)


def test_a_disk_that_fills_up_leaves_the_old_files_and_the_course_starts(
    work, release, monkeypatch
):
    course = release(2)
    stop_after(monkeypatch, 2, OSError(errno.ENOSPC, "No space left on device"))
    assert f"{PAGE} could not be refreshed (No space" in prepare(work, course).summary()
    assert [version_of(work / name) for name in ALL] == [1] * 4


def test_a_file_saved_during_the_upgrade_wins(work, release, monkeypatch):
    course = release(2)
    monkeypatch.setattr("os.fsync", lambda _: (work / EXERCISE).write_bytes(b"mine"))
    assert prepare(work, course).outdated == [EXERCISE]
    assert (work / EXERCISE).read_bytes() == b"mine"
