"""Each listing is taken from its lesson. A fragment runs in a kernel that supplies its names."""

import json
import re

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import cpp, datasets, hashing
from ascend_sim.course.cli import main
from tests.support.lessons import PATHS, Lesson

NOT_FOR_THE_VECTOR_OR_SCALAR_UNIT = {"12": 1, "15": 2}
FOR_CANNS_OWN_LIBRARIES = {"18": 2}  # aclnn and PyTorch, which the lesson marks as not run


def listings_of(path):
    cells = json.loads(path.read_bytes())["cells"]
    prose = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    return re.findall(r"```cpp\n(.*?)```", prose, re.DOTALL)


LISTINGS = {path.name[:2]: found for path in PATHS if (found := listings_of(path))}
AROUND_FRAGMENTS = """
#include "kernel_operator.h"
using namespace AscendC;

template <class T> __aicore__ GlobalTensor<T> Gm(__gm__ T *address)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(address);
    return tensor;
}
template <class T> __aicore__ LocalTensor<T> Placed(int slot)
{
    return LocalTensor<T>(TPosition::VECCALC, 4096 * slot, 4096 / sizeof(T));
}
template <class T> __aicore__ LocalTensor<T> Loaded(int slot, __gm__ T *from, uint32_t n)
{
    DataCopy(Placed<T>(slot), Gm(from), n);
    PipeBarrier<PIPE_ALL>();
    return Placed<T>(slot);
}
template <class T> __aicore__ void Store(__gm__ T *to, LocalTensor<T> from, uint32_t n)
{
    PipeBarrier<PIPE_ALL>();
    DataCopy(Gm(to), from, n);
}

LISTING_01_0
__global__ __vector__ void lesson01(__gm__ int64_t *keys, __gm__ int32_t *out, int n)
{
    for (int i = 0; i < n; i++) out[i] = HashBucket(keys[i], 1000, 7);
}

struct Queues {
    __aicore__ void CopyIn(int32_t start)
    {
        auto h = inq.AllocTensor<uint64_t>();
        DataCopy(h, Gm(keys)[start], tile);
        inq.EnQue(h);
    }
    __aicore__ void CopyOut(int32_t start)
    {
        auto result = outq.DeQue<int32_t>();
        DataCopy(Gm(out)[start], result, tile);
        outq.FreeTensor(result);
    }
    __aicore__ void Compute()
    {
        constexpr uint64_t C1 = 0xFF51AFD7ED558CCD;
        int32_t n = tile;
        LISTING_03_0
    }
    __aicore__ void Process(int32_t n)
    {
        pipe.InitBuffer(scratch, tile * 8);
        pipe.InitBuffer(scratch2, tile * 8);
        LISTING_04_0
    }

    __gm__ uint64_t *keys;
    __gm__ int32_t *out;
    int32_t tile;
    TPipe pipe;
    TQue<TPosition::VECIN, 1> inq;
    TQue<TPosition::VECOUT, 1> outq;
    TBuf<TPosition::VECCALC> scratch, scratch2;
};
__global__ __vector__ void lessons03_04(__gm__ uint64_t *keys, __gm__ int32_t *out, int n)
{
    Queues{keys, out, 256}.Process(n);
}

__global__ __vector__ void lesson07(__gm__ int64_t *x, __gm__ int32_t *partners, GM_ADDR uppers)
{
    uint32_t size = 256;
    auto keys = Loaded(0, x, size), theirKeys = Placed<int64_t>(1);
    auto partner = Loaded(2, partners, size), offsets = Placed<int32_t>(3);
    auto upper = Loaded(4, uppers, size / 8), less = Placed<uint8_t>(5), keep = Placed<uint8_t>(6);
    LISTING_07_0
    Store(x, keys, size);
}

LISTING_08_1
{
    uint32_t tile = n, count = n, shift = 3;
    auto from = (__gm__ int32_t *)x + GetBlockIdx() * 2 * n;
    auto padded = Loaded(0, from, 2 * n), sums = padded[tile], one = sums;
    auto shifted = Placed<int32_t>(1), lane = Placed<int32_t>(2);
    auto offsets = lane.ReinterpretCast<uint32_t>();
    auto totalsGm = Gm((__gm__ int32_t *)totals);
    CreateVecIndex(lane, 0, n);
    Muls(lane, lane, 4, n);
    one = Loaded(3, from + n, 8);
    LISTING_08_0
    Store((__gm__ int32_t *)y + GetBlockIdx() * n, sums, n);
}
"""
CALLS_LESSON_05 = """
int main()
{
    constexpr uint32_t N = 5003;
    static uint64_t keys[N];
    static int32_t out[N];
    for (uint32_t i = 0; i < N; i++) keys[i] = i;
    uint8_t *keysDevice, *outDevice;
    aclrtSetDevice(0);
    aclrtMalloc((void **)&keysDevice, sizeof keys, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc((void **)&outDevice, sizeof out, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(keysDevice, sizeof keys, keys, sizeof keys, ACL_MEMCPY_HOST_TO_DEVICE);
    LaunchHashBucket(keysDevice, outDevice, N, 512, 64, nullptr);
    aclrtSynchronizeStream(nullptr);
    aclrtMemcpy(out, sizeof out, outDevice, sizeof out, ACL_MEMCPY_DEVICE_TO_HOST);
    for (int32_t bucket : out) printf("%d ", bucket);
}
"""


