"""What Ascend C has besides the kernel language: halves, scalar helpers, constants and dumps."""

import ml_dtypes
import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import cpp

SOURCE = r"""
#include "kernel_operator.h"
using namespace AscendC;

static_assert(sizeof(half) == 2 && alignof(bfloat16_t) == 2);
static_assert(half(2049) == 2048 && half(1) / 3 == 0.333251953125f && bfloat16_t(257) == 256);
static_assert(Std::is_same_v<decltype(half() * half()), half>);
static_assert(Std::is_same_v<decltype(2 * half()), half> && Std::is_floating_point_v<half>);
static_assert(IsSameType<decltype(half() * 2.0f), float>::value);
static_assert(IsSameType<Conditional<true, half, float>::type, PrimT<half>>::value);
static_assert(AlignUp(33, ONE_BLK_SIZE) == 64 && Ceil(9, 4) == 3 && CeilDivision(1, 0) == 0);
static_assert(min(3u, 5ull) == 3 && Std::max(-1, -2) == -1 && abs(half(-1.5)) == 1.5f);
constexpr int checked(int n) { assert(n > 0); return n; }
static_assert(checked(1) == 1);

template <class T>
__aicore__ inline void convert(__gm__ double *x, __gm__ T *y, __gm__ float *z, int n)
{
    for (int i = 0; i < n; i++) y[i] = x[i], z[i] = y[i];
}
__global__ __aicore__ void to_half(__gm__ double *x, __gm__ half *y, __gm__ float *z, int n)
{
    convert(x, y, z, n);
}
__global__ __aicore__ void to_bf16(__gm__ double *x, __gm__ bfloat16_t *y, __gm__ float *z, int n)
{
    convert(x, y, z, n);
}

__global__ __aicore__ void arithmetic(__gm__ half *y, half a, half b)
{
    union { half number; uint16_t bits; } both;
    both.bits = 0x3C01;
    half c = a, d = a;
    c *= b, c += 1, d++;
    half results[] = {a + b, a - b, a * b, a / b, -a, c, d, a < b ? a : b, max(a, b), abs(-a),
                      sqrt(a), both.number, half(ToBfloat16(a)), ToFloat(Cast(1.0f + a))};
    for (half each : results) *y++ = each;
}

__global__ __aicore__ void bits(__gm__ int64_t *y, uint64_t x)
{
    y[0] = GetBitCount<1>(x), y[1] = ScalarGetCountOfValue<0>(x), y[2] = CountLeadingZero(x);
    y[3] = GetSFFValue<1>(x), y[4] = ScalarGetSFFValue<0>(x), y[5] = CountBitsCntSameAsSignBit(x);
}

__global__ __aicore__ void rounded(__gm__ float *y, float x)
{
    y[0] = Cast<float, int32_t, RoundMode::CAST_RINT>(x);
    y[1] = Cast<float, int32_t, RoundMode::CAST_ROUND>(x);
    y[2] = ScalarCast<float, int32_t, RoundMode::CAST_FLOOR>(x);
    y[3] = Cast<float, half, RoundMode::CAST_ODD>(x * 1024 + 0.5f);
}

__forceinline__ __aicore__ int64_t own_index() { return block_idx; }
extern "C" __global__ __mix__(0, 1) void places(__gm__ int64_t *y)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
    if ASCEND_IS_AIC { return; }
    SyncAll();
    if ASCEND_IS_AIV {
        int64_t facts[] = {GetBlockIdx(), own_index(), get_block_idx(), GetBlockNum(), block_num,
                           GetSubBlockNum() * GetTaskRatio(), g_coreType == AIV, TOTAL_UB_SIZE};
        for (int i = 0; i < 8; i++) y[8 * GetBlockIdx() + i] = facts[i];
    }
}

__global__ __aicore__ void sizes(__gm__ int64_t *y)
{
    LocalMemAllocator<> allocator;
    auto first = allocator.Alloc<half, 64>();
    auto second = allocator.Alloc<TPosition::VECIN, float>(24);
    LocalTensor<int16_t> view;
    view.SetAddrWithOffset(second, 8);
    y[0] = first.GetSize(), y[1] = view.GetSize(), y[2] = second.GetLength();
    y[3] = static_cast<uint32_t>(view.GetPhyAddr(2)), y[4] = allocator.GetCurAddr();
    first.SetSize(40);
    y[5] = first[16].ReinterpretCast<float>().GetSize();
    uint32_t shape[] = {5, 8};
    first.SetShapeInfo(ShapeInfo(2, shape, DataFormat::ND));
    y[6] = GetShapeSize(first.GetShapeInfo()), y[7] = GetSystemCycle();
}

__global__ __aicore__ void reused()
{
    TPipe pipe;
    TBuf<> before, after;
    pipe.InitBuffer(before, 160 * 1024);
    pipe.Destroy();
    pipe.Init();
    pipe.InitBuffer(after, 160 * 1024);
    auto tensor = after.AllocTensor<float>();
    Duplicate(tensor, 0.0f, tensor.GetSize());
    after.FreeTensor(tensor);
}

__global__ __aicore__ void shows(__gm__ half *x)
{
    GlobalTensor<half> gm;
    gm.SetGlobalBuffer(x);
    LocalTensor<int32_t> numbers(TPosition::VECCALC, 64, 16);
    CreateVecIndex(numbers, -1, 16);
    uint32_t shape[] = {2, 3};
    DumpTensor(numbers, 1, 3);
    DumpTensor(numbers, 2, 5, ShapeInfo(2, shape));
    DumpAccChkPoint(numbers, 3, 8, 2);
    DumpTensor(gm[1], 4, 100);
    AscendC::printf("长度 %s %.1f %lu %d%%\n", "是", gm.GetValue(0), ~0ull, block_idx, "left over");
}
"""

