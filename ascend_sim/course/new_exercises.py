"""A notebook of new exercises, for a learner whose own notebook is older and is never changed."""

import json
from contextlib import suppress
from pathlib import Path

from ascend_sim.course.grading.cells import excerpt, exercises_in, read_cells
from ascend_sim.course.grading.defects import Unusable
from ascend_sim.course.originals import fresh_copy
from ascend_sim.course.whole_files import add_file, first_free
from ascend_sim.i18n import N_

_NOTE = N_(
    "> **New exercises.** The course added these after you began [{file}]({file}). Your answers "
    "there stay as they are. `progress()` and `submit` count both notebooks."
)


def add_new_exercises(folder: Path, name: str, original: Path, with_solutions: bool) -> str | None:
    """Put beside the learner's file `name` the exercises that it lacks. Returns the new name."""
    own = folder / name
    if own.parent.name != "exercises" or own.suffix != ".ipynb":
        return None
    fresh = fresh_copy(original, with_solutions)
    # A notebook that cannot be read may hold any exercise. A full disk must not stop the course.
    with suppress(Unusable, OSError):
        given = read_cells(fresh)
        new = exercises_in(given)
        for path in own.parent.glob(f"{own.stem}*.ipynb"):
            new -= exercises_in(read_cells(path.read_bytes()))
        if new:
            notebook = json.loads(fresh)
            title, *rest = (notebook["cells"][index] for index in excerpt(given, new))
            text = _NOTE.text({"file": own.name})
            note = {"cell_type": "markdown", "id": "new", "metadata": {}, "source": text}
            notebook["cells"] = [title, note, *rest]
            path = first_free(lambda number: own.with_suffix(f".new-{number}.ipynb"))
            if add_file(path, (json.dumps(notebook, ensure_ascii=False, indent=1) + "\n").encode()):
                return path.relative_to(folder).as_posix()
    return None
