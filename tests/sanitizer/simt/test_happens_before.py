"""Races and stale reads of threads: each bug beside its corrected twin."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import simt
from tests.support.kernel_parts import E, diagnosis, drain, flag, flush, gm, marks
from tests.support.thread_parts import call, global_idx, kinds, launch, zeros


@pytest.fixture(params=range(3))
def seeded(request):
    with asc.simulate(seed=request.param):
        yield


def put(p, value=7):
    p[0] = value  # <write>


def get(p, out):
    out[0] = p[0]  # <read>


def wait_for(ready, value=1):
    while simt.volatile(ready)[0] != value:
        pass


def publish(ready, fence=True):
    if fence:
        simt.threadfence()
    simt.atomic_add(ready, 1)


@pytest.mark.parametrize("in_ub", [False, True])
@pytest.mark.parametrize("missing", [None, "first", "second"])
def test_a_rotation_needs_both_its_barriers(missing, in_ub, seeded):
    def rotate(x, out):
        t, ring = simt.thread_idx(), asc.static_ub(asc.int32, 40) if in_ub else x
        value = t
        for _ in range(3):
            ring[t] = value  # <write>
            if missing != "first":
                simt.syncthreads()
            value = ring[(t + 1) % 40]  # <read>
            if missing != "second":
                simt.syncthreads()
        out[t] = value

    out = zeros(40)
    if missing:
        diagnosis(lambda: launch(rotate, 40, zeros(40), out), "race", "write read", "syncthreads")
    else:
        launch(rotate, 40, zeros(40), out)
        assert (out == np.roll(np.arange(40), -3)).all()


def test_syncthreads_does_not_order_blocks_but_sync_all_does(seeded):
    def exchange(x, out):
        put(x + asc.get_block_idx())
        simt.syncthreads()
        get(x + 1 - asc.get_block_idx(), out + asc.get_block_idx())

    @asc.jit
    def kernel(x, out):
        call(put, 1, x + asc.get_block_idx())
        asc.sync_all()
        call(get, 1, x + 1 - asc.get_block_idx(), out + asc.get_block_idx())

    out = zeros(2)
    diagnosis(
        lambda: launch(exchange, 1, zeros(2), out, blocks=2), "race", "write read", "sync_all"
    )
    kernel[2](zeros(2), out)
    assert out.tolist() == [7, 7]


def test_each_cure_fits_its_race():
    def increment(x):
        x[0] += 1

    def mixed(x):
        if simt.thread_idx():
            get(x, x + 1)
        else:
            simt.atomic_add(x, 1)

    diagnosis(lambda: launch(increment, 2, zeros()), "race", "", "atomic_add")
    diagnosis(lambda: launch(put, 2, zeros(), 1), "race", "write", "its own elements")
    diagnosis(lambda: launch(mixed, 2, zeros(2)), "race", "read", "make the plain one")


@pytest.mark.parametrize(("narrow", "races"), [(7, False), (8, True), (15, True), (16, False)])
@pytest.mark.parametrize("wide_thread", [0, 1])
@pytest.mark.parametrize("writer", [0, 1])
def test_accesses_of_different_widths_race_where_they_overlap(narrow, races, wide_thread, writer):
    def touch(x):
        t = simt.thread_idx()
        p = x + 1 if t == wide_thread else x.reinterpret_cast(asc.uint8) + narrow
        put(p, 0) if t == writer else p[0]

    with asc.simulate(strict=False):
        assert kinds(launch(touch, 2, zeros(3, np.int64))) == ({"race"} if races else set())


@pytest.mark.parametrize(("blocks", "threads"), [(1, 2), (2, 1)])
@pytest.mark.parametrize("bug", [None, "no fence", "early fence", "plain flag", "no wait"])
def test_publication(bug, blocks, threads, seeded):
    def hand_over(data, ready, out):
        if global_idx() == 0:
            if bug == "early fence":
                simt.threadfence()
            put(data)
            if bug in (None, "plain flag", "no wait"):
                simt.threadfence()
            (ready if bug == "plain flag" else simt.volatile(ready))[0] = 1
        else:
            if bug != "no wait":
                wait_for(ready)
            get(data, out)

    def run():
        return launch(hand_over, threads, zeros(), zeros(), out, blocks=blocks)

    out = zeros()
    if bug is None:
        assert not run().findings and out == 7
    elif "fence" in bug:
        diagnosis(run, "race", "write read", "threadfence() between the data and the signal")
    else:
        diagnosis(run, "race", "", "`ready`" if bug == "plain flag" else "`data`")


@pytest.mark.parametrize("barrier", [True, False])
def test_one_thread_publishes_for_its_block_after_a_barrier(barrier, seeded):
    def last_block_sums(parts, done, out):
        parts[global_idx()] = global_idx()  # <write>
        if barrier:
            simt.syncthreads()
        if simt.thread_idx() == 0:
            simt.threadfence()
            if simt.atomic_add(done, 1) == 2:
                out[0] = sum(parts[i] for i in range(24))  # <read>

    def run():
        launch(last_block_sums, 8, zeros(24), zeros(), out, blocks=3)

    out = zeros()
    if barrier:
        run()
        assert out == sum(range(24))
    else:
        diagnosis(run, "race", "write read")


@pytest.mark.parametrize("careless", [None, *range(5)])
def test_a_writer_must_hear_from_every_reader(careless):
    def recycle(data, done, out):
        t = simt.thread_idx()
        if t < 5:
            get(data, out + t)
            publish(done, fence=t != careless)
        else:
            wait_for(done, 5)
            put(data)

    with asc.simulate(strict=False):
        run = launch(recycle, 6, zeros(), zeros(), zeros(5))
    assert kinds(run) == (set() if careless is None else {"race"})


@pytest.mark.parametrize("fence", [True, False])
@pytest.mark.parametrize(("blocks", "threads"), [(1, 150), (3, 20)])
def test_a_lock_protects_a_counter_only_with_a_fence(fence, blocks, threads, seeded):
    def increment(lock, total):
        while simt.atomic_cas(lock, 0, 1) != 0:
            pass
        simt.dcci(total)
        total[0] += 1
        if fence:
            simt.threadfence()
        simt.atomic_exch(lock, 0)

    def run():
        launch(increment, threads, zeros(), total, blocks=blocks)

    total = zeros()
    if fence:
        run()
        assert total == blocks * threads
    else:
        diagnosis(run, "race", "", "threadfence")


def scalar_wait_for(ready):
    while asc.atomic_add(ready, 0) == 0:
        pass


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize("route", ["thread to scalar", "scalar to thread", "relay", "copy"])
def test_publication_between_threads_and_main_scalar(route, ordered, seeded):
    def sender(data, ready):
        put(data)
        publish(ready, fence=ordered or route != "thread to scalar")

    def receiver(data, ready, out):
        wait_for(ready)
        get(data, out)

    @asc.jit
    def kernel(data, ready, out):
        block = asc.get_block_idx()
        if block == 0 and route == "scalar to thread":
            call(put, 1, data)
            if ordered:
                flag(E.V_S)
            asc.atomic_add(ready, 1)
        elif block == 0:
            call(sender, 1, data, ready)
        elif route == "thread to scalar":
            scalar_wait_for(ready)
            call(get, 1, data, out)
        elif route == "scalar to thread":
            call(receiver, 1, data, ready, out)
        elif route == "copy":
            call(wait_for, 1, ready)
            if ordered:
                flag(E.V_MTE2)
            local = asc.static_ub(asc.int32, 8)
            asc.data_copy(local, gm(data), 8)
            flag(E.MTE2_S)
            gm(out).set_value(0, local[0])
        elif block == 1:
            call(wait_for, 1, ready)
            if ordered:
                flag(E.V_S)
            asc.atomic_add(ready + 1, 1)
        else:
            call(receiver, 1, data, ready + 1, out)

    def run():
        kernel[3 if route == "relay" else 2](zeros(8), zeros(2), out)

    out = zeros()
    if ordered:
        run()
        assert out == 7
    else:
        diagnosis(run, "race", "write", "`data`")


def by_copy(dst, src):
    asc.data_copy(*(gm(p) if isinstance(p, asc.GlobalAddress) else p for p in (dst, src)), 8)


def access(who, writes, p, out, spare):
    """One party's access to p[0]. A read leaves what it found in `out` or `spare`."""
    in_gm = isinstance(p, asc.GlobalAddress)
    if who == "thread":
        call(put, 1, p) if writes else call(get, 1, p, out)
    elif who == "scalar":
        tensor = gm(p) if in_gm else p
        tensor.set_value(0, 7) if writes else tensor.get_value(0)
    elif who == "vector":
        asc.duplicate(p, 7, 8) if writes else asc.adds(spare, p, 0, 8)
    else:
        other = spare if in_gm else out
        by_copy(p, other) if writes else by_copy(other, p)


