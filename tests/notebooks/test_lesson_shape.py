"""What every lesson and exercise notebook has: honest minutes, questions, help, shared helpers."""

import ast
import importlib
import inspect
import re
from functools import cache

import pytest
from lesson_minutes import MOST_MINUTES, core_minutes
from notebook_files import read

from ascend_sim.course import cpp_cells, helpers
from tests.support.lessons import PATHS
from tests.support.solutions import ROOT

each_lesson = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.name[:2])
HELPERS = {name: f for name, f in vars(helpers).items() if inspect.isfunction(f)}


def sources(path, kind):
    return [cell.source for cell in read(path).cells if cell.cell_type == kind]


@cache
def functions(path):
    python = (s for s in sources(path, "code") if not cpp_cells.holds_cpp(s))
    trees = (ast.parse(re.sub(r"(?m)^%.*", "", source)) for source in python)
    return [node for tree in trees for node in tree.body if isinstance(node, ast.FunctionDef)]


def code_of(function):
    """Without its docstring and its types."""
    body = function.body[bool(ast.get_docstring(function)) :]
    return [argument.arg for argument in function.args.args], list(map(ast.unparse, body))


@each_lesson
def test_a_lesson_fits_the_minutes_that_it_states(path):
    stated = int(re.search(r"about (\d+) minutes", sources(path, "markdown")[0])[1])
    reckoned = core_minutes(read(path))
    assert reckoned <= MOST_MINUTES
    assert abs(stated - reckoned) <= 3


@each_lesson
def test_a_lesson_ends_with_its_own_questions(path):
    number = path.name[:2]
    assert [s for s in sources(path, "code") if "quiz(" in s] == [f'quiz("{number}")']
    asked = importlib.import_module(f"ascend_sim.course.questions.lesson{number}").QUESTIONS
    assert 2 <= len(asked) <= 3 and all(len(question.wrong) >= 2 for question in asked)


@each_lesson
@pytest.mark.parametrize("folder", ["notebooks", "exercises"])
def test_help_is_linked_from_the_first_cell(path, folder):
    opening = sources(ROOT / folder / path.name, "markdown")[0]
    for page in ("glossary", "errors", "cheat-sheet"):
        assert f"](../docs/{page}.md)" in opening


@each_lesson
@pytest.mark.parametrize("folder", ["notebooks", "exercises"])
def test_no_notebook_opens_with_a_wall_of_code(path, folder):
    first = sources(ROOT / folder / path.name, "code")[0]
    assert sum(bool(line.strip()) for line in first.splitlines()) <= 20


@each_lesson
def test_progress_is_at_the_foot_of_the_exercises(path):
    assert "progress()" in sources(ROOT / "exercises" / path.name, "code")[-1]


@pytest.mark.parametrize("name", HELPERS)
def test_a_helper_is_the_code_of_the_one_lesson_that_teaches_it(name):
    helper = code_of(ast.parse(inspect.getsource(HELPERS[name])).body[0])
    notebooks = [*PATHS, *sorted(ROOT.glob("exercises/*.ipynb"))]
    same = [p for p in notebooks for f in functions(p) if f.name == name and code_of(f) == helper]
    assert [path.parent.name for path in same] == ["notebooks"], same
