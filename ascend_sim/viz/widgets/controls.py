"""Controls above a picture that they redraw."""

from collections.abc import Callable, Mapping
from operator import is_
from typing import Any

import ipywidgets as widgets

from ascend_sim.i18n import columns, tr
from ascend_sim.viz.drawing.style import Picture
from ascend_sim.viz.widgets.descriptions import description_of
from ascend_sim.viz.widgets.panel import Panel, View

_USUAL_PIXELS, _BESIDE_A_DESCRIPTION, _COLUMN_PIXELS = 300, 220, 7


def explore(draw: Callable[..., Picture], **controls: Any) -> None:
    """Show one control per keyword, and under them `draw(**values)`, redrawn on each change.

    A control is a list (a slider over numbers, a menu of anything else), a dict (a menu of its
    keys, passing on the values) or an ipywidgets widget. A list starts on its first item; write
    `(items, start)` to start elsewhere. An error in `draw` appears under the controls.
    """
    built = build_controls(controls)

    def view() -> View:
        return View.of(draw(**values_of(built)))

    shown = list(built.values())
    Panel(shown, view()).redraw_on(shown, view)


def described(description: object, pixels: int = _USUAL_PIXELS) -> dict[str, Any]:
    """The keywords of a control whose description is shown whole, and leaves it room to slide."""
    text = str(description)
    pixels = max(pixels, _BESIDE_A_DESCRIPTION + _COLUMN_PIXELS * columns(text))
    style, layout = {"description_width": "initial"}, {"width": f"{pixels}px"}
    return {"description": text, "style": style, "layout": layout}


def build_controls(specs: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _control(name, spec) for name, spec in specs.items()}


def values_of(controls: Mapping[str, Any]) -> dict[str, Any]:
    return {name: control.value for name, control in controls.items()}


def _control(name: str, spec: Any) -> Any:
    if isinstance(spec, widgets.Widget):
        return spec
    options, start = spec if isinstance(spec, tuple) else (spec, None)
    options = options if isinstance(options, dict) else list(options)
    if not options:
        raise ValueError(tr("the control {name!r} has no options; give it at least one", name=name))
    common = described(description_of(name))
    if isinstance(options, dict):
        label = next(iter(options)) if start is None else start
        # The values may be arrays, which == cannot compare.
        return widgets.Dropdown(options=list(options.items()), label=label, equals=is_, **common)
    common["value"] = options[0] if start is None else start
    if all(isinstance(option, int | float) for option in options):
        labelled = [(f"{option:,}", option) for option in options]
        return widgets.SelectionSlider(options=labelled, continuous_update=False, **common)
    return widgets.Dropdown(options=options, **common)
