"""What threads compute, against NumPy, and what a misused call is told."""

import itertools

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import simt
from tests.support.kernel_parts import VECIN, VECOUT, E, diagnosis, flag, gm, queue, scratch
from tests.support.solutions import ROOT
from tests.support.thread_parts import call, global_idx, kinds, launch, zeros


@pytest.mark.parametrize("page", ["simt.md", "explorer.md"])
def test_the_manual_runs_and_prints_what_it_shows(page, capsys):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    exec(text.split("```python")[1].split("```")[0], {})
    if page == "explorer.md":
        assert capsys.readouterr().out in text
    else:
        assert [name for name in simt.__all__ if name not in text] == []


@pytest.mark.parametrize(("blocks", "threads"), [(1, 1), (3, 33), (1, 2048), (70, 5)])
def test_a_gather_agrees_with_numpy(blocks, threads):
    def gather(table, ids, out, n):
        for i in range(global_idx(), n, asc.get_block_num() * simt.block_dim()):
            out[i] = table[ids[i]] * 3 - 1

    rng = np.random.default_rng(0)
    table, ids = rng.integers(-(2**63), 2**63, 100), rng.integers(0, 100, 500)
    out = asc.empty(500, asc.int64)
    launch(gather, threads, table, ids, out, 500, blocks=blocks)
    assert (out == table[ids] * 3 - 1).all()


@pytest.mark.parametrize("dtype", [np.int32, np.uint32, np.int64, np.uint64, np.float32])
@pytest.mark.parametrize("name", ["add", "max", "min", "exch"])
def test_atomics_return_the_old_values_of_some_serial_order(name, dtype):
    order = []

    def update(cell, values, olds):
        i = global_idx()
        olds[i] = getattr(simt, f"atomic_{name}")(cell, values[i])
        order.append(i)

    values = np.random.default_rng(1).integers(-(2**63), 2**63, 80).astype(dtype)
    cell, olds = np.full(1, 5, dtype), zeros(80, dtype)
    with asc.simulate(seed=3):
        launch(update, 40, cell, values, olds, blocks=2)
    states = np.append(dtype(5), values[order])
    if name != "exch":
        ufunc = {"add": np.add, "max": np.maximum, "min": np.minimum}[name]
        states = ufunc.accumulate(states, dtype=dtype)
    assert order != sorted(order)
    assert [*olds[order], *cell] == [*states]


def tickets(seed):
    def draw(counter, out):
        out[global_idx()] = simt.atomic_add(counter, 1)

    out = zeros(400)
    with asc.simulate(seed=seed):
        run = launch(draw, 200, zeros(), out, blocks=2)
    assert sorted(out) == [*range(400)]
    return (*out, run.cycles)


def test_one_seed_gives_one_result():
    assert tickets(4) == tickets(4)
    assert len({tickets(seed) for seed in range(4)}) == 4


@pytest.mark.parametrize("seed", range(3))
def test_a_cas_insert_gives_each_key_one_slot(seed):
    def insert(keys, table, slots):
        key = keys[global_idx()]
        for probe in range(32):
            slot = (key + probe) % 32
            if simt.atomic_cas(table + slot, -1, key) in (-1, key):
                slots[global_idx()] = slot
                return

    keys = np.random.default_rng(seed).integers(0, 32, 300) * 8
    table, slots = np.full(32, -1), asc.empty(300, asc.int64)
    with asc.simulate(seed=seed):
        launch(insert, 100, keys, table, slots, blocks=3)
    assert (table[slots] == keys).all()
    assert sorted(table[table != -1]) == sorted(set(keys))


