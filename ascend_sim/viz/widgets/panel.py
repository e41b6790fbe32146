"""Controls and their picture, shown so that they survive a reload and a lost kernel.

A widget follows its kernel through a page reload, but is not saved with the notebook. An ordinary
output is saved, but cannot be updated after a reload. So the picture is shown in both ways, and the
style sheet in `saved.html` leaves the widget visible while it works, and the saved copy otherwise.
"""

import base64
import traceback
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import ipywidgets as widgets
from IPython.display import display

from ascend_sim.display.html import templates
from ascend_sim.i18n import N_, Message, Np_, fold
from ascend_sim.viz.drawing.style import Picture
from ascend_sim.viz.drawing.text import shortened

_RUN_ALL = N_("To bring back the controls, choose Run > Run All Cells in JupyterLab.")
_WAITING = N_("Waiting for the Jupyter kernel. If it has stopped, choose Run > Run All Cells.")


class View(NamedTuple):
    """What one setting of the controls shows: a PNG, a message, or both."""

    png: bytes = b""
    message: str = ""

    @classmethod
    def of(cls, picture: Picture, message: str = "") -> "View":
        return cls(picture.png(), message)


def attempt(draw: Callable[[], View]) -> View:
    """JupyterLab would hide an exception from a callback in its log console."""
    try:
        return draw()
    except Exception as error:
        return View(message=describe(error))


def describe(error: Exception) -> str:
    text = str(error)
    if not text:  # as from a bare `assert`
        frame = traceback.extract_tb(error.__traceback__)[-1]
        stop = N_("{function} stopped at this line with these settings:", function=frame.name)
        text = f"{stop}\n    {frame.line}"
    return fold(f"{type(error).__name__}: {text}")


class _Moved(widgets.Label):  # type: ignore[misc]
    """The browser writes a moved control's value here, and the kernel erases it.

    So the style sheet can fade a picture while its kernel is slow, busy or gone.
    """

    def __init__(self, controls: Sequence[Any]) -> None:
        super().__init__(layout={"display": "none"})
        for control in controls:
            for name in {"index", "value"}.intersection(control.keys):
                widgets.jsdlink((control, name), (self, "value"))

    def set_state(self, _from_browser: object) -> None:
        self.send_state("value")


class Panel:
    """Three outputs: the widget, the saved picture, and a note on that picture."""

    def __init__(self, controls: Sequence[Any], first: View) -> None:
        self.controls, self.moved = controls, _Moved(controls).add_class("asc-moved")
        self.image = widgets.Image(format="png", layout={"align_self": "flex-start"})
        self.message = widgets.HTML()
        self._show_live(first)
        layout = {"flex_flow": "row wrap", "grid_gap": "4px 28px"}  # not prose
        row = widgets.HBox(controls, layout=layout)
        waiting = widgets.HTML(str(_WAITING)).add_class("asc-waiting")
        box = widgets.VBox([row, self.moved, waiting, self.image, self.message])
        box.add_class("asc-live")
        # A viewer with no widgets would show the box's long repr.
        display({**box._repr_mimebundle_(), "text/plain": ""}, raw=True)
        self.saved = [display(data, raw=True, display_id=True) for data in self._saved(first)]

    def redraw_on(self, controls: Sequence[Any], draw: Callable[[], View]) -> None:
        for control in controls:
            control.observe(lambda _: self._redraw(draw), "value")

    def _redraw(self, draw: Callable[[], View]) -> None:
        if self.moved.value:  # `draw` itself has moved a control
            return
        self.moved.value = "drawing"
        try:
            self._show_live(view := attempt(draw))
        finally:
            self.moved.value = ""
        for output, data in zip(self.saved, self._saved(view), strict=True):
            if output:  # outside a notebook there is none
                output.update(data, raw=True)

    def _show_live(self, view: View) -> None:
        self.image.value = view.png
        self.image.layout.display = None if view.png else "none"
        self.message.value = view.message and _render("error.html", text=view.message)

    def _saved(self, view: View) -> list[dict[str, str]]:
        note = str(self._settings() + _RUN_ALL)
        html = _render("saved.html", note=note, text=view.message)
        picture = {"image/png": base64.b64encode(view.png).decode()} if view.png else {}
        return [
            {**picture, "text/plain": "<picture>" if picture else ""},
            {"text/html": html, "text/plain": f"{view.message}\n{note}".lstrip()},
        ]

    def _settings(self) -> Message:
        shown = [c for c in self.controls if c.layout.display != "none"]
        settings = str(Np_("between settings", "; ")).join(map(_setting, shown))
        return N_("Saved with these settings: {settings}.", settings=settings)


def _setting(control: Any) -> str:
    # A slider that starts on its first option has no label until it moves.
    value = getattr(control, "label", None) or control.value
    text = f"{value:.4g}" if isinstance(value, float) else shortened(str(value), 400)
    return f"{getattr(control, 'description', '')} = {text}"


def _render(template: str, **fields: str) -> str:
    return templates("ascend_sim.display").get_template(template).render(fields)