def pipe_of(who, writes, in_ub):
    if who == "copy":
        return "MTE2" if writes == in_ub else "MTE3"
    return "S" if who == "scalar" else "V"


@pytest.mark.parametrize("writes", [(True, False), (False, True), (True, True), (False, False)])
@pytest.mark.parametrize("thread_first", [True, False])
@pytest.mark.parametrize("auto_sync", [True, False])
@pytest.mark.parametrize(
    ("other", "in_ub"),
    [("thread", False), ("scalar", False), ("copy", False)]
    + [(who, True) for who in ("thread", "scalar", "copy", "vector")],
)
def test_threads_against_every_other_party(other, in_ub, auto_sync, thread_first, writes):
    parties = ("thread", other) if thread_first else (other, "thread")
    first, second = (pipe_of(*each, in_ub) for each in zip(parties, writes, strict=True))

    @asc.jit
    def kernel(x, out, flagged):
        shared, spare = asc.static_ub(asc.int32, 8), asc.static_ub(asc.int32, 8)
        asc.duplicate(shared, 0, 8)
        asc.duplicate(spare, 0, 8)
        drain()
        access(parties[0], writes[0], shared if in_ub else x, out, spare)
        flush()
        if flagged and first != second:
            flag(E[f"{first}_{second}"])
        access(parties[1], writes[1], shared if in_ub else x, out + 8, spare)

    helped = first == second or (auto_sync and in_ub and other == "scalar")
    with asc.simulate(auto_sync=auto_sync):
        kernel[1](zeros(8), zeros(16), True)
        if helped or not any(writes):
            kernel[1](zeros(8), zeros(16), False)
        else:
            event = f"HardEvent.{first}_{second}"
            diagnosis(lambda: kernel[1](zeros(8), zeros(16), False), "race", "", event)