def test_a_simt_and_a_simd_function_share_queue_buffers():
    def reverse(src, dst):
        dst[simt.thread_idx()] = src[63 - simt.thread_idx()]

    @asc.simd_vf
    def double(tile):
        asc.muls(tile, tile, 2, 64)

    @asc.jit
    def kernel(x, y):
        pipe = asc.TPipe()
        inq, outq = queue(pipe, VECIN, 2, 256), queue(pipe, VECOUT, 2, 256)
        for start in range(0, 256, 64):
            tile = inq.alloc_tensor(asc.int32)
            asc.data_copy(tile, gm(x + start), 64)
            inq.enque(tile)
            tile, result = inq.deque(asc.int32), outq.alloc_tensor(asc.int32)
            call(reverse, 64, tile, result)
            asc.vf_call(double, result)
            inq.free_tensor(tile)
            outq.enque(result)
            result = outq.deque(asc.int32)
            asc.data_copy(gm(y + start), result, 64)
            outq.free_tensor(result)

    x, y = np.arange(256, dtype=np.int32), asc.empty(256, asc.int32)
    kernel[1](x, y)
    assert (y == 2 * x.reshape(4, 64)[:, ::-1].ravel()).all()


def test_ub_addresses_serve_copies_vector_calls_and_scalar_code():
    @asc.jit
    def kernel(x, y):
        fixed, free = asc.static_ub(asc.int32, 16), asc.dynamic_ub(asc.int32)
        asc.data_copy(fixed, gm(x), 16)
        flag(E.MTE2_V)
        asc.add(free + 8, fixed, fixed + 8, 8)
        flag(E.V_S)
        free[9] = free[8] + fixed[15]
        flag(E.S_MTE3)
        asc.data_copy(gm(y), free + 8, 8)

    y = zeros(8)
    kernel[1, 64](np.arange(16, dtype=np.int32), y)
    assert y.tolist() == [8, 23, 12, 14, 16, 18, 20, 22]


def test_a_view_of_a_tensor_arrives_as_the_address_of_its_first_element():
    def move(src, local, dst):
        dst[0] = src[1] + local[1]

    @asc.jit
    def kernel(x, y):
        local = scratch(asc.TPipe(), asc.int32, 8)
        asc.create_vec_index(local, 100, 8)
        call(move, 1, gm(x + 1)[2:].reinterpret_cast(asc.int32), local[3:], gm(y)[1:])

    y = zeros(2)
    kernel[1](np.arange(8) * 7, y)
    assert y.tolist() == [0, 104]  # the upper half of x[3], and local[4]


