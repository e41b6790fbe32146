"""The course's own files, and the form in which a learner gets them."""

import json
import re
from pathlib import Path

from ascend_sim.course.errors import WorkFolderError
from ascend_sim.i18n import N_

PARTS = ("notebooks", "exercises", "solutions", "docs")
WORK_FOLDER = "ascend-work"  # unless the learner names another
PROJECTS = "projects"  # beside a notebook, the folder of the operator projects that its cells write
CHINESE = "zh"  # in each part, the folder of its Chinese edition

_SIGN_OF_CHINESE = re.compile(rb'\A<!-- en |asc\.set_language\(\\"zh\\"\)')
_LINK_OUT_OF_CHINESE = re.compile(r"(?<=\]\()\.\./((?:\.\./\w+/)?)(?:zh/)?")
_LINK_TO_CHINESE = re.compile(r"\[中文版\]\(zh/[^)]*\)")
_WAY_TO_CHINESE = "中文版：`ascend-sim lab --lang zh`"

# Most lessons give the link in brackets, which go with it.
_SOLUTION_LINK = re.compile(
    r" ?[(（]\[[^\]]*\]\(\.\./solutions/[^)]*\)[)）]|\[([^\]]*)\]\(\.\./solutions/[^)]*\)"
)


def course_root() -> Path:
    """The folder that holds the course: inside the package, or the checkout around it."""
    here = Path(__file__).resolve().parent
    return here / "material" if (here / "material").is_dir() else here.parents[1]


def course_files(source: Path, with_solutions: bool = True) -> list[str]:
    """Their names, relative to `source` and with forward slashes."""
    parts = (part for part in PARTS if with_solutions or part != "solutions")
    found = (path for part in parts for path in (source / part).rglob("*") if path.is_file())
    names = (path.relative_to(source).as_posix() for path in found)
    generated = ("/.", "/__pycache__/", f"/{PROJECTS}/", f"/{CHINESE}/")
    return sorted(name for name in names if not any(each in name for each in generated))


def original(source: Path, name: str, language: str) -> Path:
    """The file that a work folder in `language` has as `name`. A few pages are only in English."""
    english = source / name
    edition = english.parent / language / english.name
    return edition if edition.is_file() else english


def edition_of(content: bytes) -> str:
    """The language of a notebook or a page, even after a learner has changed it."""
    return CHINESE if _SIGN_OF_CHINESE.search(content) else "en"


def fresh_copy(path: Path, with_solutions: bool) -> bytes:
    """A file of the course as a learner gets it: no outputs, and no link that leads nowhere."""
    try:
        if path.suffix != ".ipynb":
            content = path.read_bytes()
            return _relinked(content.decode(), path).encode() if path.suffix == ".md" else content
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)
            else:
                text = _relinked("".join(cell["source"]), path)
                text = text if with_solutions else _SOLUTION_LINK.sub(r"\1", text)
                cell["source"] = text.splitlines(keepends=True)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged_course(path, str(error)) from error
    return (json.dumps(notebook, ensure_ascii=False, indent=1) + "\n").encode()


def _relinked(text: str, path: Path) -> str:
    """A work folder holds one edition, with no folder for its language."""
    if path.parent.name == CHINESE:
        return _LINK_OUT_OF_CHINESE.sub(r"\1", text)
    return _LINK_TO_CHINESE.sub(_WAY_TO_CHINESE, text)


def damaged_course(path: Path, reason: str) -> WorkFolderError:
    problem = N_("the course's own {path} cannot be read ({reason}); restore it or install again")
    return WorkFolderError(problem.text({"path": path, "reason": reason}))