@pytest.fixture(scope="module")
def fragments():
    place = re.compile(r"LISTING_(\d\d)_(\d)")
    return cpp.compile(place.sub(lambda at: LISTINGS[at[1]][int(at[2])], AROUND_FRAGMENTS))


def whole(lesson):
    (listing,) = LISTINGS[lesson]
    return cpp.compile(listing)


def test_no_listing_is_left_out():
    tested = dict.fromkeys(["00", "01", "02", "03", "04", "05", "07", "09", "17"], 1) | {"08": 2}
    counts = {lesson: len(found) for lesson, found in LISTINGS.items()}
    assert counts == tested | NOT_FOR_THE_VECTOR_OR_SCALAR_UNIT | FOR_CANNS_OWN_LIBRARIES


def test_00_moves_the_rows():
    rows = np.arange(37, dtype=np.int32)
    assert not whole("00").move_rows[1](rows, rows.size, 5000).warnings
    assert rows.tolist() == list(range(5000, 5037))


def test_01_and_02_hash_one_key_at_a_time(fragments):
    keys, outs = datasets.random_ids(100), [asc.empty(100, asc.int32) for _ in range(2)]
    assert not fragments.lesson01[1](keys, outs[0], 100).warnings
    assert not whole("02").hash_scalar[1](keys, outs[1], 100, 1000, 7).warnings
    assert outs[0].tolist() == outs[1].tolist() == (hashing.fmix64(keys ^ 7) % 1000).tolist()


def test_03_and_04_make_a_double_buffered_kernel(fragments):
    keys, out = datasets.random_ids(1024).view(np.uint64), asc.empty(1024, asc.int32)
    run = fragments.lessons03_04[1](keys, out, keys.size)
    assert np.array_equal(out, (keys ^ keys >> 33) & 1023)  # the listing leaves the rest out
    assert not run.warnings and len(run.buffers[0]) == 6


@pytest.fixture(scope="module")
def hash_bucket():
    return whole("05").hash_bucket


@pytest.mark.parametrize(("n", "blocks"), [(1, 1), (33, 8), (4097, 1), (20_011, 3)])
def test_05_hashes_any_length(hash_bucket, n, blocks):
    keys, out = datasets.random_ids(n), asc.empty(n, asc.int32)
    assert not hash_bucket[blocks](keys, out, {"n": n, "tile": 4096, "buckets": 1024}).warnings
    assert np.array_equal(out, hashing.fmix64(keys) % 1024)


def test_05_launches_from_its_own_host_code(tmp_path, capfd):
    (file := tmp_path / "hash.asc").write_text(LISTINGS["05"][0] + CALLS_LESSON_05, "utf-8")
    assert main(["run", str(file)]) == 0
    out, err = capfd.readouterr()
    buckets, profile = out.split("Launch 1 of 1: ")
    assert list(map(int, buckets.split())) == (hashing.fmix64(np.arange(5003)) % 512).tolist()
    assert profile.startswith("hash_bucket, 4 blocks") and not err


def test_07_is_one_stage_of_the_network(fragments):
    keys, lanes = datasets.random_ids(256), np.arange(256, dtype=np.int32)
    partner = lanes ^ 4
    pairs = keys, keys[partner]
    expected = np.where(partner < lanes, np.maximum(*pairs), np.minimum(*pairs))
    upper = np.packbits(partner < lanes, bitorder="little")
    assert not fragments.lesson07[1](keys, partner, upper).warnings
    assert np.array_equal(keys, expected)


def test_08_is_one_step_of_the_scan_and_a_hand_over(fragments):
    x = np.random.default_rng(0).integers(-99, 99, (3, 128), np.int32)
    y, totals = asc.empty((3, 64), asc.int32), asc.empty(3, asc.int32)
    assert not fragments.scan[3](x, y, totals, 64).warnings
    assert np.array_equal(y, x[:, 64:] + x[:, 61:-3]) and np.array_equal(totals, x[:, 64])


@pytest.fixture(scope="module")
def unique():
    return whole("09").unique


@pytest.mark.parametrize(("n", "kinds"), [(1, 1), (64, 1), (65, 9), (700, 200), (2048, 10**6)])
def test_09_is_numpys_unique(unique, n, kinds):
    rng = np.random.default_rng(n)
    pool = np.append(rng.integers(-(2**63), 2**63 - 1, kinds - 1), 2**63 - 1)
    ids, values, total = rng.choice(pool, n), asc.empty(n, asc.int64), asc.empty(1, asc.int64)
    inverse, counts = asc.empty(n, asc.int32), asc.empty(n, asc.int32)
    tiling = {"n": n, "size": max(64, 1 << (n - 1).bit_length())}
    assert not unique[1](ids, values, inverse, counts, total, tiling).warnings
    got = values[: total[0]], inverse, counts[: total[0]]
    expected = np.unique(ids, return_inverse=True, return_counts=True)
    assert [each.tolist() for each in got] == [each.tolist() for each in expected]


def test_17_launches_the_lessons_hash_from_main(tmp_path, capfd):
    lesson = Lesson("17")
    kernel = lesson.sources[lesson.find("class KernelHash")].partition("\n")[2]
    (file := tmp_path / "hash.asc").write_text(f"{kernel}\n{LISTINGS['17'][0]}", "utf-8")
    assert main(["run", str(file)]) == 0
    out, err = capfd.readouterr()
    assert out.startswith(f"key 999 is in bucket {hashing.fmix64([999])[0] % 1024}\n") and not err