def test_mixed_widths_see_the_same_bytes():
    def repack(words, out):
        t = simt.thread_idx()
        before = words[t // 8]
        simt.syncthreads()
        words.reinterpret_cast(asc.uint8)[t] = t + before
        simt.syncthreads()
        out[t] = words.reinterpret_cast(asc.uint16)[t // 2]

    words, out = zeros(2, np.int64), zeros(16)
    launch(repack, 16, words, out)
    assert words.tobytes() == bytes(range(16))
    assert (out == words.view(np.uint16).repeat(2)).all()


@pytest.mark.parametrize("in_ub", [False, True])
def test_junk_is_reported_unless_it_was_written_first(in_ub):
    def read(fresh, out, written):
        array, t = asc.static_ub(asc.int32, 8) if in_ub else fresh, simt.thread_idx()
        if t < written:
            array[t] = t
        simt.syncthreads()
        out[t] = array[7 - t]  # <read>

    def run(written):
        return launch(read, 8, asc.empty(8, asc.int32), zeros(8), written)

    run(8)
    diagnosis(lambda: run(7), "uninitialised", "read", "element 7", "thread 0")


def test_an_atomic_on_junk_is_reported_unless_it_only_overwrites():
    def add(total):
        simt.atomic_add(total, 1)  # <add>

    def overwrite(total):
        simt.atomic_exch(total, 1)
        simt.atomic_add(total, 1)

    diagnosis(lambda: launch(add, 4, asc.empty(1, asc.int32)), "uninitialised", "add")
    total = asc.empty(1, asc.int32)
    launch(overwrite, 1, total)
    assert total == 2


def test_what_threads_leave_unwritten_cannot_be_copied_out():
    def fill(local):
        local[simt.thread_idx()] = 1

    @asc.jit
    def kernel(out, threads):
        local = asc.static_ub(asc.int32, 8)
        call(fill, threads, local)
        flag(E.V_MTE3)
        asc.data_copy(gm(out), local, 8)  # <out>

    kernel[1](zeros(8), 8)
    diagnosis(lambda: kernel[1](zeros(8), 6), "uninitialised", "out", "elements 6 to 7")


def test_junk_that_a_missing_barrier_causes_is_called_a_race():
    def swap(out):
        local, t = asc.static_ub(asc.int32, 200), simt.thread_idx()
        local[t] = t  # <write>
        out[t] = local[199 - t]  # <read>

    diagnosis(lambda: launch(swap, 200, zeros(200)), "race", "write read", "syncthreads")


def ub():
    return asc.static_ub(asc.int64, 4)


@asc.simt_vf
def idle():
    pass


IN_A_THREAD = [
    (lambda x: x[8], "bounds", "element 8 of `x`, which holds 8 int32"),
    (lambda x: (x + 1)[-2], "bounds", "does not count from the end"),
    (lambda x: simt.atomic_add(x + 8, 1), "bounds", "writes element 8"),
    (lambda x: x.reinterpret_cast(asc.int64)[4], "bounds", "holds 4 int64"),
    (lambda x: ub()[4], "bounds", "error 341"),
    (lambda x: asc.dynamic_ub(asc.int32)[0], "bounds", "dyn_ub_size"),
    (lambda x: (x + 1).reinterpret_cast(asc.int64)[0], "alignment", "byte 4"),
    (lambda x: x[1 / 2], "operand", "//"),
    (lambda x: x[0:2], "operand", "one element at a time"),
    (lambda x: x * 2, "operand", "x[i]"),
    (lambda x: x == 0, "operand", "x[i]"),
    (lambda x: ub() * 2, "operand", "p[i]"),
    (lambda x: ub() == 0, "operand", "p[i]"),
    (lambda x: len(ub()), "operand", "p[i]"),
    (lambda x: simt.atomic_add(x[0], 1), "operand", "p + i"),
    (lambda x: simt.atomic_add(x, x), "operand", "needs a number"),
    (lambda x: simt.atomic_cas(x, None, 1), "operand", "needs a number"),
    (lambda x: simt.volatile(x[0]), "operand", "p + i"),
    (lambda x: simt.dcci(ub()), "operand", "only GM is cached"),
    (lambda x: 1, "operand", "returns void"),
    (lambda x: simt.atomic_cas(ub(), 0, 1), "unsupported", "keep the array in GM"),
    (lambda x: simt.atomic_add(x.reinterpret_cast(asc.int16), 1), "unsupported", "not int16"),
    (lambda x: asc.atomic_add(x, 1), "unsupported", "asc.simt.atomic_add"),
    (lambda x: asc.sync_all(), "unsupported", "asc.simt.syncthreads"),
    (lambda x: asc.duplicate(ub(), 0, 4), "unsupported", "before or after vf_call"),
    (lambda x: asc.vf_call(idle, 1), "unsupported", "do not nest"),
    (lambda x: idle(), "unsupported", "plain function"),
]
IN_A_KERNEL = [
    (lambda x: x[0], "operand", "GlobalTensor"),
    (lambda x: simt.thread_idx(), "unsupported", "outside any thread"),
    (lambda x: simt.atomic_cas(x, 0, 1), "unsupported", "asc.atomic_cas"),
    (lambda x: asc.vf_call(idle, 0), "operand", "1 to 2,048"),
    (lambda x: asc.vf_call(idle, 2049), "operand", "1 to 2,048"),
    (lambda x: asc.vf_call(idle, x), "operand", "how many threads"),
    (lambda x: asc.vf_call(ub, 1), "operand", "@asc.simt_vf"),
    (lambda x: idle(), "operand", "asc.vf_call(idle, threads"),
    (lambda x: call(lambda p: None, 1, zeros()), "operand", "as an argument"),
    (lambda x: asc.vf_call(asc.simd_vf(lambda p: None), x), "operand", "sees only UB"),
    (lambda x: asc.vf_call(asc.simd_vf(lambda: call(ub, 1))), "unsupported", "do not nest"),
    (lambda x: asc.duplicate(ub() + 1, 0, 1), "alignment", "8 B into"),
    (lambda x: asc.duplicate(ub(), 0, 5), "bounds", "holds 4"),
    (lambda x: (ub() - 1)[0], "bounds", "negative"),
]


@pytest.mark.parametrize(("body", "kind", "phrase"), IN_A_THREAD)
def test_misuse_in_a_thread(body, kind, phrase):
    diagnosis(lambda: launch(body, 1, zeros(8)), kind, "", phrase)


@pytest.mark.parametrize(("body", "kind", "phrase"), IN_A_KERNEL)
def test_misuse_in_a_kernel(body, kind, phrase):
    diagnosis(lambda: asc.jit(body)[1](zeros(8)), kind, "", phrase)


def test_a_thread_cannot_write_to_a_read_only_array():
    def write(x):
        x[0] = x[1]  # <write>

    x = zeros(2)
    x.flags.writeable = False
    diagnosis(lambda: launch(write, 1, x), "operand", "write", "read-only")


def test_an_address_kept_from_another_block_or_launch_is_refused():
    kept = []

    def keep(x):
        kept.extend([x, asc.static_ub(asc.int32, 1)])

    launch(keep, 1, zeros())
    for address, use in itertools.product(kept, ("argument", "closure")):

        @asc.jit
        def kernel(address=address, use=use):
            if use == "argument":
                call(lambda p: p.__setitem__(0, 1), 1, address)
            call(lambda: address.__setitem__(0, 1), 1)

        diagnosis(kernel[1], "operand", "", "earlier launch")


def test_misuse_on_the_host():
    with pytest.raises(TypeError, match="does not run on the host"):
        idle()
    with pytest.raises(TypeError, match="not a kernel"):
        idle[1]()
    with pytest.raises(RuntimeError, match="inside a running kernel"):
        simt.thread_idx()
    with pytest.raises(TypeError, match="after the number of threads"):
        asc.jit(lambda: asc.vf_call(idle, 1, 2))[1]()


@pytest.mark.parametrize(
    ("body", "dynamic"),
    [
        (lambda: asc.vf_call(idle, 1), 0),
        (lambda: asc.vf_call(asc.simd_vf(lambda: None)), 0),
        (lambda: asc.dynamic_ub(asc.int32), 64),
        (simt.thread_idx, 0),
        (ub, 0),
    ],
)
def test_the_a2_has_none_of_it(body, dynamic):
    with asc.simulate(chip="A2"):
        diagnosis(asc.jit(lambda: body())[1, dynamic], "unsupported", "", "no threads", "950")


@pytest.mark.parametrize("trouble", [KeyboardInterrupt, ZeroDivisionError])
def test_the_launch_after_an_interrupted_one_works(trouble):
    entered, unwound = [], []

    def work(total, interrupt):
        entered.append(global_idx())
        try:
            simt.atomic_add(total, 1)
            if interrupt and global_idx() == 250:
                raise trouble
            simt.syncthreads()
        finally:
            unwound.append(True)

    with pytest.raises(trouble) as caught:
        launch(work, 200, zeros(), True, blocks=3)
    if trouble is ZeroDivisionError:
        assert caught.value.__notes__ == ["(in thread 50 of block 1 of the kernel)"]
    assert len(entered) == len(unwound) > 1
    total = zeros()
    assert not kinds(launch(work, 200, total, False, blocks=3))
    assert total == 600
