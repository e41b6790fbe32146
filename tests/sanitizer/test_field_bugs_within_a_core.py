"""Bugs from the field in copies, queues and ordering within a core, each beside its cure."""

import numpy as np
import pytest

import ascend_sim as asc
from tests.support.kernel_parts import (
    VECIN,
    VECOUT,
    E,
    P,
    diagnosis,
    drain,
    flag,
    gm,
    placed,
    rows,
    scratch,
)

pytestmark = pytest.mark.usefixtures("chip")
I32 = asc.int32


@pytest.fixture(params=["950", "A2"])
def chip(request):
    with asc.simulate(chip=request.param) as simulation:
        yield simulation.chip


class Doubler:
    """The vendor's three stages. `bug` names the one thing to get wrong."""

    def __init__(self, x, y, tile, bug):
        self.x, self.y, self.tile, self.bug = gm(x), gm(y), tile, bug
        self.pipe = asc.TPipe()
        self.inq, self.outq = asc.TQue(VECIN, 1), asc.TQue(VECOUT, 1)
        for que in (self.inq, self.outq):
            self.pipe.init_buffer(que, 2, tile if bug == "elements" else tile * 4)  # <init>

    def copy_in(self, start, count):
        a = self.inq.alloc_tensor(I32)  # <take_in>
        if self.bug == "early enque":
            self.inq.enque(a)
        if self.bug in ("ragged", "full tile"):
            count = self.tile if self.bug == "full tile" else count
            asc.data_copy(a, self.x[start:], count)  # <plain_load>
        else:
            asc.data_copy_pad(a, self.x[start:], rows(1, count * 4))  # <load>
        if self.bug not in ("no inq.enque", "no handover", "early enque"):
            self.inq.enque(a)  # <enque_in>
        return a

    def compute(self, a, count):
        if self.bug == "alloc for deque":
            a = self.inq.alloc_tensor(I32)
        elif self.bug not in ("no inq.deque", "no handover"):
            a = self.inq.deque(I32)  # <deque_in>
        b = self.outq.alloc_tensor(I32)  # <take_out>
        if self.bug in ("early free", "double free"):
            self.inq.free_tensor(a)  # <early_free>
        source = b if self.bug == "double free" else a[1:] if self.bug == "offset" else a
        asc.muls(b, source, 2, count)  # <compute>
        if self.bug != "no outq.enque":
            self.outq.enque(b)
        if self.bug not in ("no inq.free", "early free"):
            (self.outq if self.bug == "wrong queue" else self.inq).free_tensor(a)  # <free_in>
        return b

    def copy_out(self, b, start, count):
        if self.bug != "no outq.deque":
            b = self.outq.deque(I32)  # <deque_out>
        asc.data_copy_pad(self.y[start:], b, rows(1, count * 4))  # <store>
        if self.bug != "no outq.free":
            self.outq.free_tensor(b)


@asc.jit
def doubler(x, y, n, tile, bug):
    op = Doubler(x, y, tile, bug)
    for start in range(asc.get_block_idx() * tile, n, asc.get_block_num() * tile):
        count = min(tile, n - start)
        a = op.copy_in(start, count)
        if bug == "prefetch":
            op.copy_in(start, count)
        op.copy_out(op.compute(a, count), start, count)


def double(bug=None, n=1000, tile=128, blocks=1):
    x, y = np.arange(n, dtype=np.int32), asc.empty(n, I32)
    return doubler[blocks](x, y, n, tile, bug), y


@pytest.mark.parametrize(
    "n, tile, blocks",
    [(0, 128, 1), (100, 128, 1), (128, 128, 1), (1000, 128, 8), (1003, 8, 100), (1003, 127, 3)],
)
def test_the_corrected_twin(n, tile, blocks):
    """GM addresses need only element alignment, and there may be more blocks than cores."""
    run, y = double(None, n, tile, blocks)
    assert not run.findings
    assert np.array_equal(y, 2 * np.arange(n))


