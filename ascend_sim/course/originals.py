"""The course's own files, and the form in which a learner gets them."""

import json
import re
from pathlib import Path

from ascend_sim.course.errors import WorkFolderError

PARTS = ("notebooks", "exercises", "solutions", "docs")
WORK_FOLDER = "ascend-work"  # unless the learner names another
PROJECTS = "projects"  # beside a notebook, the folder of the operator projects that its cells write

# Most lessons give the link in brackets, which go with it.
_SOLUTION_LINK = re.compile(
    r" ?\(\[[^\]]*\]\(\.\./solutions/[^)]*\)\)|\[([^\]]*)\]\(\.\./solutions/[^)]*\)"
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
    generated = ("/.", "/__pycache__/", f"/{PROJECTS}/")
    return sorted(name for name in names if not any(each in name for each in generated))


def fresh_copy(path: Path, with_solutions: bool) -> bytes:
    """A file of the course as a learner gets it: no outputs, and no link that leads nowhere."""
    try:
        if path.suffix != ".ipynb":
            return path.read_bytes()
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)
            elif not with_solutions:
                text = _SOLUTION_LINK.sub(r"\1", "".join(cell["source"]))
                cell["source"] = text.splitlines(keepends=True)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged_course(path, str(error)) from error
    return (json.dumps(notebook, ensure_ascii=False, indent=1) + "\n").encode()


def damaged_course(path: Path, reason: str) -> WorkFolderError:
    return WorkFolderError(
        f"the course's own {path} cannot be read ({reason}); restore it or install again"
    )