# A learner's names may be those of our own code, and C++'s library has min, max, abs and sqrt too.
BESIDE_OTHER_NAMES = """
#include "kernel_operator.h"
#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace own {
using AscendC::LocalTensor;
template <class T> T min(T a, T b) { return 42; }
template <class T> int check(const char *, T) { return 7; }
__aicore__ void fill(LocalTensor<float> t) { Duplicate<float>(t, 3, 8); }
}
using namespace std;
int encode = 1, list = 2;
struct Mask { int Amount; };

__global__ __aicore__ void kernel(__gm__ float *y)
{
    using namespace AscendC;
    LocalTensor<float> t(TPosition::VECCALC, 0, 8);
    own::fill(t);
    y[0] = max(1, 2) + min(2.5f, 3) + abs(-2) + abs(-0.5f) + sqrt(16) + sqrt(4.0f);
    y[1] = own::min(1, 2) + own::check("", half(1)) + encode + Mask{list}.Amount + t.GetValue(7);
}
"""


@pytest.fixture(scope="module")
def module():
    return cpp.compile(SOURCE)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_sixteen_bit_floats_round_as_numpy_does(module, dtype):
    rng = np.random.default_rng(0)
    ends = np.array([0, 1, 2, 0x7F, 0x3FF, 0x7BFE, 0x7F7E], np.uint16)
    bits = np.concatenate([ends, rng.integers(0, 0xFFFF, 300, np.uint16)])
    with np.errstate(all="ignore"):
        low, high = (each.view(dtype).astype(np.float64) for each in (bits, bits + 1))
        special = [-0.0, np.inf, -np.inf, np.nan, 65519, 65520, 3.4e38, 1e-45]
        # As float32, because ml_dtypes rounds a double twice.
        x = np.concatenate([low, (low + high) / 2, (low + 3 * high) / 4, special]).astype("f")
        expected = x.astype(dtype)
    y, z = np.zeros(x.size, dtype), np.zeros(x.size, np.float32)
    (module.to_half if dtype is np.float16 else module.to_bf16)[1](x.astype("d"), y, z, x.size)
    np.testing.assert_array_equal(z, expected.astype(np.float32))
    numbers = ~np.isnan(x)
    np.testing.assert_array_equal(y.view(np.uint16)[numbers], expected.view(np.uint16)[numbers])


