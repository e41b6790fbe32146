"""Bugs from the field between cores and in the scalar cache, each beside its cure."""

import numpy as np
import pytest

import ascend_sim as asc
from tests.support.kernel_parts import E, diagnosis, drain, flag, flush, gm, marks, placed, rows

pytestmark = pytest.mark.usefixtures("chip")
I32 = asc.int32


@pytest.fixture(params=[("950", 0), ("950", 5), ("A2", 1)], ids=str)
def chip(request):
    with asc.simulate(*request.param) as simulation:
        yield simulation.chip


@asc.jit
def own_slot(counts, stride, how):
    block = asc.get_block_idx()
    if how == "copy":
        count = placed(I32, 0, 8)
        count.set_value(0, block + 1)
        asc.data_copy_pad(gm(counts + block * stride), count, rows(1, 4))
    else:
        gm(counts).set_value(block * stride, block + 1)  # <store>
    if how == "flush":
        flush()


@pytest.mark.parametrize("stride, how", [(1, "scalar"), (8, "scalar"), (1, "flush")])
def test_cores_share_a_cache_line(stride, how):
    counts = np.zeros(256, np.int32)
    diagnosis(lambda: own_slot[16](counts, stride, how), "coherence", "store", "`counts`", "64 B")


@pytest.mark.parametrize("stride, how", [(16, "scalar"), (1, "copy")])
def test_a_line_each_or_a_copy_loses_nothing(stride, how):
    counts = asc.empty(16 * stride, I32)
    own_slot[16](counts, stride, how)
    assert counts[::stride].tolist() == list(range(1, 17))


def test_without_strict_the_writes_really_are_lost():
    counts = np.zeros(16, np.int32)
    with asc.simulate(strict=False):
        run = own_slot[16](counts, 1, "scalar")
    assert [finding.kind for finding in run.findings] == ["coherence"]
    assert np.count_nonzero(counts) == 1


@asc.jit
def barrier(idle=None):
    if asc.get_block_idx() != idle:
        asc.sync_all()  # <barrier>


def test_sync_all_waits_for_blocks_that_cannot_come(chip):
    cores = chip.cores
    waiting, absent = f"blocks 0-{cores - 1}", f"taken: block {cores}"
    diagnosis(barrier[cores + 1], "deadlock", "barrier", waiting, absent, f"at most {cores}")
    diagnosis(lambda: barrier[8](5), "deadlock", "barrier", "blocks 0-4, 6-7", "it: block 5")
    assert not barrier[cores]().findings


def test_some_blocks_may_meet_while_the_rest_wait_for_all():
    @asc.jit
    def kernel(space, skip):
        if asc.get_block_idx() < 2 and asc.get_block_idx() != skip:
            asc.sync_all(gm(space), placed(I32, 0, 16), 2)  # <two>
        asc.sync_all()  # <all>

    space = np.zeros(16, np.int32)
    assert kernel[6](space, None).duration_us > 0
    diagnosis(lambda: kernel[6](space, 1), "deadlock", "two all", "used_cores: block 0")
    diagnosis(lambda: kernel[6](asc.empty(16, I32), None), "uninitialised", "two", "np.zeros")


@asc.jit
def suffix_sums(totals, out, put, get, without=""):
    """Each block posts a total, then adds up those of the later blocks."""
    block, blocks = asc.get_block_idx(), asc.get_block_num()
    mine, theirs = placed(I32, 0, 8), placed(I32, 32, 16 * blocks)
    if put == "scalar":
        gm(totals).set_value(16 * block, block)  # <put>
        if without != "flush":
            flush()
    else:
        mine.set_value(0, block)
        asc.data_copy_pad(gm(totals + 16 * block), mine, rows(1, 4))  # <put>
    if without != "sync_all":
        asc.sync_all()
    source = gm(totals)
    if get == "copy":
        asc.data_copy(theirs, source, 16 * blocks)  # <get>
        source = theirs
    total = asc.number(0, I32)
    for later in range(block + 1, blocks):
        total += source.get_value(16 * later)  # <get>
    gm(out).set_value(16 * block, total)


@pytest.mark.parametrize("allocate", [np.zeros, asc.empty])
@pytest.mark.parametrize("get", ["scalar", "copy"])
@pytest.mark.parametrize("put", ["scalar", "copy"])
def test_a_scan_across_cores(put, get, allocate):
    def launch(without):
        suffix_sums[4](allocate(64, np.int32), out, put, get, without)

    out = asc.empty(64, I32)
    diagnosis(lambda: launch("sync_all"), "race", "put get", "`totals`", "sync_all")
    if put == "scalar":
        diagnosis(lambda: launch("flush"), "coherence", "put get", "`totals`", "clean_and_invalid")
    launch("")
    assert out[::16].tolist() == [6, 5, 3, 0]


@asc.jit
def read_twice(x, out, refresh):
    reader = asc.get_block_idx() == 0
    if reader:
        gm(x).get_value(0)
    asc.sync_all()
    if not reader:
        seven = placed(I32, 0, 8)
        seven.set_value(0, 7)
        asc.data_copy_pad(gm(x + 1), seven, rows(1, 4))  # <write>
    asc.sync_all()
    if reader:
        if refresh is not None:
            asc.data_cache_clean_and_invalid(asc.CacheLine.SINGLE_CACHE_LINE, gm(x)[refresh:])
        gm(out).set_value(0, gm(x).get_value(1))  # <read>