@pytest.mark.parametrize("atomic", [True, False])
def test_threads_and_an_atomic_copy_add_up_in_one_place(atomic, seeded):
    def add(total):
        simt.atomic_add(total, 1)

    @asc.jit
    def kernel(total):
        call(add, 4, total)
        if asc.get_block_idx():
            tens = asc.static_ub(asc.int32, 8)
            asc.duplicate(tens, 10, 8)
            flag(E.V_MTE3)
            if atomic:
                asc.set_atomic_add(asc.int32)
            by_copy(total, tens)
            asc.set_atomic_none()

    total = zeros(8)
    if atomic:
        kernel[2](total)
        assert total[0] == 18
    else:
        diagnosis(lambda: kernel[2](total), "race", "", "`total`")


STEPS = {
    "scalar dcci": flush,
    "dsb": asc.data_sync_barrier,
    "simt dcci": lambda: call(simt.dcci, 1),
    **{name: lambda name=name: flag(E[name]) for name in ("S_V", "S_MTE2", "V_S", "V_MTE2")},
}
THROUGH_GM = {
    ("scalar", "thread"): ["scalar dcci", "dsb", "S_V", "simt dcci"],
    ("scalar", "copy"): ["scalar dcci", "dsb", "S_MTE2"],
    ("thread", "scalar"): ["V_S", "scalar dcci"],
    ("thread", "copy"): ["V_MTE2"],
}


