"""One picture of each kind, and more where a kind has other words for a fault."""

from functools import cache, partial
from unittest import mock

import numpy as np

import ascend_sim as asc
from ascend_sim import aicpu, hashing, viz
from ascend_sim.course.checks.judging import latest
from ascend_sim.course.figures import lesson00, lesson03, lesson09, lesson10, lesson15, lesson18
from ascend_sim.viz.widgets import bucket_widget
from tests.support.answers import failed_check
from tests.support.pictures import bound, subject

simt = asc.simt
IDS = np.array([30, 10, 2**62, 30, 20, 10])


@asc.jit
def gather(table):
    spare = asc.static_ub(asc.float32, 4096)
    asc.duplicate(spare, 0, 8)

    @asc.simt_vf
    def fetch():
        table[simt.thread_idx() * 8]

    asc.vf_call(fetch, 32)


@asc.jit
def stale(x):
    @asc.simt_vf
    def bump():
        x[0] = x[0] + 1

    bound(x, 2).get_value(1)
    asc.vf_call(bump, 2)


@cache
def gathered():
    return gather[1, 160 * 1024](np.zeros(4096, np.float32))


@cache
def explored():
    def scenario():
        x = np.zeros(2, np.int32)
        stale[1](x)
        return bool(x[0] == 2)

    return asc.explore(scenario)


@aicpu.register_cpu_kernel(aicpu.Prototype("Same", {"x": None}, {"y": "x"}, aicpu.Shape))
def same(ctx):
    x, y = ctx.input(0).get_data(), ctx.output(0).get_data()
    aicpu.parallel_for(ctx, 12, 3, lambda a, b: aicpu.copy(y + a, x + a, b - a))
    return aicpu.Status.OK


@cache
def sharded():
    return same(np.arange(12))[1]


def drill():
    def take_every(dst, src, offsets, step, n):
        asc.create_vec_index(offsets, 0, n)
        asc.muls(offsets, offsets, step * 8, n)
        asc.gather(dst, src, offsets.reinterpret_cast(asc.uint32), 0, n)

    failed_check("07.8", take_every)
    return latest.draw()


def tiles():
    operator = mock.Mock(last_run=subject("64 blocks"), last_tiling={"n": 100_000})
    operator.return_value = np.zeros(100_000, np.int32)
    return lesson18.tiles_on_cores(operator)


def bucket_panels():
    with mock.patch.object(bucket_widget, "explore") as explore:
        viz.bucket_explorer()
    (draw,), controls = explore.call_args
    return draw(controls["hash"][2], controls["keys"][0], 1024, 0)


def errors():
    def steps(y, x, count):
        asc.adds(y, x, 0.0, count)

    return lesson18.error_against_input(steps, np.sin, {"float16": 1e-3}, "float16", "float32")


def of(draw, name, *arguments, **keywords):
    return lambda: draw(subject(name), *arguments, **keywords)


_COST = lesson10.Cost(2, 1, 9)
_NETWORK = [[3, 1, 2, 2], [1, 3, 2, 2], [1, 2, 2, 3]], [[1, 0, 3, 2], [2, 3, 0, 1]]
GALLERY = {
    "chip": viz.chip_diagram,
    "queue": viz.queue_diagram,
    "blocks": viz.blocks_diagram,
    "paths": viz.paths_diagram,
    "ub": of(viz.ub_layout, "overflow"),
    "ub at a time": of(viz.ub_layout, "race", at_us=3.0),
    "ub by hand": of(viz.ub_layout, "by hand"),
    "ub crowded": of(viz.ub_layout, "64 buffers"),
    "ub with threads": lambda: viz.ub_layout(gathered()),
    "pipeline": lambda: viz.pipeline({"1": subject("single"), "2": subject("lenient")}),
    "pipeline deadlock": of(viz.pipeline, "deadlock"),
    "line costs": of(viz.line_costs, "double", 6, (12_288, "ID")),
    "cores": of(viz.core_load, "barrier"),
    "dashboard": of(viz.dashboard, "double"),
    "dashboard fault": of(viz.dashboard, "leak"),
    "roofline": lambda: viz.roofline({n: subject(n) for n in ("double", "scalar", "race")}),
    "warp": lambda: viz.warp_lines(gathered(), "table"),
    "sources": lambda: viz.read_sources(gathered(), "table"),
    "interleaving": lambda: viz.interleaving(explored(), caches=True),
    "shards": lambda: viz.shard_timeline(sharded()),
    "waterfall": lambda: viz.waterfall({"1": {"x": sharded()}, "2": {"y": subject("double")}}),
    "times": lambda: viz.times({"a": 900, "b": 3, "c": 7, "d": subject("race")}),
    "buckets": lambda: viz.buckets(np.r_[np.arange(900) % 50, -1, 70], 64),
    "bucket widget": bucket_panels,
    "avalanche": lambda: viz.avalanche(hashing.fmix64),
    "bits": lambda: viz.bit_rows({"键": 5, "h ^= h >> 33": 1}),
    "network": lambda: viz.sort_network(*_NETWORK, [[0, 1, 2, 3], [1, 0, 2, 3], [1, 3, 2, 0]]),
    "scan": lambda: viz.scan_steps([[1, 2, 3], [1, 3, 6]], [[-1, 0, 1]]),
    "unique": lambda: lesson09.draw_by_hand(IDS),
    "unique wrong": lambda: viz.unique_stages(IDS, {"values": np.arange(6)}),
    "probes": lambda: viz.probe_lengths(np.arange(40) // 3, np.arange(40), 64),
    "round trip": lambda: lesson00.round_trip_chart({10: 1, 100: 3}, lambda n, s: n / s)(25),
    "speeds": lambda: lesson03.speed_chart({10: 5, 100: 50}, {10: 2, 100: 3}),
    "trade": lambda: lesson10.chart(
        dict.fromkeys((1, 2), lesson10.Comparison(_COST, _COST, _COST)), "x"
    ),
    "units": partial(lesson15.unit_curves, [10, 100], {0.5: [1, 9]}, [3, 4]),
    "errors": errors,
    "tiles": tiles,
    "drill": drill,
}
