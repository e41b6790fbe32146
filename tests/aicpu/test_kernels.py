"""The AI CPU: sharding, the host's part, faults beside their twins, and what costs time."""

import re
import traceback
from dataclasses import replace

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import aicpu, viz
from ascend_sim.aicpu import UNKNOWN_DIM, Shape, Status
from ascend_sim.i18n import speaking
from tests.support.languages import english_in
from tests.support.solutions import ROOT

SAME = aicpu.Prototype("Same", {"x": None}, {"y": "x"}, Shape)
SOME = aicpu.Prototype(
    "Some", {"x": np.int64}, {"y": "x"}, lambda s, **_: Shape([UNKNOWN_DIM], [(0, s[0])]), {"k": 1}
)


def launch(body, x=(1, 2, 3, 4), prototype=SAME):
    """`body(ctx, x, y, n)` as a kernel."""

    @aicpu.register_cpu_kernel(prototype)
    def kernel(ctx):
        tensor = ctx.input(0)
        body(ctx, tensor.get_data(), ctx.output(0).get_data(), tensor.num_elements())
        return Status.OK

    return kernel(np.asarray(x))


def sharded(work, x=(1, 2, 3, 4), unit=1):
    """`work(x, y, scratch, start, end)` on each shard, after y has been made a copy of x."""

    def body(ctx, x, y, n):
        scratch = aicpu.vector(asc.int64, 128)
        aicpu.copy(y, x, n)
        aicpu.parallel_for(ctx, n, unit, lambda start, end: work(x, y, scratch, start, end))

    return launch(body, x)


def fault(kind, words, call, *args, **kwargs):
    with pytest.raises(asc.KernelError) as caught:
        call(*args, **kwargs)
    assert caught.value.kind == kind and words in str(caught.value), caught.value
    assert {site.place for _, site in caught.value.finding.lines} <= {"test_kernels.py"}
    assert viz.shard_timeline(caught.value).png()
    with speaking("pseudo"):
        said = re.sub("<function .*>", "", f"{caught.value.finding}\n{caught.value.run}")
        assert english_in(said) == []
    return caught.value


@pytest.mark.parametrize(
    ("total", "unit", "cores", "number", "size"),
    [
        (118, 2, 13, 24, 5),
        (10**6, 1, 6, 12, 83_334),
        (10**6, 1000, 6, 12, 83_334),
        (1000, 300, 6, 4, 250),
        (8, 1, 6, 8, 1),
        (8, 0, 6, 8, 1),
        (8, 99, 6, 1, 8),
        (50, 1, 1, 1, 50),
    ],
)
def test_the_published_sharding(total, unit, cores, number, size):
    seen = []

    def body(ctx, x, y, n):
        aicpu.copy(y, x, n)
        assert aicpu.parallel_for(ctx, total, unit, lambda *shard: None) == Status.OK
        seen.append(aicpu.get_cpu_num(ctx))

    with asc.simulate(replace(asc.CHIPS["950"], aicpu_cores=cores)):
        ranges = sorted(shard.items for shard in launch(body)[1].shards)
    assert ranges == aicpu.shards(total, unit, cores) and seen == [cores]
    assert ranges == [(start, min(start + size, total)) for start in range(0, total, size)]
    assert len(ranges) == number


def test_a_run_is_translated_but_its_costs_keep_their_names():
    run = sharded(lambda x, y, scratch, start, end: None)[-1]
    with speaking("pseudo"):
        assert not re.search("[a-z]{3}", repr(run).removeprefix("kernel"))
    with speaking("zh"):
        assert "4 个分片" in repr(run) and run.costs_us["dispatch"] > 0


def test_no_items_make_no_shards():
    assert aicpu.shards(0, 5) == aicpu.shards(-3, 5) == []
    assert sharded(lambda *_: 1 / 0, x=np.zeros(0))[1].shards == []


def test_an_exception_in_a_shard_keeps_its_traceback():
    def work(x, y, scratch, start, end):
        return 1 // (start - 2)

    with pytest.raises(ZeroDivisionError) as caught:
        sharded(work)
    assert traceback.extract_tb(caught.value.__traceback__)[-1].line == "return 1 // (start - 2)"
    assert "shard 2" in caught.value.__notes__[0]
    assert sharded(lambda *_: None)[0].tolist() == [1, 2, 3, 4]


def reserve(x, y, used, start, end):
    y[aicpu.fetch_add(used, 1)] = x[start]


