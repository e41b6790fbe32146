"""The widgets of a run: controls that launch a kernel, and controls that only look."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as widgets

from ascend_sim.explorer.interleaving import Interleaving
from ascend_sim.explorer.search import Exploration
from ascend_sim.i18n import N_, Np_, fold, tr
from ascend_sim.runtime.run import Run
from ascend_sim.viz.drawing.arguments import RunLike, RunsLike, as_run, as_runs, choose_block
from ascend_sim.viz.drawing.faults import fault_of
from ascend_sim.viz.drawing.style import Picture
from ascend_sim.viz.launches.activity import activity_of
from ascend_sim.viz.launches.interleaving_chart import as_interleaving, interleaving, numbered_steps
from ascend_sim.viz.launches.pipe_chart import MOST_RUNS, pipeline, whole_span
from ascend_sim.viz.launches.ub_map import ub_layout
from ascend_sim.viz.widgets.controls import build_controls, described, explore, values_of
from ascend_sim.viz.widgets.panel import Panel, View, attempt, describe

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
    slider = widgets.IntSlider(last, 0, last, **described(Np_("slider", "step"), 480))
    explore(lambda step: interleaving(subject, step, arrays, caches), step=slider)


class _Explorer(ABC):
    """The reader's own controls launch again, and the `viewers` look at the same runs."""

    def __init__(self, source: Any, controls: Mapping[str, Any], *sliders: Any) -> None:
        if not callable(source):
            self.accept(source)
            if controls:
                raise TypeError(
                    tr(
                        "the control {name!r} cannot change a finished run; "
                        "pass a function that takes its value and launches the kernel",
                        name=next(iter(controls)),
                    )
                )
        self.source = source
        self.controls = build_controls(controls)
        self.block = widgets.IntSlider(0, 0, 0, **described(Np_("slider", "block")))
        self.viewers = [*sliders, self.block]
        self.runs: dict[str, Run] = {}
        self.message = ""

    @abstractmethod
    def accept(self, result: object) -> dict[str, Run]: ...

    @abstractmethod
    def draw(self) -> Picture:
        """Suit the sliders' ranges to the runs and the block, and draw what they choose."""

    def show(self) -> None:
        own = list(self.controls.values())
        panel = Panel([*own, *self.viewers], attempt(self._launch_and_view))
        panel.redraw_on(own, self._launch_and_view)
        panel.redraw_on(self.viewers, self._view)

    def _launch_and_view(self) -> View:
        self._launch()
        return self._view()

    def _view(self) -> View:
        return View.of(self.draw(), self.message) if self.runs else View(message=self.message)

    def _launch(self) -> None:
        self.runs, result = {}, self.source
        try:
            if callable(result):
                result = result(**values_of(self.controls))
            self.runs = self.accept(result)
        except Exception as error:
            self.message = describe(error)
            if not isinstance(getattr(error, "run", None), Run):
                return
            result, self.runs = error, self.accept(error)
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
            0.4, min=0, max=1, **described(Np_("slider", "time (µs)"), 420)
        )
        super().__init__(source, controls, self.time)

    def accept(self, result: object) -> dict[str, Run]:
        return {"": as_run(result, N_("source, or what it returns,"))}

    def draw(self) -> Picture:
        run, block, time = self.runs[""], self.block.value, self.time
        activity = activity_of(run, block)
        start, stop = activity.ready, activity.ended
        changes_with_time = activity.program and start < stop and run.buffers.get(block)
        time.layout.display = None if changes_with_time else "none"
        if not changes_with_time:
            return ub_layout(run, block)
        if (time.min, time.max) != (start, stop):
            share = (time.value - time.min) / (time.max - time.min)
            with time.hold_sync():
                time.min = 0
                time.max, time.min = stop, start
                time.step = (stop - start) / min(max(10 * activity.tile_count, 100), 10_000)
                time.value = start + share * (stop - start)
        return ub_layout(run, block, time.value)


class _PipelineExplorer(_Explorer):
    def __init__(self, source: Any, controls: Mapping[str, Any]) -> None:
        options = [(f"{zoom:,}×", zoom) for zoom in ZOOMS]
        self.zoom = widgets.SelectionSlider(options=options, **described(Np_("slider", "zoom")))
        self.position = widgets.FloatSlider(
            0, min=0, max=1, readout_format=".1%", **described(Np_("slider", "position"))
        )
        super().__init__(source, controls, self.zoom, self.position)

    def accept(self, result: object) -> dict[str, Run]:
        return as_runs(result, MOST_RUNS)

    def draw(self) -> Picture:
        """Position 0 is where the block begins, so zooming in does not end on the launch."""
        self.position.step = min(0.02, 0.25 / self.zoom.value)
        self.position.disabled = self.zoom.value == 1
        block, (left, right) = self.block.value, whole_span(*self.runs.values())
        width = (right - left) / self.zoom.value
        began = min(activity_of(r, block).ready for r in self.runs.values() if block < r.blocks)
        first = min(max(began - 0.05 * width, left), right - width)
        start = first + self.position.value * (right - width - first)
        return pipeline(self.runs, block, start, start + width)
