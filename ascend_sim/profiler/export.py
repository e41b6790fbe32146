"""A profile in the forms that other tools use: msprof's columns, and a Chrome trace."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ascend_sim.i18n import tr
from ascend_sim.profiler.measurements import Measurements
from ascend_sim.trace.pipes import MTE2, MTE3, PIPE_NAMES, S, V
from ascend_sim.trace.records import Arrival, Copy, Wait

_LANES = {S: "SCALAR", MTE2: "MTE2", V: "VECTOR", MTE3: "MTE3"}


def pipe_utilization(profile: Measurements) -> list[dict[str, Any]]:
    """The rows of msprof's PipeUtilization.csv, one per core."""
    chip = profile.chip
    moved: Counter[tuple[int, int]] = Counter()
    for copy in profile.trace:
        if isinstance(copy, Copy):
            moved[copy.block % chip.cores, copy.pipe] += copy.work.rows * copy.work.length
    rows = []
    for core, total in enumerate(profile.core_time_ns):
        busy = profile.core_busy_ns[core]
        row: dict[str, Any] = {
            "block_id": core,
            "aiv_time(us)": total / 1000,
            "aiv_total_cycles": round(total * chip.clock_mhz / 1000),
        }
        for pipe in (V, S, MTE2, MTE3):
            row[f"aiv_{PIPE_NAMES[pipe]}_time(us)"] = busy[pipe] / 1000
            row[f"aiv_{PIPE_NAMES[pipe]}_ratio"] = busy[pipe] / (total or 1)
        for pipe in (MTE2, MTE3):
            row[f"aiv_{PIPE_NAMES[pipe]}_active_bw(GB/s)"] = moved[core, pipe] / (busy[pipe] or 1)
        rows.append(row)
    return rows


def chrome_trace(profile: Measurements) -> dict[str, Any]:
    """A process per core, and for each pipe one thread of work and one of waits."""
    return {"displayTimeUnit": "ns", "traceEvents": [*_names(profile), *_events(profile)]}


def _thread(pipe: int, waiting: bool) -> int:
    return 1 + 2 * list(_LANES).index(pipe) + waiting


def _names(profile: Measurements) -> Iterator[dict[str, Any]]:
    for core in range(profile.cores_used):
        # Perfetto takes process 0 for the kernel's idle task, so count from 1.
        process = {"ph": "M", "pid": core + 1}
        name = tr("core{core} (modelled)", core=core)
        yield {**process, "name": "process_name", "args": {"name": name}}
        for pipe, lane in _LANES.items():
            for waiting in (False, True):
                thread = {**process, "tid": _thread(pipe, waiting)}
                name = tr("{pipe} waits", pipe=lane) if waiting else lane
                yield {**thread, "name": "thread_name", "args": {"name": name}}


def _events(profile: Measurements) -> Iterator[dict[str, Any]]:
    timeline, spelled = profile.timeline, profile.spelling.call
    for serial, instruction in enumerate(profile.trace):
        end, waiting = timeline.end[serial], isinstance(instruction, Wait | Arrival)
        # Slices of a thread may not overlap, so a pipelined copy starts where the last one ended.
        start = timeline.start[serial] if waiting else end - profile.busy_ns[serial]
        # Whole nanoseconds, or rounding in the viewer would make neighbours overlap.
        start, end = round(start), round(end)
        if end <= start:
            continue
        details = {"code": str(instruction.site), "text": instruction.site.text}
        details["block"] = str(instruction.block)
        if cause := profile.causes.get(serial):
            details[tr("waits for")] = tr(
                "{op} on {pipe}, {site}",
                op=spelled(cause.op),
                pipe=_LANES[cause.pipe],
                site=cause.site,
            )
        yield {
            "ph": "X",
            "name": spelled(instruction.op),
            "pid": instruction.block % profile.chip.cores + 1,
            "tid": _thread(instruction.pipe, waiting),
            "ts": start / 1000,
            "dur": (end - start) / 1000,
            "args": details,
        }
