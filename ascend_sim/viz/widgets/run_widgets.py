"""The widgets of a run: controls that launch a kernel, and controls that only look."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from ascend_sim.explorer.interleaving import Interleaving
from ascend_sim.explorer.search import Exploration
from ascend_sim.i18n import fold
from ascend_sim.runtime.run import Run
from ascend_sim.viz.drawing.arguments import RunLike, RunsLike, as_run, as_runs, choose_block
from ascend_sim.viz.drawing.faults import fault_of
from ascend_sim.viz.drawing.style import Picture
from ascend_sim.viz.launches.activity import activity_of
from ascend_sim.viz.launches.interleaving_chart import as_interleaving, interleaving, numbered_steps
from ascend_sim.viz.launches.pipe_chart import MOST_RUNS, pipeline, whole_span
from ascend_sim.viz.launches.ub_map import ub_layout
from ascend_sim.viz.widgets.controls import (
    FULL_LABEL,
    as_image,
    build_controls,
    describe,
    explore,
    show_controls,
    values_of,
)

ZOOMS = [2**power for power in range(15)]


def ub_explorer(source: RunLike | Callable[..., RunLike], /, **controls: Any) -> None:
    """Show `ub_layout` with a slider that scrubs through modelled time.

    `source` is a run, or a function that takes the values of `controls` (as in `explore`) and
    returns one. Only a change of those controls launches again. A fault is drawn, with its message.
    """
    _UbExplorer(source, controls).show()


def pipeline_explorer(source: RunsLike | Callable[..., RunsLike], /, **controls: Any) -> None:
    """Show `pipeline` with sliders for zoom and position.

    `source` is a run or a dict of runs, or a function that takes the values of `controls` (as in
    `explore`) and returns one. Only a change of those controls launches again. A fault is drawn,
    with its message.
    """
    _PipelineExplorer(source, controls).show()


def interleaving_explorer(
    subject: Interleaving | Exploration, arrays: Sequence[str] | None = None, caches: bool = False
) -> None:
    """Show `interleaving` with a slider for the step."""
    last = len(numbered_steps(as_interleaving(subject))) - 1
    slider = widgets.IntSlider(last, 0, last, description="step", layout={"width": "480px"})
    explore(lambda step: interleaving(subject, step, arrays, caches), step=slider)


class _Explorer(ABC):
    """Three outputs: the controls, the picture, and the message of a fault."""

    def __init__(self, source: Any, controls: Mapping[str, Any], *sliders: Any) -> None:
        if not callable(source):
            self.accept(source)
            if controls:
                raise TypeError(
                    f"the control {next(iter(controls))!r} cannot change a finished run; "
                    "pass a function that takes its value and launches the kernel"
                )
        self.source = source
        self.controls = build_controls(controls)
        self.block = widgets.IntSlider(0, 0, 0, description="block", **FULL_LABEL)
        self.viewers = [*sliders, self.block]
        self.runs: dict[str, Run] = {}
        self.message = self.shown_message = ""
        self.adjusting = False

    @abstractmethod
    def accept(self, result: object) -> dict[str, Run]: ...

    @abstractmethod
    def draw(self) -> Picture:
        """Suit the sliders' ranges to the runs and the block, and draw what they choose."""

    def show(self) -> None:
        picture = self._render(launch=True)
        show_controls([*self.controls.values(), *self.viewers])
        # Ordinary outputs, unlike widgets, are still there when a saved notebook is opened.
        self.picture_output = display(picture, raw=True, display_id=True)
        self.message_output = display({"text/plain": self.message}, raw=True, display_id=True)
        self.shown_message = self.message
        for control in self.controls.values():
            control.observe(lambda _: self._update(launch=True), "value")
        for control in self.viewers:
            control.observe(lambda _: self._update(launch=False), "value")

    def _update(self, launch: bool) -> None:
        if self.adjusting or not (launch or self.runs):
            return
        self.picture_output.update(self._render(launch), raw=True)
        if self.message != self.shown_message:
            self.message_output.update({"text/plain": self.message}, raw=True)
            self.shown_message = self.message

    def _render(self, launch: bool) -> dict[str, Any]:
        self.adjusting = True
        try:
            if launch:
                self._launch()
            image = as_image(self.draw())
            return {**image._repr_mimebundle_()[0], "text/plain": repr(image)}
        except Exception as error:  # JupyterLab would hide it in its log console
            return {"text/plain": describe(error)}
        finally:
            self.adjusting = False

    def _launch(self) -> None:
        self.runs, self.message = {}, ""
        result = self.source
        if callable(result):
            try:
                result = result(**values_of(self.controls))
            except Exception as error:
                if not isinstance(getattr(error, "run", None), Run):
                    raise
                result = error
        self.runs = self.accept(result)
        faults = [fault for fault in map(fault_of, self.runs.values()) if fault]
        if isinstance(result, Exception):
            self.message = describe(result)
        else:
            self.message = "\n\n".join(fold(fault.message) for fault in faults)
        self.block.max = max(run.blocks for run in self.runs.values()) - 1
        self.block.layout.display = None if self.block.max else "none"
        if faults:
            self.block.value = choose_block(None, *self.runs.values())


class _UbExplorer(_Explorer):
    def __init__(self, source: Any, controls: Mapping[str, Any]) -> None:
        self.time = widgets.FloatSlider(
            0.4, min=0, max=1, description="time (µs)", layout={"width": "420px"}, **FULL_LABEL
        )
        super().__init__(source, controls, self.time)

    def accept(self, result: object) -> dict[str, Run]:
        return {"": as_run(result, "source, or what it returns,")}

    def draw(self) -> Picture:
        activity, time = activity_of(self.runs[""], self.block.value), self.time
        start, stop = activity.began, max(activity.ended, activity.began + 0.01)
        if (time.min, time.max) != (start, stop):
            share = (time.value - time.min) / (time.max - time.min)
            with time.hold_sync():
                time.min = 0
                time.max, time.min = stop, start
                time.step = (stop - start) / min(max(10 * activity.tile_count, 100), 10_000)
                time.value = start + share * (stop - start)
        return ub_layout(self.runs[""], self.block.value, self.time.value)


class _PipelineExplorer(_Explorer):
    def __init__(self, source: Any, controls: Mapping[str, Any]) -> None:
        options = [(f"{zoom:,}×", zoom) for zoom in ZOOMS]
        self.zoom = widgets.SelectionSlider(options=options, description="zoom", **FULL_LABEL)
        self.position = widgets.FloatSlider(
            0, min=0, max=1, description="position", readout_format=".1%", **FULL_LABEL
        )
        super().__init__(source, controls, self.zoom, self.position)

    def accept(self, result: object) -> dict[str, Run]:
        return as_runs(result, MOST_RUNS)

    def draw(self) -> Picture:
        """Position 0 is where the block begins, so zooming in does not end on the launch."""
        self.position.step = min(0.02, 0.25 / self.zoom.value)
        self.position.disabled = self.zoom.value == 1
        block, span = self.block.value, whole_span(*self.runs.values())
        width = span / self.zoom.value
        began = min(r.timeline.blocks[block][0] for r in self.runs.values() if block < r.blocks)
        first = min(max(began / 1000 - 0.05 * width, 0), span - width)
        start = first + self.position.value * (span - width - first)
        return pipeline(self.runs, block, start, start + width)
