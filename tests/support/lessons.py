"""A lesson run in this process, with what each of its cells shows."""

import contextlib
import io
import json
from unittest import mock

from ascend_sim.viz.widgets import panel
from tests.support.notebook_cell import WIDGET_VIEW, CellOutputs
from tests.support.solutions import ROOT, run_source
from tests.support.thorough import quick_and_thorough

PATHS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def numbers(*quick):
    """Every lesson's, for `parametrize`."""
    return quick_and_thorough(quick, [p.name[:2] for p in PATHS if p.name[:2] not in quick])


class Lesson:
    def __init__(self, number):
        (path,) = (path for path in PATHS if path.name.startswith(number))
        cells = enumerate(json.loads(path.read_bytes())["cells"], 1)
        self.sources = {n: "".join(cell["source"]) for n, cell in cells if "outputs" in cell}
        self.names, self.stem = {"__name__": "__main__"}, path.stem

    def find(self, text):
        """The number of the first cell that holds `text`."""
        return next(number for number, source in self.sources.items() if text in source)

    def run_all(self):
        return {number: self.run(number) for number in self.sources}

    def run_until(self, text):
        """Return the outputs of the first cell that holds `text`."""
        return [self.run(n) for n in self.sources if n <= self.find(text)][-1]

    def edit(self, old, new):
        """Change a cell and run it, as the reader is invited to."""
        return self.run(self.find(old), self.sources[self.find(old)].replace(old, new))

    def run(self, number, source=None):
        """As Jupyter runs a cell. The first output is what it printed."""
        source, filename = source or self.sources[number], f"<{self.stem} cell {number}>"
        outputs, printed = CellOutputs(), io.StringIO()
        outputs.display("")
        with (
            mock.patch.object(panel, "display", outputs.display),
            mock.patch("IPython.display.display", outputs.display),
            contextlib.redirect_stdout(printed),
        ):
            value = run_source(source, self.names, filename)
        outputs[0].update(printed.getvalue())
        if value is not None:
            outputs.display(value)
        return outputs


def has_controls(outputs):
    return any(isinstance(output.shown, dict) and WIDGET_VIEW in output.shown for output in outputs)


def as_seen(outputs):
    """Texts and PNGs, to compare."""
    shown = [output.shown for output in outputs]
    if has_controls(outputs):
        del shown[-3]  # each widget has an id of its own
    return [each.png() if hasattr(each, "png") else repr(each) for each in shown]
