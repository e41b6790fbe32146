"""The committed notebooks are complete, current and fit to be read anywhere."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import mistune
import nbformat
import pytest
from notebook_files import BEGIN, CPP_BEGIN, CPP_END, END, STUBS, exercise_from
from notebook_files import read as read_again

from ascend_sim.course import cpp_cells
from ascend_sim.course.workfolder import PARTS
from tests.support.solutions import ROOT

read = cache(read_again)  # no test here changes a notebook
LESSONS, SOLUTIONS, EXERCISES = (
    sorted(ROOT.glob(f"{part}/*.ipynb")) + sorted(ROOT.glob(f"{part}/zh/*.ipynb"))
    for part in ("notebooks", "solutions", "exercises")
)
MACHINE_PATH = re.compile(
    r"(?<![\w.)\]])/(?:home|Users|root|tmp|work|usr|opt|var|mnt)/"
    r"|\b[A-Z]:\\\w+\\|site-packages|ipykernel_\d"
)
ASSET = re.compile(r"""(?:\bsrc\s*=\s*|\burl\(|<link\b[^>]*\bhref\s*=\s*)["']?([^"')\s>]+)""")
LINK = re.compile(r"""<a\b[^>]*\bhref\s*=\s*["']([^"']+)""")


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: p.relative_to(ROOT).as_posix())


def language_of(path):
    return "zh" if path.parent.name == "zh" else "en"


def in_part(part, path):
    return ROOT.joinpath(part, *path.relative_to(ROOT).parts[1:])


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def outputs(notebook):
    return [output for cell in code_cells(notebook) for output in cell.outputs]


def rendered(notebook):
    """The HTML of the prose and of the outputs."""
    prose = [mistune.html(c.source) for c in notebook.cells if c.cell_type == "markdown"]
    data = [output.get("data", {}) for output in outputs(notebook)]
    shown = [d.get("text/html", "") + mistune.html(d.get("text/markdown", "")) for d in data]
    return "\n".join(prose + shown)


def test_each_lesson_has_its_solution_and_its_exercises():
    names = [path.name for path in LESSONS]
    assert names and names[0].startswith("00_")
    assert names[: len(names) // 2] == names[len(names) // 2 :], "each has a Chinese edition"
    assert [path.name for path in SOLUTIONS] == names
    assert [path.name for path in EXERCISES] == names


@each(SOLUTIONS)
def test_exercises_are_what_the_solution_generates(path):
    saved = read(in_part("exercises", path))
    assert saved == exercise_from(read(path), language_of(path)), (
        "out of date: run `make notebooks`"
    )


@each(EXERCISES)
def test_exercises_give_nothing_away(path):
    exercises, solution = read(path), read(in_part("solutions", path))
    text = "\n".join(cell.source for cell in exercises.cells)
    hidden = [c.source for c in solution.cells if "solution" in c.metadata.get("tags", [])]
    shared = "\n".join(c.source for c in solution.cells if c.source not in hidden)
    answers = re.findall(f"(?:{BEGIN}|{CPP_BEGIN})\n(.*?)(?:{END}|{CPP_END})", shared, re.DOTALL)
    assert hidden, "no cell is tagged `solution`"
    assert not outputs(exercises)
    assert "SOLUTION" not in text
    assert sum(text.count(s[language_of(path)]) for s in (STUBS, cpp_cells.STUBS)) == len(answers)
    assert [secret for secret in hidden + answers if secret.strip() in text] == []


@each(LESSONS + SOLUTIONS)
def test_saved_from_one_clean_run(path):
    notebook = read(path)
    counts = [cell.execution_count for cell in code_cells(notebook)]
    assert counts == list(range(1, len(counts) + 1)), "run `make notebooks`"
    assert outputs(notebook)
    assert [o.ename for o in outputs(notebook) if o.output_type == "error"] == []
    assert [o.text for o in outputs(notebook) if o.get("name") == "stderr"] == []


@each(LESSONS + SOLUTIONS + EXERCISES)
def test_small_valid_and_free_of_widget_state(path):
    notebook = read(path)
    nbformat.validate(notebook)
    assert path.stat().st_size < 1_000_000
    assert notebook.metadata.kernelspec.name == "python3"
    assert "widgets" not in notebook.metadata
    assert "vnd.jupyter.widget" not in path.read_text(encoding="utf-8")


@each(LESSONS + SOLUTIONS + EXERCISES)
def test_no_path_of_the_authors_machine(path):
    notebook = read(path)
    texts = [cell.source for cell in notebook.cells]
    for output in outputs(notebook):
        texts.append(output.get("text", ""))
        texts += [v for kind, v in output.get("data", {}).items() if kind.startswith("text/")]
    lines = re.sub(r"base64,[\w+/=]+", "", "\n".join(texts)).splitlines()
    assert [line for line in lines if MACHINE_PATH.search(line)] == []


@each(LESSONS + SOLUTIONS + EXERCISES)
def test_nothing_is_fetched_from_the_network(path):
    assert [url for url in ASSET.findall(rendered(read(path))) if urlsplit(url).netloc] == []


@each(LESSONS + SOLUTIONS + EXERCISES)
def test_relative_links_resolve_in_a_work_folder(path):
    html = rendered(read(path))
    urls = [urlsplit(url) for url in LINK.findall(html) + ASSET.findall(html)]
    local = [unquote(url.path) for url in urls if url.path and not url.scheme and not url.netloc]
    targets = {link: (path.parent / link).resolve() for link in local}
    assert [link for link, target in targets.items() if not target.exists()] == []
    left_behind = [
        link
        for link, target in targets.items()
        if not any(target.is_relative_to(ROOT / part) for part in PARTS)
    ]
    assert left_behind == [], f"a learner's work folder holds only {', '.join(PARTS)}"