@pytest.mark.parametrize("seed", range(6))
def test_atomics_happen_in_the_order_of_the_timeline(seed):
    with asc.simulate(seed=seed):
        (y, run), (again, _) = (sharded(reserve, range(12)) for _ in range(2))
    assert y.tolist() == again.tolist() != list(range(12))
    assert y.tolist() == [s.shard for s in sorted(run.shards, key=lambda s: s.atomics[0])]
    assert [run.stretches[tag].shard for tag in run.writers["y"]] == y.tolist()
    for core in range(6):
        busy = sorted((s.start, s.end) for s in run.stretches if s.core == core)
        assert all(a[1] <= b[0] for a, b in zip(busy, busy[1:], strict=False))


def test_the_explorer_reaches_every_order_of_four_shards():
    orders = set()
    assert asc.explore(lambda: orders.add(tuple(sharded(reserve)[0])), preemptions=0).passed
    assert len(orders) == 24


def test_a_race_and_its_twins():
    def plain(x, y, total, start, end):
        total[0] += x[start]

    error = fault("race", "element 0 of `scratch`", sharded, plain)
    assert "[race] shard" in str(error) and len(error.finding.lines) == 2
    fault("race", "of `y`", sharded, lambda x, y, _, start, end: aicpu.copy(y + start // 2, x, 2))
    fault(
        "race",
        "(fetch_add)",
        sharded,
        lambda x, y, s, start, _: aicpu.fetch_add(s, 1) if start else s[0],
    )
    sharded(lambda x, y, total, start, end: aicpu.fetch_add(total, x[start]))
    with asc.simulate(strict=False):
        assert {finding.kind for finding in sharded(plain)[1].findings} == {"race"}


@pytest.mark.parametrize("seed", range(4))
def test_atomics_hand_data_on(seed):
    def chained(x, y, ready, start, end, early=False):
        while start and aicpu.atomic_load(ready + start - 1) == 0:
            pass
        if early:
            aicpu.atomic_store(ready + start, 1)
        y[start] += y[start - 1] if start else 0
        aicpu.atomic_store(ready + start, 1) if not early else None

    with asc.simulate(seed=seed):
        assert sharded(chained, range(12))[0].tolist() == np.arange(12).cumsum().tolist()
        fault("race", "of `y`", sharded, lambda *args: chained(*args, early=True))
    assert asc.explore(lambda: sharded(chained, (1, 2))[0].tolist() == [1, 3]).passed


def test_a_lock_made_of_cas():
    def locked(x, y, lock, start, end):
        while aicpu.atomic_cas(lock, 0, 1) != 0:
            pass
        y[0] += x[start]
        aicpu.atomic_store(lock, 0)

    assert sharded(locked, range(12))[0][0] == 66


def test_shared_python_variables():
    def counter(ctx, x, y, n):
        kept = 0

        def work(start, end):
            nonlocal kept
            kept += 1

        aicpu.parallel_for(ctx, n, 1, work)

    def appender(ctx, x, y, n):
        found = []
        aicpu.parallel_for(ctx, n, 1, lambda start, end: found.append(start))

    fault("race", "variable `kept`", launch, counter)
    fault("race", "the list `found`", launch, appender)


def counted_in(make_counters):
    def body(ctx, x, y, n):
        counters = make_counters()
        for i in range(n):
            counters[x[i]] += 1
        for k in range(n):
            y[k] = counters[k] if k < 4 else 0

    y, run = launch(body, np.arange(400) % 4)
    assert y[:4].tolist() == [100] * 4
    return run


@pytest.mark.parametrize("make_counters", [lambda: [0] * 4, lambda: np.zeros(4, np.int64)])
def test_a_local_array_costs_what_a_vector_does(make_counters):
    local, vector = counted_in(make_counters), counted_in(lambda: aicpu.vector(asc.int64, 4))
    assert local.uncharged == []
    assert local.costs_us["compute"] == pytest.approx(vector.costs_us["compute"], rel=0.01)


@pytest.mark.parametrize("leak", [int, hex, lambda v: [0] * v, lambda v: {1: 0}[v]])
def test_other_ways_into_plain_python_are_still_uncharged(leak):
    def body(ctx, x, y, n):
        y[0] = 0
        leak(x[0])

    assert len(launch(body, [1])[1].uncharged) == 1


def test_shards_may_not_count_in_one_item_of_a_list():
    def body(ctx, x, y, n):
        counters = [0] * 5

        def work(start, end):
            counters[x[start]] += 1

        aicpu.parallel_for(ctx, n, 1, work)
        y[0] = counters[1]

    fault("race", "`counters`", launch, body, [1, 2, 3, 1])


def set_shape(ctx, dims):
    ctx.output(0).get_tensor_shape().set_dim_sizes(dims)


@pytest.mark.parametrize(
    ("kind", "words", "body"),
    [
        ("operand", "still unknown", lambda ctx, x, y, n: None),
        ("operand", "must be [0 to 4]", lambda ctx, x, y, n: set_shape(ctx, [5])),
        ("operand", "must be [0 to 4]", lambda ctx, x, y, n: set_shape(ctx, 2)),
        (
            "uninitialised",
            "written 2 of its elements",
            lambda ctx, x, y, n: (aicpu.copy(y, x, 1), set_shape(ctx, [3])),
        ),
        ("uninitialised", "element 1 of `y`", lambda ctx, x, y, n: y[1]),
        ("bounds", "allocates nothing", lambda ctx, x, y, n: aicpu.copy(y + 1, x, n)),
        ("bounds", "broadcast_to", lambda ctx, x, y, n: x[n]),
        ("bounds", "element -1", lambda ctx, x, y, n: x[-1]),
        ("operand", "writes to the input", lambda ctx, x, y, n: aicpu.fetch_add(x, 1)),
        ("operand", "needs a pointer", lambda ctx, x, y, n: aicpu.fetch_add(x[0], 1)),
        ("operand", "as a mask", lambda ctx, x, y, n: aicpu.count(x, n)),
        (
            "operand",
            "mixes types",
            lambda ctx, x, y, n: aicpu.copy(y, aicpu.vector(asc.int8, 4), n),
        ),
        ("operand", "only a pointer", lambda ctx, x, y, n: list(x)),
        ("operand", "no input 1", lambda ctx, x, y, n: ctx.input(1)),
        ("operand", "which has: k", lambda ctx, x, y, n: ctx.get_attr("K")),
        ("operand", "cannot be seen as", lambda ctx, x, y, n: ctx.input(0).get_data((3,))),
        (
            "operand",
            "(start, end)",
            lambda ctx, x, y, n: aicpu.parallel_for(ctx, n, 1, lambda i: 0),
        ),
        ("unsupported", "no UB", lambda ctx, x, y, n: asc.TPipe()),
        ("unsupported", "no UB", lambda ctx, x, y, n: asc.static_ub(asc.int32, 8)),
        (
            "operand",
            "a shard returns a status",
            lambda ctx, x, y, n: aicpu.parallel_for(ctx, n, 1, lambda *_: Status.INNER_ERROR),
        ),
        ("unsupported", "no blocks", lambda ctx, x, y, n: asc.get_block_idx()),
        (
            "unsupported",
            "inside a shard",
            lambda ctx, x, y, n: aicpu.parallel_for(
                ctx, 2, 1, lambda *_: aicpu.parallel_for(ctx, 1, 1, print)
            ),
        ),
    ],
)
def test_faults(kind, words, body):
    fault(kind, words, launch, body, prototype=SOME)


def test_an_endless_shard_is_stopped():
    def spin(x, y, flag, start, end):
        while aicpu.atomic_load(flag) == 0:
            pass

    with asc.simulate(max_steps=20_000):
        fault("step-limit", "never ends", sharded, spin)


def test_the_host_side():
    @aicpu.register_cpu_kernel(SOME)
    def first(ctx):
        if (k := ctx.get_attr("k")) < 0:
            return Status.PARAM_INVALID
        aicpu.copy(ctx.output(0).get_data(), ctx.input(0).get_data(), k)
        set_shape(ctx, [k])
        return Status.OK if k < 3 else None

    assert first([7, 8, 9], k=2)[0].tolist() == [7, 8] and first([7])[0].tolist() == [7]
    with pytest.raises(aicpu.StatusError, match="PARAM_INVALID") as caught:
        first([7], k=-1)
    assert caught.value.status == 1
    fault("operand", "not a status", first, [7, 8, 9], k=3)
    for args, attrs, words in (
        (([1.5],), {}, "x must be int64"),
        ((), {}, r"inputs \(x\)"),
        (([1],), {"j": 1}, "no attribute j"),
    ):
        with pytest.raises(TypeError, match=words):
            first(*args, **attrs)
    with pytest.raises(RuntimeError, match="inside a running AI CPU kernel"):
        aicpu.vector(asc.int32, 1)
    with pytest.raises(TypeError, match="with a Prototype"):
        aicpu.register_cpu_kernel("Some")


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        (Shape(aicpu.UNKNOWN_RANK), "UNKNOWN_RANK"),
        (Shape([UNKNOWN_DIM]), "needs one"),
        (Shape([UNKNOWN_DIM], [(3, 2)]), r"infer_shape gives `y` the range \(3, 2\)"),
        (Shape([2**40]), "the limit"),
        ((4,), "must return an aicpu.Shape"),
    ],
)
def test_a_shape_that_cannot_be_allocated(shape, words):
    with pytest.raises((TypeError, ValueError), match=words):
        launch(None, prototype=replace(SAME, infer_shape=lambda _: shape))


