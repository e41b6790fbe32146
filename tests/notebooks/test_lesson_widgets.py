"""Every setting of every lesson's controls works. nbval sees only the first of each."""

import json
import sys

import ipywidgets
import pytest
from IPython.display import Image, display

import ascend_sim as asc
from ascend_sim import viz
from tests.support.notebook_cell import CellOutputs
from tests.support.solutions import ROOT, run_source
from tests.support.thorough import quick_and_thorough

QUICK = sorted((ROOT / "notebooks").glob("0[0239]*.ipynb"))
LESSONS = quick_and_thorough(QUICK, sorted({*(ROOT / "notebooks").glob("*.ipynb")} - {*QUICK}))
WITH_CONTROLS = ("explore", "ub_explorer", "pipeline_explorer")
READY_MADE = ("bucket_explorer", "unique_explorer", "interleaving_explorer")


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


def calling(cells, widgets):
    return [n for n, cell in enumerate(cells) if any(f"viz.{w}(" in cell for w in widgets)]


def other_values(control):
    """For a ready-made widget, whose own tests try the values between the ends."""
    if isinstance(control, ipywidgets.Text):
        return ["3 1 3"]
    if isinstance(control, ipywidgets.IntSlider):
        ends = [control.min, control.max]
    else:
        ends = [control.options[0], control.options[-1]]
    values = [end[1] if isinstance(end, tuple) else end for end in ends]
    return [value for value in values if value != control.value]


def move_each_control(outputs):
    def picture():
        (image,) = (output.shown for output in outputs if isinstance(output.shown, Image))
        return image.data

    controls, first = outputs[0].shown.children, picture()
    assert controls
    for control in controls:
        start, values = control.value, other_values(control)
        assert values
        for value in values:
            control.value = value
            assert picture() != first, f"{control.description} = {value}"
        control.value = start


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_each_control_changes_the_picture(path, monkeypatch):
    cells = ["".join(c["source"]) for c in json.loads(path.read_bytes())["cells"] if "outputs" in c]
    calls, ready_made = calling(cells, WITH_CONTROLS), calling(cells, READY_MADE)
    assert calls or ready_made
    pictures, outputs = [], CellOutputs()
    for name, module in list(sys.modules.items()):
        if name.startswith("ascend_sim.viz.") and getattr(module, "display", None) is display:
            monkeypatch.setattr(module, "display", outputs.display)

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
    for number, cell in enumerate(cells[: max(calls + ready_made) + 1]):
        outputs.clear()
        run_source(cell, namespace, f"<{path.stem} cell {number}>")
        if number in ready_made:
            move_each_control(outputs)
    assert len(pictures) == len(calls)
    assert all(len(set(shown)) > len(shown) // 2 for shown in pictures)
