"""A stand-in for the cell under which a widget shows itself."""

import base64
import html
import re

from ipywidgets.widgets.widget import widget_serialization

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Output:
    def __init__(self, shown, **_):
        self.shown = shown

    update = __init__


class CellOutputs(list):
    """The outputs under a notebook cell, the last three of which are a widget's."""

    def display(self, shown, **_):
        self.append(Output(shown))
        return self[-1]

    @property
    def parts(self):
        model = f"IPY_MODEL_{self[-3].shown[WIDGET_VIEW]['model_id']}"
        return widget_serialization["from_json"](model, None).children

    @property
    def controls(self):
        return self.parts[0].children

    def control(self, name):
        return next(c for c in self.controls if c.description.startswith(name))

    @property
    def png(self):
        """The live picture, which the saved one must equal."""
        live = bytes(self.parts[-2].value)
        assert base64.b64decode(self[-2].shown.get("image/png", "")) == live
        return live

    @property
    def message(self):
        live = html.unescape(re.sub("<[^>]*>", "", self.parts[-1].value))
        assert live in self.note
        return live

    @property
    def note(self):
        return self[-1].shown["text/plain"]
