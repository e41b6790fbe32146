"""Every setting of every lesson's controls works. nbval sees only the first of each."""

import re

import ipywidgets
import pytest
from notebook_files import read

from tests.support.lessons import PATHS, Lesson, has_controls, numbers


def choices(control):
    """The trait to set, and the values to try."""
    if isinstance(control, ipywidgets.Text):
        return "value", ["3 1 3"]
    if isinstance(control, ipywidgets.FloatSlider):
        return "value", [control.min, control.max]
    if isinstance(control, ipywidgets.IntSlider):
        return "value", range(control.min, control.max + 1)
    return "index", range(len(control.options))


@pytest.mark.parametrize("number", numbers("00", "09"))
def test_each_control_changes_the_picture(number):
    # After all the cells, since a later one may have taken a name that a widget reads.
    cells = list(filter(has_controls, Lesson(number).run_all().values()))
    assert cells
    for cell in cells:
        assert cell.png.startswith(b"\x89PNG") and not cell.message
        for control in cell.controls:
            if control.layout.display == "none":
                continue
            if control.disabled:
                cell.control("zoom").value = 2
            (trait, values), pictures = choices(control), {cell.png}
            start = getattr(control, trait)
            for value in values:
                setattr(control, trait, value)
                pictures.add(cell.png)
                # The one fault that a control leads to.
                assert "[ub-overflow]" in cell.message or (cell.png and not cell.message), cell.note
            assert len(pictures) > max(len(values) // 2, 1), control.description
            setattr(control, trait, start)


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_a_saved_widget_is_a_picture_and_advice(path):
    code = [cell for cell in read(path).cells if cell.cell_type == "code"]
    widgets = [cell for cell in code if re.search(r"viz\.(explore|\w+_explorer)\(", cell.source)]
    assert widgets
    for *_, picture, note in (cell.outputs for cell in widgets):
        assert "image/png" in picture.data
        assert all("Run All Cells" in note.data[kind] for kind in ("text/html", "text/plain"))
