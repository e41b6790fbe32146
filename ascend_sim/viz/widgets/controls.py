"""Controls above a picture that they redraw."""

from collections.abc import Callable, Mapping
from operator import is_
from typing import Any

import ipywidgets as widgets

from ascend_sim.viz.drawing.style import Picture
from ascend_sim.viz.widgets.panel import Panel, View

FULL_LABEL: dict[str, Any] = {"style": {"description_width": "initial"}}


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
        raise ValueError(f"the control {name!r} has no options; give it at least one")
    common = {"description": name.replace("_", " "), **FULL_LABEL}
    if isinstance(options, dict):
        label = next(iter(options)) if start is None else start
        # The values may be arrays, which == cannot compare.
        return widgets.Dropdown(options=list(options.items()), label=label, equals=is_, **common)
    common["value"] = options[0] if start is None else start
    if all(isinstance(option, int | float) for option in options):
        labelled = [(f"{option:,}", option) for option in options]
        return widgets.SelectionSlider(options=labelled, continuous_update=False, **common)
    return widgets.Dropdown(options=options, **common)
