"""The answers to the exercises: as solved, as given, and edited into mistakes."""

import json
import re
from functools import cache

import pytest

from ascend_sim.course import CheckFailed, check
from tests.support.solutions import ROOT, exercise, run_source, solution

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
    source = [cell for cell in cells(notebook) if re.search(rf"(def|void) {name}\(", cell)][-1]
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
    run_source(source, namespace, f"<edited {exercise_id} {abs(hash(source))}>")
    return namespace[name]


def failed_check(exercise_id, attempt, seed=0):
    with pytest.raises(CheckFailed) as caught:
        check(exercise_id, attempt, seed=seed)
    return caught.value


def failure(exercise_id, attempt, seed=0):
    return str(failed_check(exercise_id, attempt, seed))
