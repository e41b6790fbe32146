"""Time the redraws of the three widgets, against a target of 300 ms.

    python benchmarks/redraw.py             in Python: from a control's change to the PNG
    python benchmarks/redraw.py --browser   in JupyterLab: from a key press to the repaint

The kernel is `ops.hash_bucket`'s, on 65,536 keys and one core. Moving `tile` launches it again, so
that row includes the simulation. The exit status is 1 if a control's median misses the target.
"""

from __future__ import annotations

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import ipywidgets

TARGET_MS = 300
SET_UP = """\
import numpy as np
import ascend_sim as asc
from ascend_sim import viz
from ascend_sim.ops.hashing import hash_kernel

def launch(tile):
    return hash_kernel[1](np.arange(65_536), asc.empty(65_536, asc.int32), 65_536, tile, 1024, 0)

def both(tile):
    return {"this tile": launch(tile), "the largest": launch(6144)}

TILES = [512, 1024, 2048, 4096, 6144]
"""
# For each widget: the call that opens it, and its sliders in the order they are moved.
WIDGETS = {
    "buckets": ("viz.bucket_explorer()", ["seed", "buckets"]),
    "UB": ("viz.ub_explorer(launch, tile=TILES)", ["time (µs)", "tile"]),
    "pipeline": ("viz.pipeline_explorer(both, tile=TILES)", ["zoom", "position", "tile"]),
}
# Up and down, ending three steps up: the position slider does nothing until the view is zoomed.
STEPS = [1, 1, 1, 1, -1, -1, -1, -1, 1, 1, 1]
Timings = Iterator[tuple[str, list[float]]]

_TIME_NEXT_REDRAW = """cell => {
    const source = () => cell.querySelector('.widget-image')?.src;
    const before = source();
    window.redrawn = new Promise(done => document.addEventListener('keydown', () => {
        const pressed = performance.now();
        const look = () => source() && source() !== before
            ? cell.querySelector('.widget-image').decode().then(
                () => requestAnimationFrame(() => done(performance.now() - pressed)))
            : performance.now() - pressed > 20000 ? done(20000) : setTimeout(look, 2);
        look();
    }, {once: true, capture: true}));
}"""


def in_python() -> Timings:
    names: dict[str, object] = {}
    exec(SET_UP, names)
    for widget, (call, sliders) in WIDGETS.items():
        with (
            mock.patch("ascend_sim.viz.widgets.panel.display"),
            mock.patch("ipywidgets.HBox", wraps=ipywidgets.HBox) as row,
        ):
            exec(call, names)
        controls = {control.description: control for control in row.call_args.args[0]}
        for name in sliders:
            slider, times = controls[name], []
            for step in STEPS:
                started = time.perf_counter()
                if hasattr(slider, "index"):
                    slider.index += step
                else:
                    slider.value += step * slider.step
                times.append(1000 * (time.perf_counter() - started))
            yield f"{widget}: {name}", times


def in_browser() -> Timings:
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tools"))
    from lab_browser import NO_BROWSER, find_browser, opened, run_all, running_lab

    if find_browser() is None:
        sys.exit(NO_BROWSER)
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        with running_lab([str(home / "course")], home) as server:
            (home / "course" / "redraw.ipynb").write_text(_notebook(), encoding="utf-8")
            with opened(server, "redraw.ipynb") as page:
                if errors := run_all(page):
                    sys.exit("\n".join(errors))
                for place, (widget, (_, sliders)) in enumerate(WIDGETS.items(), 1):
                    cell = page.locator(".jp-CodeCell").nth(place)
                    for name in sliders:
                        slider = cell.locator(".widget-slider", has_text=name)
                        handle, times = slider.locator(".noUi-handle"), []
                        handle.scroll_into_view_if_needed()
                        for step in STEPS:
                            page.wait_for_timeout(300)
                            cell.evaluate(_TIME_NEXT_REDRAW)
                            handle.press("ArrowRight" if step > 0 else "ArrowLeft")
                            times.append(page.evaluate("() => window.redrawn"))
                        yield f"{widget}: {name}", times


def _notebook() -> str:
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    sources = [SET_UP, *(call for call, _ in WIDGETS.values())]
    cells = [{**blank, "source": source} for source in sources]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--browser", action="store_true", help="measure in Chromium")
    timings = in_browser() if parser.parse_args().browser else in_python()
    print(f"{'control':<22}{'median ms':>10}{'worst ms':>10}  over {TARGET_MS} ms")
    missed = False
    for name, times in timings:
        median, over = statistics.median(times), sum(ms > TARGET_MS for ms in times)
        print(f"{name:<22}{median:>10.0f}{max(times):>10.0f}  {over} of {len(times)}", flush=True)
        missed |= median > TARGET_MS
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