@pytest.mark.parametrize(
    ("writer", "reader", "missing"),
    [(*row, step) for row, steps in THROUGH_GM.items() for step in (None, *steps)],
)
def test_each_step_of_the_vendors_table_is_needed(writer, reader, missing):
    seen = []

    def read(x):
        if reader == "thread":
            call(lambda p: seen.append(p[0]), 1, x)
        elif reader == "scalar":
            seen.append(gm(x).get_value(0))
        else:
            local = asc.static_ub(asc.int32, 8)
            by_copy(local, x)
            flag(E.MTE2_S)
            seen.append(local[0])

    @asc.jit
    def kernel(x):
        read(x)  # warms the reader's cache
        drain()
        access(writer, True, x, None, None)
        for step in THROUGH_GM[writer, reader]:
            if step != missing:
                STEPS[step]()
        read(x)

    with asc.simulate(strict=False):
        run = kernel[1](zeros(8))
    if missing in (None, "dsb"):
        assert (kinds(run), seen) == (set(), [0, 7])
    elif "dcci" in missing:
        assert (kinds(run), seen) == ({"coherence"}, [0, 0])
    elif missing == "S_MTE2":
        assert (kinds(run), [warning.kind for warning in run.warnings]) == (
            set(),
            ["unsynchronised"],
        )
    else:
        assert "race" in kinds(run)


@pytest.mark.parametrize("writer", ["block", "atomic", "copy"])
@pytest.mark.parametrize("cure", [None, "other line", "volatile", "line", "all"])
def test_a_cached_line_stays_stale_until_it_is_dropped_or_bypassed(writer, cure):
    def read(x, out):
        if cure in ("line", "other line", "all"):
            simt.dcci({"line": x + 31, "other line": x + 32, "all": None}[cure])
        get(simt.volatile(x) if cure == "volatile" else x, out)

    def add(x):
        simt.atomic_add(x, 7)

    @asc.jit
    def kernel(x, out):
        reading = asc.get_block_idx() == 0
        if reading:
            call(get, 1, x + 31, out)
        asc.sync_all()
        if writer == "block" and not reading:
            call(put, 1, x)
        elif writer == "atomic" and reading:
            call(add, 1, x)
        elif writer == "copy" and reading:
            sevens = asc.static_ub(asc.int32, 8)
            asc.duplicate(sevens, 7, 8)
            drain()
            by_copy(x, sevens)
        asc.sync_all()
        if reading:
            call(read, 1, x, out)

    out = zeros()
    with asc.simulate(strict=False):
        run = kernel[2](zeros(64), out)
    if cure in (None, "other line"):
        (finding,) = run.findings
        assert (finding.kind, out) == ("coherence", 0)
        assert "read" in marks(finding)
        who = {"block": "block 1 (store)", "atomic": "(atomic_add)", "copy": "(data_copy)"}[writer]
        assert "gets 0" in finding.problem and "holds 7" in finding.problem
        assert who in finding.problem
    else:
        assert (run.findings, out) == ([], 7)


@pytest.mark.parametrize(("dynamic_kib", "stale"), [(0, True), (216, False)])
def test_a_smaller_cache_evicts_the_stale_line(dynamic_kib, stale):
    def sweep(x, out):
        x[0]
        simt.atomic_add(x, 7)
        for line in range(1, 257):
            x[32 * line]
        get(x, out)

    out = zeros()
    with asc.simulate(strict=False):
        run = launch(sweep, 1, zeros(32 * 257), out, dynamic=dynamic_kib * 1024)
    assert (kinds(run), out) == (({"coherence"}, 0) if stale else (set(), 7))


@pytest.mark.parametrize("flushed", [True, False])
def test_a_late_scalar_write_back_undoes_a_threads_store(flushed):
    @asc.jit
    def kernel(x):
        gm(x).set_value(1, 5)
        if flushed:
            flush()
        flag(E.S_V)
        call(put, 1, x)

    x = zeros(2)
    with asc.simulate(strict=False):
        run = kernel[1](x)
    assert (kinds(run), x.tolist()) == ((set(), [7, 5]) if flushed else ({"coherence"}, [0, 5]))