@pytest.mark.parametrize(
    "bug, sizes, kind, lines, phrases",
    [
        ("ragged", (100,), "alignment", "plain_load", ["`inq`", "400 B", "96", "data_copy_pad"]),
        ("offset", (100,), "alignment", "compute", ["`inq`", "4 B into", "multiple of 8"]),
        ("elements", (), "bounds", "load init", ["512 B", "128 B", "`inq` buffer 1", "by 4"]),
        ("full tile", (1000, 128, 8), "bounds", "plain_load", ["block 7", "896 to 1023", "104"]),
        (None, (8, 48000), "ub-overflow", "init", ["`inq` 2 x 192,000", "`outq` 2 x 192,000"]),
        ("no inq.free", (), "queue", "take_in", ["`inq`", "all 2", "inq.free_tensor"]),
        ("no inq.free", (100,), "queue", "take_in", ["leak", "`inq`", "inq.free_tensor"]),
        ("no outq.free", (), "queue", "take_out", ["`outq`", "outq.free_tensor"]),
        ("no inq.enque", (), "queue", "deque_in take_in", ["`inq` empty", "inq.enque"]),
        ("no outq.enque", (), "queue", "deque_out take_out", ["`outq` empty", "outq.enque"]),
        ("early free", (), "queue", "compute early_free", ["`inq`", "after it was freed"]),
        ("double free", (), "queue", "free_in early_free", ["`inq`", "once"]),
        ("wrong queue", (), "queue", "free_in", ["`inq`", "`outq`"]),
        ("prefetch", (), "queue", "enque_in", ["`inq` full", "depth of 2"]),
        ("alloc for deque", (), "uninitialised", "compute store", ["`inq` buffer 1", "deque"]),
        ("no handover", (), "race", "load compute", ["read after write", "0 to 511", "MTE2_V"]),
        ("no inq.deque", (), "race", "load compute", ["`inq` buffer 0", "inq.deque"]),
        ("early enque", (), "race", "load compute", ["inq.enque after the data_copy"]),
        ("no outq.deque", (), "race", "compute store", ["`outq`", "outq.deque", "V_MTE3"]),
    ],
)
def test_a_bug_in_the_three_stages(bug, sizes, kind, lines, phrases):
    diagnosis(lambda: double(bug, *sizes), kind, lines, *phrases)


def test_the_largest_tile_that_is_offered_fits(chip):
    tile = chip.ub_bytes // 16
    diagnosis(lambda: double(None, 8, tile + 8), "ub-overflow", "init", f"{tile:,} of 4 B")
    assert not double(None, 8, tile)[0].findings


def test_too_many_buffers_at_one_position():
    @asc.jit
    def kernel(count):
        pipe = asc.TPipe()
        inputs = {name: asc.TQue(VECIN, 1) for name in "abcde"[:count]}
        for que in [*(asc.TQue(VECOUT, 1) for _ in range(4)), *inputs.values()]:
            pipe.init_buffer(que, 2, 64)  # <init>

    diagnosis(lambda: kernel[1](5), "queue", "init", "inputs['e']", "10 buffers", "8", "TBuf")
    assert len(kernel[1](4).buffers[0]) == 16


@asc.jit
def ping_pong(x, y, without=(), ids=(0, 1), spare_set=False):
    ins = [placed(I32, 256 * slot, 64) for slot in range(2)]
    outs = [placed(I32, 512 + 256 * slot, 64) for slot in range(2)]
    returns = [event for event in (E.V_MTE2, E.MTE3_V) if event not in without]
    for event in returns if "prime" not in without else ():
        for event_id in ids:
            asc.set_flag(event, event_id)  # <prime>
    for tile in range(6):
        a, b, event_id = ins[tile % 2], outs[tile % 2], ids[tile % 2]
        if E.V_MTE2 in returns:
            asc.wait_flag(E.V_MTE2, event_id)  # <first_wait>
        asc.data_copy(a, gm(x + 64 * tile), 64)  # <load>
        if E.MTE2_V not in without:
            flag(E.MTE2_V)
        if E.MTE3_V in returns:
            asc.wait_flag(E.MTE3_V, event_id)
        asc.adds(b, a, 1, 64)  # <compute>
        if E.V_MTE2 in returns:
            asc.set_flag(E.V_MTE2, event_id)  # <hand_back>
        if E.V_MTE3 not in without:
            flag(E.V_MTE3)
        asc.data_copy(gm(y + 64 * tile), b, 64)  # <store>
        if E.MTE3_V in returns:
            asc.set_flag(E.MTE3_V, event_id)
    for event in returns if "drain" not in without else ():
        for event_id in ids:
            asc.wait_flag(event, event_id)


@pytest.mark.parametrize(
    "how, kind, lines, phrases",
    [
        ({"without": [E.MTE2_V]}, "race", "load compute", ["read after write", "MTE2_V"]),
        ({"without": [E.V_MTE3]}, "race", "compute store", ["read after write", "V_MTE3"]),
        ({"without": [E.V_MTE2]}, "race", "compute load", ["V_MTE2", "before the loop"]),
        ({"without": [E.MTE3_V]}, "race", "store compute", ["write after read", "MTE3_V"]),
        ({"without": ["prime"]}, "flag", "first_wait", ["V_MTE2 with id 0", "before the loop"]),
        ({"without": ["drain"]}, "flag", "hand_back", ["V_MTE2 with id 0", "after the loop"]),
        ({"ids": (3, 3)}, "flag", "prime", ["V_MTE2 with id 3", "set again"]),
        ({"ids": (0, 9)}, "flag", "prime", ["V_MTE2", "id 9", "0 to 7"]),
    ],
)
def test_a_bug_in_hand_written_flags(how, kind, lines, phrases):
    x, y = np.arange(384, dtype=np.int32), asc.empty(384, I32)
    diagnosis(lambda: ping_pong[1](x, y, **how), kind, lines, *phrases)
    ping_pong[1](x, y)
    assert np.array_equal(y, x + 1)


