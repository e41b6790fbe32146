"""The answers to the exercises: as solved, as given, and edited into mistakes."""

import json
import re
from functools import cache

import pytest

from ascend_sim.course import CheckFailed, check
from tests.support.solutions import OWN_FOLDER, ROOT, exercise, run_source, solution

solved, given = cache(solution), cache(exercise)


@cache
def cells(notebook):
    text = (ROOT / "solutions" / f"{notebook}.ipynb").read_text(encoding="utf-8")
    return ["".join(cell["source"]) for cell in json.loads(text)["cells"]]


# For each exercise: its notebook, and the name of the answer.
WHERE = {
    match[1]: (path.stem, match[2])
    for path in sorted((ROOT / "solutions").glob("*.ipynb"))
    for cell in cells(path.stem)
    if (match := re.fullmatch(r'check\("([\d.]+)", (\w+)\)', cell))
}


def answer(namespaces, exercise_id):
    notebook, name = WHERE[exercise_id]
    return namespaces(notebook)[name]


def edited(exercise_id, *replacements):
    """The solution, with some of its text replaced."""
    notebook, name = WHERE[exercise_id]
    defining = (cell for cell in cells(notebook) if re.search(rf"(def|void) {name}\(", cell))
    source = "\n".join(project_cells(exercise_id) or [*defining][-1:])
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return written(exercise_id, source)


def attempted(exercise_id, attempt):
    """From a whole cell, or from a list of replacements in the solution."""
    if isinstance(attempt, str):
        return written(exercise_id, attempt)
    return edited(exercise_id, *attempt)


def written(exercise_id, source):
    """The answer that a cell defines, in the solution's notebook."""
    notebook, name = WHERE[exercise_id]
    namespace = dict(solved(notebook))
    namespace.pop(OWN_FOLDER, None)
    # An operator project is written afresh in another folder, and `source` may be several cells.
    for cell in [*project_cells(exercise_id), *re.split(r"\n(?=%%writefile )", source)]:
        run_source(cell, namespace, f"<edited {exercise_id} {abs(hash(cell))}>")
    if OWN_FOLDER in namespace:  # which must last as long as the answer
        setattr(namespace[name], OWN_FOLDER, namespace[OWN_FOLDER])
    return namespace[name]


def project_cells(exercise_id):
    """If the answer is an operator project: the cell that makes it, and those of its files."""
    notebook, name = WHERE[exercise_id]
    made = re.search(rf'(?m)^{name} = OperatorProject\("(.+)"\)', "\n".join(cells(notebook)))
    if not made:
        return []
    return [c for c in cells(notebook) if made[0] in c or c.startswith(f"%%writefile {made[1]}/")]


def failed_check(exercise_id, attempt, seed=0):
    with pytest.raises(CheckFailed) as caught:
        check(exercise_id, attempt, seed=seed)
    return caught.value


def failure(exercise_id, attempt, seed=0):
    return str(failed_check(exercise_id, attempt, seed))
