"""Every setting of every lesson's controls works. nbval sees only the first of each."""

import json

import pytest

import ascend_sim as asc
from ascend_sim import viz
from tests.support.solutions import ROOT, run_source

LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
WITH_CONTROLS = ("explore", "ub_explorer", "pipeline_explorer")


def settings(controls):
    """The starting values, and then each other option of one control at a time."""
    options, start = {}, {}
    for name, spec in controls.items():
        listed, first = spec if isinstance(spec, tuple) else (spec, next(iter(spec)))
        options[name] = list(listed.values() if isinstance(listed, dict) else listed)
        start[name] = listed[first] if isinstance(listed, dict) else first
    yield start
    for name, values in options.items():
        yield from ({**start, name: value} for value in values if value is not start[name])


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_each_control_changes_the_picture(path, monkeypatch):
    cells = ["".join(c["source"]) for c in json.loads(path.read_bytes())["cells"] if "outputs" in c]
    calls = [n for n, cell in enumerate(cells) if any(f"viz.{w}(" in cell for w in WITH_CONTROLS)]
    if not calls:
        assert any("_explorer(" in cell for cell in cells)  # a ready-made one, with its own tests
        return
    pictures = []

    def tried(draw):
        def widget(source, /, **controls):
            pictures.append([])
            for values in settings(controls):
                try:
                    result = source(**values) if callable(source) else source
                except asc.KernelError as error:
                    assert error.kind == "ub-overflow"  # the one fault that a slider leads to
                    result = error
                pictures[-1].append(draw(result).png())

        return widget

    for name, draw in zip(WITH_CONTROLS, (lambda p: p, viz.ub_layout, viz.pipeline), strict=True):
        monkeypatch.setattr(viz, name, tried(draw))
    namespace = {"__name__": "__main__"}
    for number, cell in enumerate(cells[: calls[-1] + 1]):
        run_source(cell, namespace, f"<{path.stem} cell {number}>")
    assert len(pictures) == len(calls)
    assert all(len(set(shown)) > len(shown) // 2 for shown in pictures)