@asc.jit
def edit_a_mask(y, events):
    values = asc.LocalTensor(asc.float32, VECIN, 0, 64)
    bits = asc.LocalTensor(asc.uint8, VECIN, 256, 32)
    asc.create_vec_index(values, 0, 64)
    asc.pipe_barrier(P.PIPE_V)
    asc.compare_scalar(bits, values, 4, asc.CMPMODE.LT, 64)  # <compare>
    asc.pipe_barrier(P.PIPE_V)
    if E.V_S in events:
        flag(E.V_S)
    bits.set_value(0, bits.get_value(0) | 0x80)  # <edit>
    if E.S_V in events:
        flag(E.S_V)
    asc.select(values, bits, values, -1, asc.SelMode.VSEL_TENSOR_SCALAR_MODE, 64)  # <select>
    flag(E.V_MTE3)
    asc.data_copy(gm(y), values, 8)


def test_scalar_and_vector_pipes_need_flags_only_without_auto_sync():
    y = np.zeros(8, np.float32)
    with asc.simulate(auto_sync=False):
        diagnosis(lambda: edit_a_mask[1](y, []), "race", "compare edit", "`bits`", "V_S")
        diagnosis(lambda: edit_a_mask[1](y, [E.V_S]), "race", "edit select", "`bits`", "S_V")
        edit_a_mask[1](y, [E.V_S, E.S_V])
    assert y.tolist() == [0, 1, 2, 3, -1, -1, -1, 7]
    assert not edit_a_mask[1](y, []).findings


def test_dependent_vector_calls_need_a_barrier_only_on_the_a2_without_auto_sync(chip):
    @asc.jit
    def kernel(barrier):
        whole = placed(I32, 0, 64)
        real = asc.LocalTensor(asc.float32, VECIN, 256, 64)
        asc.duplicate(whole, 3, 64)
        asc.pipe_barrier(P.PIPE_V)
        asc.cast(real, whole, asc.RoundMode.CAST_RINT, 64)  # <cast>
        if barrier:
            asc.pipe_barrier(P.PIPE_V)
        asc.muls(real, real, 2, 64)  # <use>

    assert not kernel[1](False).findings
    with asc.simulate(auto_sync=False):
        assert not kernel[1](chip.name == "A2").findings
        if chip.name == "A2":
            diagnosis(lambda: kernel[1](False), "race", "cast use", "`real`", "Fix: put", "PIPE_V")


def test_working_in_place_does_not_hide_an_earlier_reader():
    @asc.jit
    def kernel():
        a, b = placed(I32, 0, 8), placed(I32, 32, 8)
        asc.adds(b, a, 1, 8)  # <read>
        asc.adds(a, a, 1, 8)  # <write>

    with asc.simulate(chip="A2", auto_sync=False):
        diagnosis(kernel[1], "race", "read write", "write after read", "PIPE_V")


@pytest.mark.parametrize("index, cure", [(8, "smaller"), (-1, "negative")])
def test_a_stray_index_is_not_blamed_on_init_buffer(index, cure):
    @asc.jit
    def kernel():
        scratch(asc.TPipe(), I32, 8).set_value(index, 1)  # <set>

    assert cure in diagnosis(kernel[1], "bounds", "set", f"element {index}").finding.cure


def test_overlapping_stores_need_a_barrier():
    @asc.jit
    def kernel(y, barrier):
        data = placed(I32, 0, 16)
        asc.create_vec_index(data, 0, 16)
        flag(E.V_MTE3)
        asc.data_copy(gm(y), data, 16)  # <first>
        asc.pipe_barrier(barrier)
        asc.data_copy(gm(y + 13), data, 8)  # <second>

    y = np.zeros(21, np.int32)
    diagnosis(
        lambda: kernel[1](y, P.PIPE_V), "race", "first second", "`y`", "52 to 63", "PIPE_MTE3"
    )
    kernel[1](y, P.PIPE_MTE3)
    assert y.tolist() == [*range(13), *range(8)]