@pytest.mark.parametrize("refresh", [None, 16])
def test_a_line_cached_before_the_barrier_is_stale(refresh):
    def launch(refresh):
        out = asc.empty(1, I32)
        return read_twice[2](np.zeros(32, np.int32), out, refresh), out[0]

    diagnosis(lambda: launch(refresh), "coherence", "write read", "`x`", "byte 4", "get_value")
    with asc.simulate(strict=False):
        run, seen = launch(refresh)
    assert seen == 0 and [marks(finding) for finding in run.findings] == [{"write", "read"}]
    assert launch(0)[1] == 7


def test_a_scalar_tail_must_not_share_a_line_with_the_body():
    @asc.jit
    def kernel(y, body, ordered):
        ones = placed(I32, 0, body)
        asc.duplicate(ones, 1, body)
        flag(E.V_MTE3)
        asc.data_copy(gm(y), ones, body)  # <body>
        if ordered:
            drain()
        for index in range(body, 27):
            gm(y).set_value(index, 1)  # <tail>

    y = asc.empty(27, I32)
    diagnosis(lambda: kernel[1](y, 24, False), "coherence", "body tail", "`y`", "64 to 127")
    for cure in ((16, False), (24, True)):
        y = asc.empty(27, I32)
        kernel[1](y, *cure)
        assert y.tolist() == [1] * 27


@asc.jit
def add_up(total, zero=False, wait=True, atomic=True, switch_off=True):
    data = placed(I32, 0, 16)
    asc.duplicate(data, 0, 8)
    asc.duplicate(data[8:], 1, 8)
    flag(E.V_MTE3)
    if zero and asc.get_block_idx() == 3:
        asc.data_copy(gm(total), data, 8)  # <zero>
    if wait:
        asc.sync_all()
    if atomic:
        asc.set_atomic_add(I32)  # <mode>
    for _ in range(2 if atomic else 1):
        asc.data_copy(gm(total), data[8:], 8)  # <add>
    if switch_off:
        asc.set_atomic_none()


@pytest.mark.parametrize(
    "how, kind, lines, phrase",
    [
        ({}, "uninitialised", "add", "np.zeros"),
        ({"zero": True, "wait": False}, "race", "zero add", "sync_all"),
        ({"atomic": False}, "race", "add", "set_atomic_add"),
        ({"zero": True, "switch_off": False}, "flag", "mode", "set_atomic_none"),
    ],
)
def test_atomic_copies(how, kind, lines, phrase):
    diagnosis(lambda: add_up[4](asc.empty(8, I32), **how), kind, lines, phrase)
    total = asc.empty(8, I32)
    add_up[4](total, zero=True)
    assert total.tolist() == [8] * 8


@asc.jit
def last_block_sums(parts, done, out, fence):
    blocks, data = asc.get_block_num(), placed(I32, 0, 64)
    data.set_value(0, asc.get_block_idx())
    asc.data_copy_pad(gm(parts + asc.get_block_idx()), data, rows(1, 4))  # <put>
    fence()
    if asc.atomic_add(done, 1) == blocks - 1:  # <count>
        asc.data_copy(data[8:], gm(parts), blocks)  # <get>
        gm(out).set_value(0, sum(data.get_value(8 + block) for block in range(blocks)))


def test_an_atomic_after_a_fence_publishes_earlier_stores(chip):
    def launch(fence):
        out = asc.empty(1, I32)
        last_block_sums[8](asc.empty(8, I32), np.zeros(1, np.int32), out, fence)
        return out[0]

    if chip.name == "A2":
        diagnosis(lambda: launch(drain), "unsupported", "count", "set_atomic_add")
    else:
        diagnosis(lambda: launch(flush), "race", "put get", "`parts`")
        assert launch(drain) == launch(lambda: flag(E.MTE3_S)) == 28


def test_a_lock_orders_its_holders_and_one_never_released_is_a_deadlock():
    @asc.jit
    def kernel(lock, count, release):
        while asc.atomic_cas(lock, 0, 1) != 0:  # <spin>
            pass
        gm(count).set_value(0, gm(count).get_value(0) + 1)
        flush()
        if release:
            asc.atomic_cas(lock, 1, 0)

    lock, count = np.zeros(1, np.uint32), np.zeros(1, np.int32)
    with asc.simulate(chip="950", max_steps=30_000):
        kernel[6](lock, count, True)
        assert count[0] == 6
        diagnosis(lambda: kernel[6](lock, count, False), "deadlock", "spin", "`lock`", "Finished")


def test_polling_with_get_value_is_a_race_and_no_endless_loop():
    @asc.jit
    def kernel(ready):
        if asc.get_block_idx() == 1:
            gm(ready).set_value(0, 1)  # <raise>
        while gm(ready).get_value(0) == 0:  # <poll>
            pass

    diagnosis(lambda: kernel[2](np.zeros(1, np.int32)), "race", "raise poll", "sync_all")
