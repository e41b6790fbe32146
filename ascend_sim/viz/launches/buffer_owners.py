"""Who holds each buffer of a block at one moment of modelled time."""

from __future__ import annotations

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ascend_sim.runtime.run import Run
from ascend_sim.trace.records import MTE2, MTE3, Region, S, V
from ascend_sim.viz.drawing import style
from ascend_sim.viz.launches.activity import NO_TILE, Activity

AT_WORK = {
    MTE2: "being filled by MTE2",
    V: "in use by V",
    S: "in use by S",
    MTE3: "being drained by MTE3",
}
QUEUED, FREE, IDLE = "waiting in the queue", "free", "idle"
STATE_COLOURS = {
    **{state: style.COLOURS[pipe] for pipe, state in AT_WORK.items()},
    QUEUED: style.YELLOW,
    FREE: style.FAINT,
    IDLE: style.FAINT,
}


@dataclass(frozen=True)
class Holder:
    state: str
    tile: int = NO_TILE


_queue_calls: WeakKeyDictionary[Activity, dict[Region, list[int]]] = WeakKeyDictionary()


def holders_at(run: Run, activity: Activity, at_us: float) -> dict[Region, Holder]:
    """A queue's buffer belongs to a pipe between two queue calls; any other only while in use."""
    program, times = activity.program, activity.all
    holders = {
        region: Holder(FREE if region.role.startswith("VEC") else IDLE)
        for region in run.buffers.get(activity.block, [])
    }
    for region, calls in _calls_by_buffer(activity).items():
        done = int(np.count_nonzero(times.end[calls] <= at_us))
        if done:
            call, tile = program[calls[done - 1]], activity.tiles[calls[done - 1]]
            if call.op == "alloc_tensor" and done < len(calls):
                tile = activity.tiles[calls[done]]
            if call.op != "free_tensor":
                holders[region] = Holder(QUEUED if call.op == "enque" else AT_WORK[call.pipe], tile)
    for index in np.flatnonzero((times.start <= at_us) & (at_us < times.end)):
        record = program[index]
        for span in (*record.reads, *record.writes):
            if span.region in holders:
                holders[span.region] = Holder(AT_WORK[record.pipe], activity.tiles[index])
    return holders


def _calls_by_buffer(activity: Activity) -> dict[Region, list[int]]:
    if activity not in _queue_calls:
        calls: dict[Region, list[int]] = {}
        for index, record in enumerate(activity.program):
            if isinstance(record.work, Region):
                calls.setdefault(record.work, []).append(index)
        _queue_calls[activity] = calls
    return _queue_calls[activity]