def test_filling_a_queue_buffer_before_its_load_needs_a_flag():
    @asc.jit
    def kernel(x, mended):
        pipe, inq = asc.TPipe(), asc.TQue(VECIN, 1)
        pipe.init_buffer(inq, 1, 256)
        a = inq.alloc_tensor(I32)
        asc.duplicate(a, 0, 64)  # <fill>
        if mended:
            flag(E.V_MTE2)
        asc.data_copy(a, gm(x), 8)  # <load>
        inq.free_tensor(a)

    x = np.zeros(8, np.int32)
    error = diagnosis(lambda: kernel[1](x, False), "race", "fill load", "`inq`", "V_MTE2")
    assert "free_tensor" not in error.finding.cure
    assert not kernel[1](x, True).findings


@asc.jit
def pass_through(x, y, tiles, bound=True):
    """A tile ahead: the next load is issued before this tile's store."""
    pipe = asc.TPipe()
    que = asc.TQueBind(VECIN, VECOUT, 2) if bound else asc.TQue(VECIN, 2)
    pipe.init_buffer(que, 2, 256)
    for tile in range(tiles + 1):
        if tile < tiles:
            a = que.alloc_tensor(I32)
            asc.data_copy(a, gm(x + 64 * tile), 64)  # <load>
            que.enque(a)
        if tile:
            a = que.deque(I32)
            asc.data_copy(gm(y + 64 * (tile - 1)), a, 64)  # <store>
            que.free_tensor(a)


def test_data_that_only_passes_through_needs_a_bound_queue():
    x, y = np.arange(320, dtype=np.int32), asc.empty(320, I32)
    diagnosis(lambda: pass_through[1](x, y, 5, False), "race", "load store", "only MTE2 and V")
    pass_through[1](x, y, 5)
    assert np.array_equal(y, x)


def test_aliased_arguments_are_one_memory():
    x = np.arange(384, dtype=np.int32)
    doubler[3](x, x, 384, 32, None)
    assert np.array_equal(x, 2 * np.arange(384))
    diagnosis(lambda: pass_through[1](x, x[64:], 5), "race", "load store", "`x`", "`y`", "share")


def test_tensors_placed_on_top_of_each_other_are_both_named():
    @asc.jit
    def kernel(x, address):
        keys = asc.LocalTensor(I32, VECIN, 0, 64)
        ones = asc.LocalTensor(I32, VECIN, address, 64)
        asc.data_copy(keys, gm(x), 64)  # <load>
        asc.duplicate(ones, 1, 64)  # <fill>

    x = np.zeros(64, np.int32)
    diagnosis(lambda: kernel[1](x, 64), "race", "load fill", "`keys`", "`ones`", "share memory")
    assert not kernel[1](x, 256).findings


def test_a_round_trip_through_gm_is_not_ordered_by_queues():
    @asc.jit
    def kernel(y, mended):
        a, b = placed(I32, 0, 8), placed(I32, 32, 8)
        asc.duplicate(a, 1, 8)
        flag(E.V_MTE3)
        asc.data_copy(gm(y), a, 8)  # <store>
        if mended:
            flag(E.MTE3_MTE2)
        asc.data_copy(b, gm(y), 8)  # <load>

    diagnosis(lambda: kernel[1](asc.empty(8, I32), False), "race", "store load", "MTE3_MTE2")
    assert not kernel[1](asc.empty(8, I32), True).findings


def test_reset_takes_back_the_buffers_and_orders_the_pipes():
    @asc.jit
    def kernel(x, keep):
        pipe = asc.TPipe()
        old = scratch(pipe, I32, 40000)
        asc.data_copy(old, gm(x), 8)
        pipe.reset()  # <reset>
        new = scratch(pipe, I32, 40000)
        asc.duplicate(old if keep else new, 5, 8)  # <use>
        drain()
        asc.data_copy(gm(x), new, 8)

    x = np.zeros(8, np.int32)
    diagnosis(lambda: kernel[1](x, True), "queue", "use reset", "Fix: reset")
    kernel[1](x, False)
    assert x.tolist() == [5] * 8


def test_without_strict_each_fault_is_noted_once_and_the_kernel_goes_on():
    with asc.simulate(strict=False):
        run, y = double("ragged", 1000, 100, 2)
        late, z = double("early enque")
    assert [finding.kind for finding in run.findings] == ["alignment", "uninitialised"]
    right = (y == 2 * np.arange(1000)).reshape(10, 100)
    assert right[:, :96].all() and not right[:, 96:].any()
    assert {finding.kind for finding in late.findings} == {"race"}
    assert np.array_equal(z, 2 * np.arange(1000))


@pytest.mark.parametrize("switch", ["strict", "sanitize"])
def test_what_would_hang_or_leave_memory_always_raises(switch):
    with asc.simulate(**{switch: False}):
        for bug, kind in (("no inq.free", "queue"), ("full tile", "bounds")):
            with pytest.raises(asc.KernelError) as caught:
                double(bug)
            assert caught.value.kind == kind
        assert bool(double("early enque")[0].findings) == (switch == "strict")
