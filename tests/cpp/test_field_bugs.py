"""Each bug from the field gets the kind of its Python twin, at its C++ line and in C++'s names."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import cpp
from tests.sanitizer import test_field_bugs_between_cores as between
from tests.sanitizer import test_field_bugs_in_vector_calls as vector
from tests.sanitizer import test_field_bugs_within_a_core as within
from tests.support.kernel_parts import E, diagnosis, flag, gm, marks, placed, rows
from tests.support.python_spelling import leftovers
from tests.support.reworded_findings import findings_read_well_in_every_language  # noqa: F401

SOURCE = Path(__file__).with_name("field_bugs.cpp")
BUGS = re.findall(r"\w+", re.search(r"enum Bug \{(.*?)\}", SOURCE.read_text(), re.DOTALL)[1])
F32, I32, LT = asc.float32, asc.int32, asc.CMPMODE.LT


def numbers(count, dtype=np.float32):
    return np.arange(count, dtype=dtype)


# Each kernel's blocks, its input, and what it must store when it has no bug.
KERNELS = {
    "many_queues": (1, None, None),
    "ping_pong": (1, numbers(384, np.int32), numbers(384, np.int32) + 1),
    "edit_a_mask": (1, None, np.float32([0, 1, 2, 3, -1, -1, -1, 7])),
    "two_stores": (1, None, np.int32([*range(13), *range(8)])),
    "own_slot": (16, None, np.kron(np.arange(1, 17), np.eye(1, 16)[0]).astype(np.int32)),
    "barrier": (8, None, None),
    "suffix_sums": (4, np.zeros(64, np.int32), np.kron([6, 5, 3, 0], np.eye(1, 16)[0]).astype("i")),
    "add_up": (4, None, np.full(8, 4, np.int32)),
    "sum_of_11": (1, numbers(11), np.float32([55])),
    "accumulate": (1, numbers(8), numbers(8)),
    "row_by_row": (1, numbers(2048), numbers(2048)),
    "partners": (1, numbers(8, np.int32), numbers(8, np.int32) ^ 1),
    "mask_layout": (1, numbers(104), np.float32([0b111])),
    "lane_mask": (1, numbers(128), 2 * numbers(128)),
    "hash_bits": (1, numbers(64, np.int32), numbers(64, np.int32)),
    "shifted_add": (1, numbers(64), np.float32([*range(8), *range(8, 120, 2)])),
    "there_and_back": (1, numbers(512), numbers(512)),
    "column": (1, None, numbers(24)),
    "total_of_all": (1, numbers(40), np.float32([780])),
    "overlaid": (1, None, None),
}


@cache
def module():
    return cpp.load(SOURCE)


@pytest.fixture(autouse=True)
def on_the_a2():
    """Most of the reports come from that chip."""
    with asc.simulate("A2"):
        yield


def launch(kernel, bug="NONE", blocks=None, allocate=np.zeros):
    usual, x, right = KERNELS[kernel]
    y = None if right is None else allocate(right.size, right.dtype)
    arrays = [array.copy() for array in [x] if array is not None] + ([] if y is None else [y])
    with asc.simulate(auto_sync=kernel != "edit_a_mask"):
        return getattr(module(), kernel)[blocks or usual](*arrays, BUGS.index(bug)), y


def double(bug="NONE", n=1000, tile=128, blocks=1):
    y = asc.empty(n, I32)
    return module().doubler[blocks](numbers(n, np.int32), y, n, tile, BUGS.index(bug)), y


def same_diagnosis(in_cpp, in_python, kind, lines, phrases):
    with pytest.raises(asc.KernelError) as twin:
        in_python()
    assert twin.value.kind == kind
    finding = diagnosis(in_cpp, kind, lines, *phrases.split(" | ")).finding
    assert not leftovers(re.sub("`.*?`", "", f"{finding.problem} {finding.on_chip} {finding.cure}"))


@pytest.mark.parametrize("chip", ["A2", "950"])
@pytest.mark.parametrize("kernel", KERNELS)
def test_a_corrected_kernel_is_clean(kernel, chip):
    with asc.simulate(chip):
        run, y = launch(kernel)
    assert not run.findings and not run.warnings
    assert y is None or np.array_equal(y, KERNELS[kernel][2])


@pytest.mark.parametrize("sizes", [(0,), (100,), (1000, 128, 8), (1003, 127, 3)])
def test_the_corrected_three_stages(sizes):
    run, y = double("NONE", *sizes)
    assert not run.findings and not run.warnings and np.array_equal(y, 2 * np.arange(y.size))


# fmt: off
@pytest.mark.parametrize("bug, twin, sizes, kind, lines, phrases", [
    ("RAGGED", "ragged", (100,), "alignment", "plain_load", "100 int32_t | use DataCopyPad"),
    ("OFFSET", "offset", (100,), "alignment", "compute", "Muls gets `inQueueX` | use Gather"),
    ("ELEMENTS", "elements", (), "bounds", "load init", "`inQueueX` buffer 1 | InitBuffer takes"),
    ("FULL_TILE", "full tile", (1000, 128, 8), "bounds", "plain_load", "896 to 1023 of `x` | 104"),
    ("NONE", None, (8, 48000), "ub-overflow", "init", "`inQueueX` 2 x 192,000 | `outQueueY` 2 x"),
    ("NO_FREE", "no inq.free", (), "queue", "take", "all 2 | inQueueX.FreeTensor"),
    ("NO_FREE", "no inq.free", (100,), "queue", "take", "leak | inQueueX.FreeTensor"),
    ("NO_ENQUE", "no inq.enque", (), "queue", "deque take", "DeQue finds | inQueueX.EnQue"),
    ("EARLY_FREE", "early free", (), "queue", "compute early_free", "move FreeTensor"),
    ("DOUBLE_FREE", "double free", (), "queue", "free early_free", "FreeTensor gets `inQueueX`"),
    ("WRONG_QUEUE", "wrong queue", (), "queue", "free", "on `outQueueY` | in `inQueueX`"),
    ("PREFETCH", "prefetch", (), "queue", "enque", "EnQue finds `inQueueX` full"),
    ("ALLOC_FOR_DEQUE", "alloc for deque", (), "uninitialised", "compute store", "DeQue gives"),
    ("NO_HANDOVER", "no handover", (), "race", "load compute", "SetFlag<HardEvent::MTE2_V>(id)"),
    ("NO_DEQUE_OUT", "no outq.deque", (), "race", "compute store", "outQueueY.DeQue before the"),
])
def test_a_bug_in_the_three_stages(bug, twin, sizes, kind, lines, phrases):
    launches = lambda: double(bug, *sizes), lambda: within.double(twin, *sizes)
    same_diagnosis(*launches, kind, lines, phrases)
# fmt: on


def flags(**how):
    return lambda: within.ping_pong[1](numbers(384, np.int32), asc.empty(384, I32), **how)


def unsynchronised(kernel, *args):
    def run():
        with asc.simulate(auto_sync=False):
            kernel[1](*args)

    return run


def scan(without):
    totals, out = np.zeros((2, 64), np.int32)
    return lambda: between.suffix_sums[4](totals, out, "scalar", "scalar", without)


def call(body, loaded, stored=1, dtype=np.float32):
    """`body(dst, src, tmp)`."""
    return lambda: vector.compute(body, loaded, stored, dtype)


def in_a_block(body, *args):
    return lambda: asc.jit(body)[1](*args)


def five_queues():
    pipe = asc.TPipe()
    for _ in range(5):
        pipe.init_buffer(asc.TQue(asc.TPosition.VECIN, 1), 2, 64)


def no_barrier():
    values = placed(F32, 0, 64)
    asc.create_vec_index(values, 0, 64)
    asc.compare_scalar(placed(asc.uint8, 256, 32), values, 4, LT, 64)


def stores(y, *shapes):
    asc.create_vec_index(values := placed(F32, 0, 24), 0, 24)
    flag(E.V_MTE3)
    for shape in shapes:
        asc.data_copy_pad(gm(y), values, shape)


def element_offsets(dst, src, tmp):
    asc.create_vec_index(tmp, 0, 8)
    asc.gather(dst, src, tmp.reinterpret_cast(asc.uint32), 0, 8)


def mask_of(count):
    def body(dst, src, tmp):
        asc.compare_scalar(bits := tmp.reinterpret_cast(asc.uint8), src, 99, LT, count)
        bits.get_value(98)

    return call(body, 104)


Y, COUNTS = np.zeros(24, np.float32), np.zeros(256, np.int32)
UNARY, BINARY = asc.UnaryRepeatParams(1, 1, 1, 1), asc.BinaryRepeatParams()

# fmt: off
OTHERS = [
    ("many_queues", "FIVE_QUEUES", in_a_block(five_queues), "queue", "init", "`inQueues[4]`"),
    ("ping_pong", "NO_MTE2_V", flags(without=[E.MTE2_V]), "race", "load compute",
     "on `xPing` | Adds on V | SetFlag<HardEvent::MTE2_V>(id) after the DataCopy"),
    ("ping_pong", "NO_V_MTE2", flags(without=[E.V_MTE2]), "race", "compute load",
     "write after read on `xPing` | HardEvent::V_MTE2"),
    ("ping_pong", "NO_MTE3_V", flags(without=[E.MTE3_V]), "race", "store compute",
     "`yPing` | HardEvent::MTE3_V"),
    ("ping_pong", "NO_PRIME", flags(without=["prime"]), "flag", "wait", "WaitFlag waits for"),
    ("ping_pong", "NO_DRAIN", flags(without=["drain"]), "flag", "hand_back", "with a WaitFlag"),
    ("ping_pong", "SAME_ID", flags(ids=(0, 0)), "flag", "prime", "each SetFlag"),
    ("ping_pong", "ID_9", flags(ids=(0, 9)), "flag", "prime", "id 9 | 0 to 7"),
    ("edit_a_mask", "NO_V_S", unsynchronised(within.edit_a_mask, Y, []), "race", "compare edit",
     "`maskLocal` | GetValue on S | HardEvent::V_S"),
    ("edit_a_mask", "NO_S_V", unsynchronised(within.edit_a_mask, Y, [E.V_S]), "race", "edit select",
     "Select on V | HardEvent::S_V"),
    ("edit_a_mask", "NO_BARRIER", unsynchronised(asc.jit(no_barrier)), "race", "index compare",
     "`values` | PipeBarrier<PIPE_V>()"),
    ("two_stores", "NO_BARRIER", in_a_block(stores, Y, rows(1, 64), rows(1, 32)), "race",
     "first second", "`y`, bytes 52 to 63 | PipeBarrier<PIPE_MTE3>()"),
    ("own_slot", "PACKED", lambda: between.own_slot[16](COUNTS, 1, "scalar"), "coherence", "store",
     "uses SetValue | `counts` | DataCopyPad"),
    ("own_slot", "FLUSHED", lambda: between.own_slot[16](COUNTS, 1, "flush"), "coherence", "store",
     "Flushing alone does not help"),
    ("barrier", "IDLE_BLOCK", lambda: between.barrier[8](5), "deadlock", "barrier",
     "SyncAll can never end | it: block 5"),
    ("suffix_sums", "NO_SYNC", scan("sync_all"), "race", "put get", "`totals` | SyncAll()"),
    ("suffix_sums", "NO_FLUSH", scan("flush"), "coherence", "put get",
     "DataCacheCleanAndInvalid<T, CacheLine::ENTIRE_DATA_CACHE>(tensor)"),
    ("add_up", "NO_SYNC", lambda: between.add_up[4](COUNTS, True, False), "race", "zero add",
     "SyncAll()"),
    ("add_up", "MODE_LEFT_ON", lambda: between.add_up[4](COUNTS, switch_off=False), "flag", "mode",
     "SetAtomicNone()"),
    ("sum_of_11", "JUNK_PADDING", call(vector.sum_16, 11), "uninitialised", "load sum",
     "11 to 15 of `srcBuf` | ReduceSum | blockLen | isPad"),
    ("accumulate", "NOT_CLEARED", call(lambda d, s, _: asc.add(d, d, s, 8), 8), "uninitialised",
     "add store", "`dstBuf` | with Duplicate"),
    ("row_by_row", "REPEATS_256", call(lambda d, s, _: asc.adds(d, s, 0, 8, 256, UNARY), 2048),
     "operand", "rows", "Adds is asked for 256 repeats"),
    ("partners", "ELEMENT_OFFSETS", call(element_offsets, 8, dtype=np.int32), "operand", "gather",
     "of Gather has the offset 1 | by 4 with Muls"),
    ("mask_layout", "COMPARE_100", mask_of(100), "alignment", "compare",
     "CompareScalar gets 100 float elements"),
    ("mask_layout", "BYTE_PER_LANE", mask_of(128), "uninitialised", "read", "`tmpBuf` | i / 8"),
    ("lane_mask", "MASK_128", call(lambda d, s, _: asc.add(d, s, s, 128, 1, BINARY), 128),
     "operand", "add", "mask of Add reaches 128 lanes | 64 of float."),
    ("hash_bits", "OR_32_BITS", call(lambda d, s, _: asc.bitwise_or(d, s, s, 64), 64, 1, np.int32),
     "unsupported", "or", "Or on the A2 takes int16_t, uint16_t, not int32_t | ReinterpretCast"),
    ("hash_bits", "LESS_THAN",
     call(lambda d, s, t: asc.compare(t.reinterpret_cast("u1"), s, s, LT, 64), 64, 1, np.int32),
     "unsupported", "compare", "Compare with LT on the A2 takes half, float"),
    ("shifted_add", "SHIFTED_IN_PLACE", call(lambda d, s, _: asc.add(s[8:], s[8:], s, 56), 64),
     "operand", "add", "operands of Add overlap in `dstBuf`"),
    ("there_and_back", "WIDEN_IN_PLACE",
     call(lambda d, s, _: asc.cast(s, s.reinterpret_cast("f2"), asc.RoundMode.CAST_NONE, 512), 512),
     "operand", "cast", "operands of Cast overlap"),
    ("column", "ROW_EACH", in_a_block(stores, Y, rows(24, 4)), "bounds", "store",
     "`numbersBuf` | one row of 96 B"),
    ("total_of_all", "NO_SIZE", in_a_block(lambda x: gm(x).get_size(), Y), "uninitialised", "loop",
     "GetSize is undefined | SetGlobalBuffer(x, n)"),
]
# fmt: on


@pytest.mark.parametrize(
    "kernel, bug, twin, kind, lines, phrases", OTHERS, ids=[" ".join(row[:2]) for row in OTHERS]
)
def test_another_bug(kernel, bug, twin, kind, lines, phrases):
    same_diagnosis(lambda: launch(kernel, bug), twin, kind, lines, phrases)


def test_more_blocks_than_cores_at_a_barrier():
    in_cpp, twin = lambda: launch("barrier", blocks=49), between.barrier[49]
    same_diagnosis(in_cpp, twin, "deadlock", "barrier", "taken: block 48 | at most 48")


def test_atomic_copies_onto_junk():
    def in_cpp():
        launch("add_up", "NOT_CLEARED", allocate=asc.empty)

    def twin():
        between.add_up[4](asc.empty(8, I32))

    same_diagnosis(in_cpp, twin, "uninitialised", "add", "that part of `total` in GM")


def test_an_idle_blocks_remainder_wraps():
    def run(bug):
        return module().idle_block[3](np.zeros(96, np.int32), 96, BUGS.index(bug))

    diagnosis(lambda: run("UNSIGNED_REMAINDER"), "bounds", "load", "block 2", "128 to 191 of `x`")
    assert not run("NONE").findings


def test_a_temporary_lies_over_a_table():
    (warning,) = launch("overlaid", "OVERLAID")[0].warnings
    assert warning.kind == "overwritten" and marks(warning) == {"overwrites", "reads"}
    assert "Muls reads `weights` after a write to `squares`" in warning.problem
    assert "ReinterpretCast or t[n]." in warning.cure
