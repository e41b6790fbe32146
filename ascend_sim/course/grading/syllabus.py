"""What there is to grade, read from the catalogue and the course's own exercise notebooks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ascend_sim.course.checks.exercise import Level
from ascend_sim.course.errors import CommandError
from ascend_sim.course.exercises import catalogue
from ascend_sim.course.grading.cells import NotebookCell, code_of, read_cells
from ascend_sim.course.grading.defects import Unusable
from ascend_sim.course.originals import course_root, damaged_course, original
from ascend_sim.course.origins import releases
from ascend_sim.i18n import LANGUAGES, N_, language, listed, tr, translated

_TITLE = re.compile(r"# (\d\d) · ")
_IMPORT = "import ascend_sim as asc"  # not prose


@dataclass(frozen=True)
class GradedTask:
    """An exercise, with the name of the function that its check cell passes to `check`."""

    id: str
    level: Level
    timed: bool
    answer: str

    @property
    def title(self) -> str:
        return translated(catalogue()[self.id].title)

    @property
    def core(self) -> bool:
        return self.level is Level.CORE

    @property
    def label(self) -> str:
        return f"{self.id} {self.title}"

    def check_line(self, seed: int, answer: str = "") -> str:
        return f'check("{self.id}", {answer or self.answer}, seed={seed})'


@dataclass(frozen=True)
class Lesson:
    """`cells` are those of its untouched exercise notebook, in English."""

    stem: str
    cells: tuple[NotebookCell, ...]
    tasks: tuple[GradedTask, ...]
    taught: frozenset[str] = frozenset()  # what the lesson itself defines and checks
    uses_cpp: bool = False  # only then are its notebooks' `%%ascendc` cells compiled
    translations: tuple[tuple[NotebookCell, ...], ...] = ()  # `cells` in the other editions

    @property
    def number(self) -> str:
        return self.stem[:2]

    @property
    def title(self) -> str:
        return _title_of(self.stem, language())

    @property
    def label(self) -> str:
        return f"{self.number} {self.title}"

    @property
    def editions(self) -> tuple[tuple[NotebookCell, ...], ...]:
        return (self.cells, *self.translations)

    @property
    def given_code(self) -> list[tuple[str, ...]]:
        """The digests of the untouched notebook's code cells, in each edition and each release."""
        recorded = (item for release in releases().values() for item in release["code"].items())
        earlier = (tuple(code) for name, code in recorded if Path(name).name == self.stem)
        return [*map(code_of, self.editions), *earlier]

    def setup(self) -> list[str]:
        """The code above the first exercise: its imports and helpers.

        Each learner gets what any edition has there, and a translation adds one import.
        """
        first = next((i for i, cell in enumerate(self.cells) if cell.headings), 0)
        return [_IMPORT, *(cell.source for cell in self.cells[:first] if cell.number)]


@cache
def lessons() -> tuple[Lesson, ...]:
    root, known, found = course_root(), catalogue(), []
    for path in sorted((root / "exercises").glob("[0-9][0-9]_*.ipynb")):
        cells = _course_cells(path)
        calls = dict(call for cell in cells if "check" in cell.tags for call in cell.checks)
        tasks = tuple(
            GradedTask(name, known[name].level, bool(known[name].budget), answer)
            for name, answer in sorted(calls.items())
            if name in known
        )
        if tasks:
            names = _names_and_checks(_lesson_cells(path.stem, "en"))
            uses_cpp = any(known[t.id].cpp for t in tasks) or any(c.is_compiled for c in cells)
            others = {original(root, f"exercises/{path.name}", each) for each in LANGUAGES} - {path}
            translations = tuple(map(_course_cells, sorted(others)))
            found.append(Lesson(path.stem, cells, tasks, names, uses_cpp, translations))
    if not found:
        raise CommandError(
            tr("there are no exercises in {root}; install ascend-sim again", root=root)
        )
    return tuple(found)