def test_halves_compute_as_numpy_does(module):
    a, b, y = np.float16(1.1), np.float16(7.3), np.zeros(14, np.float16)
    module.arithmetic[1](y, a, b)
    narrowed = np.float32([a, 1 + np.float32(a)]).astype(ml_dtypes.bfloat16).astype(np.float16)
    expected = [a + b, a - b, a * b, a / b, -a, a * b + 1, a + 1, a, b, a, np.sqrt(a), 1 + 2**-10]
    np.testing.assert_array_equal(y, [*expected, *narrowed])


@pytest.mark.parametrize("x", [0, 2**64 - 1, 0x0100000000000020, 0xFFF00000000000FF])
def test_counting_bits(module, x):
    y, digits = np.zeros(6, np.int64), f"{x:064b}"
    module.bits[1](y, x)
    like_the_sign = 63 - len(digits.lstrip(digits[0])) if len(set(digits)) == 2 else -1
    counts = [digits.count("1"), digits.count("0"), 64 - x.bit_length()]
    assert y.tolist() == [*counts, digits[::-1].find("1"), digits[::-1].find("0"), like_the_sign]


def test_a_scalar_cast_follows_its_mode(module):
    y = np.zeros(4, np.float32)
    module.rounded[1](y, -2.5)
    assert y.tolist() == [-2, -3, -3, -2558]


@pytest.mark.parametrize("chip", ["950", "A2"])
def test_a_block_knows_its_place_and_its_chip(module, chip):
    y = np.zeros((3, 8), np.int64)
    with asc.simulate(chip=chip):
        module.places[3](y)
    assert y.tolist() == [[i, i, i, 3, 3, 1, 1, asc.CHIPS[chip].ub_bytes] for i in range(3)]


def test_sizes_and_addresses_of_tensors(module):
    y = np.zeros(8, np.int64)
    run = module.sizes[1](y)
    assert y.tolist() == [64, 32, 96, 128 + 32 + 4, 224, 12, 40, 0]
    assert [buffer.name for buffer in run.buffers[0]] == ["first", "second"]
    assert ["GetSystemCycle gives 0" in str(each) for each in run.warnings] == [True]


def test_a_destroyed_pipe_gives_its_buffers_back(module):
    assert [buffer.start for buffer in module.reused[1]().buffers[0]] == [0, 0]


def test_dumps_and_printf(module, capsys):
    run = module.shows[1](np.float16([0.5, 1.5, -2]))
    *local, in_gm, values, printed = capsys.readouterr().out.splitlines()
    assert local == [
        "DumpTensor: desc=1, addr=0x40, data_type=int32, position=UB, dump_size=3",
        "[-1, 0, 1]",
        "DumpTensor: desc=2, addr=0x40, data_type=int32, position=UB, dump_size=5",
        "[[-1,0,1],",
        "[2,3,-]]",
        "DumpTensor: desc=3, addr=0x60, data_type=int32, position=UB, dump_size=2",
        "[7, 8]",
    ]
    assert in_gm.endswith("data_type=float16, position=GM, dump_size=2")
    assert values == "[1.500000, -2.000000]"
    assert printed == f"长度 是 0.5 {2**64 - 1} 0%"
    assert [each.op for each in run.trace] == ["create_vec_index", "get_value"]


def test_other_functions_of_the_same_names_are_found():
    y = np.zeros(2, np.float32)
    cpp.compile(BESIDE_OTHER_NAMES).kernel[1](y)
    assert y.tolist() == [2 + 2.5 + 2 + 0.5 + 4 + 2, 42 + 7 + 1 + 2 + 3]