def test_infer_shape_is_told_which_parameters_it_needs():
    prototype = replace(SAME, infer_shape=lambda shape: Shape(shape), attrs={"grain": 1})
    with pytest.raises(TypeError, match=r"every attribute by name.*\(x_shape, grain\)"):
        launch(None, prototype=prototype)


@pytest.mark.parametrize(
    ("totals", "words"),
    [([12], "12 shards"), ([12, 12], "2 loops of 12 shards"), ([12, 3], "15 shards in 2 loops")],
)
def test_shards_are_counted_by_loop(totals, words):
    def kernel(ctx, x, y, n):
        for total in totals:
            aicpu.parallel_for(ctx, total, 1, lambda start, end: None)
        set_shape(ctx, [0])

    assert f", {words} on the AI CPU" in repr(launch(kernel, range(4), SOME)[1])


def test_false_sharing_costs_time_and_padding_cures_it():
    def costs(apart):
        def work(x, y, counts, start, end):
            for _ in range(start, end):
                counts[start // 1000 * apart] += 1

        return sharded(work, range(6000), unit=1000)[1].costs_us

    assert costs(1)["sharing"] > 1.5 * costs(1)["compute"] and costs(8)["sharing"] == 0


def test_locality():
    def read(order):
        return launch(
            lambda ctx, x, y, n: (set_shape(ctx, [0]), [x[i] for i in order]), range(8000), SOME
        )[1]

    lines = list(range(0, 8000, 8))
    forwards, twice, backwards = (
        read(o).costs_us["memory"] for o in (lines, lines * 2, lines[::-1])
    )
    assert forwards == twice == pytest.approx(
        64_000 / 10 / 1000, rel=0.03
    ) and backwards == pytest.approx(120)


def test_imbalance_and_dispatch():
    def us(repeats, unit):
        def work(x, y, _, start, end):
            for item in range(start, end):
                for _ in range(repeats[item]):
                    aicpu.copy(big, big, 10_000)

        def body(ctx, x, y, n):
            nonlocal big
            big = aicpu.vector(asc.int64, 10_000)
            aicpu.copy(y, x, n)
            aicpu.parallel_for(ctx, n, unit, lambda start, end: work(x, y, None, start, end))

        big = None
        with asc.simulate(sanitize=False):
            return launch(body, range(12))[1].duration_us

    assert us([24] * 12, 1) < 0.3 * us([24] * 12, 12)
    assert us([288] + [0] * 11, 1) > 0.95 * us([24] * 12, 12)
    assert us([0] * 12, 1) > us([0] * 12, 12) + 3


def test_the_pictures():
    with asc.simulate() as sim:
        (_, scrambled), (_, tidy) = (
            sharded(reserve, range(12)),
            sharded(lambda x, y, _, a, b: aicpu.copy(y + a, x + a, b - a)),
        )
    texts = [
        " ".join(t.get_text() for t in viz.shard_timeline(run).texts) for run in (scrambled, tidy)
    ]
    assert ["NOT in the shards' order" in text for text in texts] == [True, False]
    (axes,) = viz.waterfall({"both": sim, "one": {"tidy": tidy}}).axes
    bars = next(c for c in axes.collections if c.get_gid() == "launches").get_paths()
    ends = [bar.vertices[:, 0].max() for bar in bars]
    assert ends == pytest.approx([scrambled.duration_us, sim.duration_us, tidy.duration_us])
    with pytest.raises(ValueError, match="viz.shard_timeline"):
        viz.pipeline(tidy)
    with pytest.raises(TypeError, match="asc.simulate"):
        viz.waterfall({"mine": 3})


def test_the_page_runs_and_names_everything():
    page = (ROOT / "docs" / "aicpu.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert [name for name in aicpu.__all__ if name not in page] == []
