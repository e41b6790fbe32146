"""The grader reads a Chinese notebook as it reads the English one."""

from datetime import datetime
from types import SimpleNamespace

import pytest
from record_release import digests

from ascend_sim.course import CheckFailed, check, cpp_cells
from ascend_sim.course.checks.stubs import is_cpp_stub
from ascend_sim.course.grading import syllabus
from ascend_sim.course.grading.cells import NotebookCell, code_of, excerpt, read_cells
from ascend_sim.course.grading.plan import is_begun, with_helpers
from ascend_sim.course.grading.submissions import Notebook
from ascend_sim.course.originals import fresh_copy
from ascend_sim.course.origins import file_digest
from ascend_sim.i18n import speaking
from tests.support.classroom import NAME, put_all
from tests.support.solutions import ROOT, run_source

each_lesson = pytest.mark.parametrize("lesson", syllabus.lessons(), ids=lambda each: each.number)


def cells_in(folder, lesson):
    return read_cells((ROOT / folder / f"{lesson.stem}.ipynb").read_bytes())


def as_read(cells):
    """All that the grader takes from each cell's text."""
    return [
        (
            *(c.number, c.tags, c.checks, c.headings, c.names, c.inert_functions, c.is_compiled),
            [helper.number for helper in with_helpers(cells, [c] * bool(c.names))],
        )
        for c in cells
    ]


@each_lesson
def test_both_editions_are_read_alike(lesson):
    assert as_read(cells_in("exercises/zh", lesson)) == as_read(lesson.cells)
    assert syllabus.lessons_in(cells_in("exercises/zh", lesson), "作业.ipynb") == [lesson]
    assert syllabus.lessons_in(cells_in("notebooks/zh", lesson), f"{lesson.stem}.ipynb") == []


@each_lesson
def test_a_chinese_notebook_is_untouched_until_its_code_changes(lesson):
    def is_untouched(cells):
        return Notebook(NAME, datetime.now(), tuple(cells)).is_untouched(lesson)

    cells, last = cells_in("exercises/zh", lesson), lesson.tasks[-1]
    assert is_untouched(cells) and is_untouched(cells[i] for i in excerpt(cells, {last.id}))
    asking = (*cells, NotebookCell('asc.set_language("en")', 99))
    assert not any(is_begun(asking, task, lesson) for task in lesson.tasks)
    answered = (*cells, NotebookCell(f"{last.answer} = print", 99))
    assert is_begun(answered, last, lesson) and not is_untouched(answered)


@each_lesson
def test_a_chinese_stub_is_not_started(lesson):
    cells = [cell for cell in cells_in("exercises/zh", lesson) if cell.number]
    for cell in cells:
        if cpp_cells.STUBS["zh"] in cell.source:
            assert is_cpp_stub(SimpleNamespace(cell=cell.source))
            assert not is_cpp_stub(SimpleNamespace(cell=f"{cell.source}\nint mine;"))
    if lesson.uses_cpp:
        return
    names = {"__name__": "__main__"}
    with speaking("en"):  # which undoes the notebook's choice
        for above, cell in zip([NotebookCell(""), *cells], cells, strict=False):
            if not cell.checks:
                run_source(cell.source, names, f"<{lesson.stem} in Chinese, cell {cell.number}>")
            elif "raise NotImplementedError" in above.source:
                ((exercise, answer),) = cell.checks
                with pytest.raises(CheckFailed, match=f"练习 {exercise}：尚未开始"):
                    check(exercise, names[answer])


def test_a_lessons_title_follows_the_language():
    lesson = syllabus.lessons()[4]
    with speaking("zh"):
        assert cells_in("notebooks/zh", lesson)[0].source.startswith(f"# 04 · {lesson.title}\n")
    assert lesson.label == "04 Tiling and double buffering"


def test_a_release_records_both_editions(tmp_path, monkeypatch):
    paths = [ROOT / "exercises" / NAME, ROOT / "exercises" / "zh" / NAME]
    newer = {path.relative_to(ROOT): path.read_bytes().replace(b"rows", b"ids") for path in paths}
    release = digests(put_all(tmp_path, newer))
    monkeypatch.setattr(syllabus, "releases", lambda: {"newer": release})
    for name, content in newer.items():
        assert code_of(read_cells(content)) in syllabus.lessons()[0].given_code
        given = fresh_copy(tmp_path / name, with_solutions=True)
        assert file_digest(NAME, given) in release["files"][f"exercises/{NAME}"]
