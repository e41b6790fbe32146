"""Who holds each buffer of a block at one moment of modelled time."""

from typing import NamedTuple

import numpy as np

from ascend_sim.display.palette import FAINT, YELLOW
from ascend_sim.i18n import N_, Message, Np_
from ascend_sim.runtime.run import Run
from ascend_sim.trace.pipes import MTE2, MTE3, S, V
from ascend_sim.trace.regions import Region
from ascend_sim.viz.drawing.style import COLOURS
from ascend_sim.viz.launches.activity import NO_TILE, Activity


class BufferState(NamedTuple):
    words: Message
    short: Message  # for a narrow column
    colour: str


AT_WORK = {
    MTE2: BufferState(N_("being filled by MTE2"), N_("filled by MTE2"), COLOURS[MTE2]),
    V: BufferState(N_("in use by V"), N_("in use by V"), COLOURS[V]),
    S: BufferState(N_("in use by S"), N_("in use by S"), COLOURS[S]),
    MTE3: BufferState(N_("being read by MTE3"), N_("read by MTE3"), COLOURS[MTE3]),
}
QUEUED = BufferState(N_("waiting in the queue"), Np_("a buffer", "waiting"), YELLOW)
FREE = BufferState(Np_("a buffer", "free"), Np_("a buffer", "free"), FAINT)
IDLE = BufferState(Np_("a buffer", "idle"), Np_("a buffer", "idle"), FAINT)


class BufferOwner(NamedTuple):
    state: BufferState
    tile: int = NO_TILE


def owners_at(run: Run, activity: Activity, at_us: float) -> dict[Region, BufferOwner]:
    """A queue's buffer belongs to a pipe between two queue calls; any other only while in use."""
    program, times = activity.program, activity.all
    owners = {
        region: BufferOwner(FREE if region.role.is_queue else IDLE)
        for region in run.buffers.get(activity.block, [])
    }
    for region, calls in activity.queue_calls.items():
        done = int(np.count_nonzero(times.end[calls] <= at_us))
        if done:
            call, tile = program[calls[done - 1]], activity.tiles[calls[done - 1]]
            if call.op == "alloc_tensor" and done < len(calls):
                tile = activity.tiles[calls[done]]
            if call.op != "free_tensor":
                state = QUEUED if call.op == "enque" else AT_WORK[call.pipe]
                owners[region] = BufferOwner(state, tile)
    for index in np.flatnonzero((times.start <= at_us) & (at_us < times.end)):
        record = program[index]
        for span in (*record.reads, *record.writes):
            if span.region in owners:
                owners[span.region] = BufferOwner(AT_WORK[record.pipe], activity.tiles[index])
    return owners