def select(only: Sequence[str]) -> list[Lesson]:
    """The lessons, cut down to what `--only` names: a level, 03, 00-05 or 03.2, with commas."""
    words = [word for given in only for word in re.split(r"[,，\s]+", given.lower()) if word]
    levels = [level for level in Level if level in words]
    wanted = {name for word in words if word not in levels for name in _named_by(word)}

    def is_wanted(task: GradedTask) -> bool:
        return (task.level in levels or not levels) and (task.id in wanted or not wanted)

    cut = (replace(each, tasks=tuple(filter(is_wanted, each.tasks))) for each in lessons())
    if chosen := [lesson for lesson in cut if lesson.tasks]:
        return chosen
    problem = N_("--only {given} picks no {levels} exercise; leave out `{levels}`")
    raise CommandError(problem.text({"given": ",".join(words), "levels": ",".join(levels)}))


def lessons_in(cells: tuple[NotebookCell, ...], file_name: str) -> list[Lesson]:
    """Whose exercises a notebook holds: by their ids, else by what it defines, else its name."""
    # A lesson has the same file name as its exercises, and may define the same functions.
    titles = {title[1] for cell in cells if (title := _TITLE.match(_first_line(cell)))}
    taught = {name for lesson in lessons() if lesson.number in titles for name in lesson.taught}
    names = _names_and_checks(cells) - taught
    ids = names | {name for cell in cells for name in cell.headings}

    def likeness(lesson: Lesson) -> tuple[int, bool]:
        named = lesson is lesson_named(file_name)
        defined = sum((t.answer in names) + (f"{t.answer}_spec" in names) for t in lesson.tasks)
        # One name alone, such as `find`, could be anybody's.
        return defined * (named or defined > 1), named and not titles

    held = [lesson for lesson in lessons() if any(task.id in ids for task in lesson.tasks)]
    best = max(lessons(), key=likeness)
    return held or [best] * any(likeness(best))


def lesson_named(file_name: str) -> Lesson | None:
    return next((lesson for lesson in lessons() if lesson.stem in file_name.lower()), None)


def without_lesson(file_name: str) -> str:
    """What a notebook's name has besides its lesson's: 赵六 in 赵六-00_tour (1).ipynb."""
    name = re.sub(r"(?i)(\s*\(\d\d?\))?\.ipynb.*", "", file_name)
    if lesson := lesson_named(name):
        name = re.sub(re.escape(lesson.stem), " ", name, flags=re.IGNORECASE)
    return name.strip(" -_.+")


def _named_by(word: str) -> list[str]:
    ids = [task.id for lesson in lessons() for task in lesson.tasks]
    found: list[str] = []
    if span := re.fullmatch(r"(\d\d?)(?:-(\d\d?)|_[\w.]+)?", word):
        found = [name for name in ids if int(span[1]) <= int(name[:2]) <= int(span[2] or span[1])]
    elif re.fullmatch(r"\d\d?\.\d+", word):
        found = [name for name in ids if name in (word, f"0{word}")]
    if not found:
        problem = N_(
            "--only {word} names nothing in the course. Give levels ({levels}), lessons from "
            "{first} to {last}, or exercises, with commas: --only core,00-05,07 or --only 03.2"
        )
        facts = {"levels": listed(Level), "first": ids[0][:2], "last": ids[-1][:2]}
        raise CommandError(problem.text({"word": word, **facts}))
    return found


def _names_and_checks(cells: tuple[NotebookCell, ...]) -> frozenset[str]:
    return frozenset(name for cell in cells for name in (*cell.names, *dict(cell.checks)))


def _first_line(cell: NotebookCell) -> str:
    return "" if cell.number else cell.source.strip().partition("\n")[0]


@cache
def _title_of(stem: str, edition: str) -> str:
    return re.sub(r"^#+\s*\d*\W*", "", _first_line(_lesson_cells(stem, edition)[0])) or stem


def _lesson_cells(stem: str, edition: str) -> tuple[NotebookCell, ...]:
    path = original(course_root(), f"notebooks/{stem}.ipynb", edition)
    return _course_cells(path) if path.exists() else (NotebookCell(""),)


def _course_cells(path: Path) -> tuple[NotebookCell, ...]:
    try:
        return read_cells(path.read_bytes())
    except OSError as error:
        raise damaged_course(path, str(error)) from error
    except Unusable as unusable:
        raise damaged_course(path, unusable.about(path.name)) from unusable
