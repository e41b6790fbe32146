"""No kernel of a lesson has a warning. The tests of the solutions and operators ask the same."""

import json

import matplotlib.pyplot as plt
import pytest

from tests.support.clean_runs import no_warnings
from tests.support.snippets import blocks
from tests.support.solutions import ROOT, run_source
from tests.support.thorough import quick_and_thorough

ALL = sorted((ROOT / "notebooks").glob("*.ipynb"))
QUICK = [path for path in ALL if path.name.startswith(("03", "13"))]
LESSONS = quick_and_thorough(QUICK, [path for path in ALL if path not in QUICK])


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    names = {"__name__": "__main__", "display": lambda *_: None}
    with no_warnings() as launches:
        for number, cell in enumerate(json.loads(path.read_bytes())["cells"], 1):
            if cell["cell_type"] == "code":
                run_source("".join(cell["source"]), names, f"<{path.stem} cell {number}>")
    plt.close("all")
    assert launches or path.name.startswith("01")  # that lesson has no kernel


def test_a_warning_would_be_noticed():
    with pytest.raises(AssertionError, match="lost-fraction"), no_warnings():
        blocks("Y.set_value(0, 0.5)")
