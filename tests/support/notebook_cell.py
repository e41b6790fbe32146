"""A stand-in for the cell under which a widget shows itself."""

import base64


class Output:
    def __init__(self, shown, **_):
        self.shown = shown

    update = __init__


class CellOutputs(list):
    """The outputs under a notebook cell."""

    def display(self, shown, **_):
        self.append(Output(shown))
        return self[-1]

    def control(self, name):
        return next(c for c in self[0].shown.children if c.description.startswith(name))

    @property
    def png(self):
        return base64.b64decode(self[1].shown.get("image/png", ""))

    @property
    def message(self):
        return self[2].shown["text/plain"]
