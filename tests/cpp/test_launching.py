import inspect

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import cpp, datasets, hashing
from ascend_sim.cpp.discovery import find_toolchain
from benchmarks.ascend_c import twins

SOURCE = """
#include "kernel_operator.h"
using namespace AscendC;

struct Inner { int16_t low; float scale; };
struct Tiling { uint8_t flag; int64_t total; Inner inner; uint32_t shape[3]; bool last; };

extern "C" __global__ __aicore__ void numbers(__gm__ double *out, int8_t a, uint64_t b, float c,
                                              half d, bool e)
{
    out[0] = a, out[1] = b, out[2] = c, out[3] = float(d), out[4] = e;
}

__aicore__ inline void Unpack(__gm__ double *out, const Tiling &t)
{
    out[0] = t.flag, out[1] = t.total, out[2] = t.inner.low, out[3] = t.inner.scale;
    for (int i = 0; i < 3; i++) out[4 + i] = t.shape[i];
    out[7] = t.last;
}
__global__ __vector__ void by_value(__gm__ double *out, Tiling tiling) { Unpack(out, tiling); }
__global__ __vector__ void by_pointer(__gm__ double *out, __gm__ Tiling *tiling)
{
    Tiling copy = *tiling;
    Unpack(out, copy);
}

__aicore__ inline void UnpackCopy(__gm__ double *out, Tiling t) { Unpack(out, t); }
__global__ __vector__ void passed_on(__gm__ double *out, __gm__ Tiling *t) { UnpackCopy(out, *t); }

namespace mine {
void __global__ __attribute__((aligned(16))) is_null(GM_ADDR maybe, __gm__ int32_t *out)
{
    *out = maybe == nullptr;
}
}

__global__ __vector__ void last_scale(__gm__ float *out, __gm__ Inner *all) { *out = all[2].scale; }
__global__ __vector__ void launches(__gm__ int32_t *out) { mine::is_null<<<1>>>(nullptr, out); }

__global__ __vector__ void indices(__gm__ int64_t *out)
{
    out[8 * GetBlockIdx()] = 100 * GetBlockIdx() + GetBlockNum();
}

template <typename T, int STEP = 1> __global__ __vector__ void count(__gm__ T *out, int n)
{
    for (int i = 0; i < n; i++) out[i] = T(i * STEP);
}
template <int N> __global__ __vector__ void constant(__gm__ int32_t *out) { *out = N; }

__global__ __vector__ void architecture(__gm__ int32_t *out)
{
#if __NPU_ARCH__ == 2201
    *out = 910;
#else
    *out = 950;
#endif
}

__global__ __vector__ void unset(__gm__ int64_t *out)
{
    struct { int64_t length; } op;
    *out = op.length;
}

__global__ __vector__ void remembers(__gm__ int32_t *out)
{
    static int launches;
    *out = ++launches;
}

__global__ __vector__ void swap_with_neighbour(__gm__ int64_t *out, GM_ADDR shared)
{
    int64_t mine = 100 + GetBlockIdx();
    GlobalTensor<int64_t> board;
    board.SetGlobalBuffer((__gm__ int64_t *)shared);
    board.SetValue(8 * GetBlockIdx(), mine);
    DataCacheCleanAndInvalid<int64_t, CacheLine::ENTIRE_DATA_CACHE>(board);
    SyncAll();
    int64_t next = (GetBlockIdx() + 1) % GetBlockNum();
    out[8 * GetBlockIdx()] = 1000 * mine + board.GetValue(8 * next);
}
"""
TILING = {
    "flag": 200,
    "total": -(2**40),
    "inner": {"low": -3, "scale": 0.5},
    "shape": [4, 5, 6],
    "last": True,
}


@pytest.fixture(scope="module")
def module():
    return cpp.compile(SOURCE)


def test_numbers_arrive_in_their_declared_types(module):
    out = np.zeros(5)
    module.numbers[1](out, np.int64(-128), 2**63, 0.1, d=0.1, e=True)
    assert out.tolist() == [-128, 2**63, np.float32(0.1), np.float16(0.1), 1]


@pytest.mark.parametrize("kernel", ["by_value", "by_pointer", "passed_on"])
def test_a_dict_fills_a_struct(module, kernel):
    out = np.zeros(8)
    getattr(module, kernel)[1](out, TILING)
    assert out.tolist() == [200, -(2**40), -3, 0.5, 4, 5, 6, 1]


@pytest.mark.parametrize(("given", "expected"), [(None, 1), (np.zeros(1, np.float16), 0)])
def test_none_is_a_null_address(module, given, expected):
    out = np.full(1, -1, np.int32)
    module.is_null[1](given, out)
    assert out[0] == expected


@pytest.mark.parametrize(
    ("kernel", "args", "words"),
    [
        ("numbers", (128, 0, 0, 0, 0), "a is declared int8_t, which cannot hold 128"),
        ("numbers", (0, -1, 0, 0, 0), "b is declared uint64_t, which cannot hold -1"),
        ("numbers", (1.5, 0, 0, 0, 0), "a is declared int8_t, but gets float"),
        ("numbers", (0, 0, "1", 0, 0), "c is declared float, but gets str"),
        ("numbers", (0, 0, np.zeros(2), 0, 0), "c is declared float, but gets an array"),
        ("numbers", (0, 0, 0, 0), "missing a required argument: 'e'"),
        ("by_value", (3,), "tiling is a struct"),
        ("by_value", (TILING | {"totl": 1},), "tiling has no field 'totl'"),
        ("by_value", ({"flag": 1},), "tiling needs a value for total, inner, shape, last"),
        ("by_value", (TILING | {"shape": [1] * 4},), "tiling.shape takes a list of at most 3"),
        ("by_value", (TILING | {"inner": {"low": 1e9, "scale": 0}},), "tiling.inner.low is"),
        ("is_null", ({"flag": 1},), "out gets a dict, but its type names no struct"),
        ("is_null", ([1],), "out must be a NumPy array"),
        ("is_null", (np.zeros(1, np.float32),), "out points to int32_t, but gets an array of"),
    ],
)
def test_a_mismatch_names_its_parameter(module, kernel, args, words):
    with pytest.raises(TypeError, match=words):
        getattr(module, kernel)[1](np.zeros(8), *args)


def test_records_go_to_an_array_of_structs(module):
    records = np.array([(1, 0.5), (2, 1.5), (3, 2.5)], np.dtype("i2, f4", align=True))
    out = np.zeros(1, np.float32)
    module.last_scale[1](out, records)
    assert out[0] == 2.5


def test_only_the_host_can_launch(module):
    with pytest.raises(asc.KernelError, match="only the host") as caught:
        module.launches[1](np.zeros(1, np.int32))
    assert "<<<1>>>" in caught.value.finding.lines[0][1].text


def test_a_kernel_has_its_own_signature_and_name(module):
    assert list(inspect.signature(module.by_value).parameters) == ["out", "tiling"]
    run = module.indices[3](np.zeros(24, np.int64))
    assert (run.name, run.blocks) == ("indices", 3)
    with pytest.raises(AttributeError, match=r"no __global__ function called Unpack.*by_value"):
        _ = module.Unpack


def test_more_blocks_than_cores(module):
    out = np.zeros((200, 8), np.int64)
    module.indices[200](out)
    assert out[:, 0].tolist() == [100 * block + 200 for block in range(200)]


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_blocks_keep_their_own_variables_across_a_barrier(module, seed):
    out = np.zeros((5, 8), np.int64)
    with asc.simulate(seed=seed):
        module.swap_with_neighbour[5](out, np.zeros_like(out))
    assert out[:, 0].tolist() == [1000 * (100 + b) + 100 + (b + 1) % 5 for b in range(5)]


def test_a_template_takes_its_type_from_its_array_or_its_arguments_from_of(module):
    halves, words = np.zeros(4, np.float16), np.zeros(4, np.int32)
    module.count[1](halves, 4)
    module.count.of(asc.int32, 3)[1](words, 4)
    assert (halves.tolist(), words.tolist()) == ([0, 1, 2, 3], [0, 3, 6, 9])
    with pytest.raises(TypeError, match="no array shows what N is"):
        module.constant[1](words)


def test_the_chip_of_the_launch_chooses_the_branch(module):
    out, seen = np.zeros(1, np.int32), []
    for chip in ("910B", "950"):
        with asc.simulate(chip=chip) as simulation:
            run = module.architecture[1](out)
        assert simulation.runs == [run] and run.chip is simulation.chip
        seen.append(out[0])
    assert seen == [910, 950]


def test_a_launch_remembers_nothing_of_the_last(module):
    out = np.zeros(1, np.int32)
    for _ in range(2):
        module.remembers[1](out)
        assert out[0] == 1


def test_a_variable_without_a_value_holds_the_same_junk_each_time(module):
    if not find_toolchain()._fills_variables:
        pytest.skip("g++ can fill variables from version 12 on")
    outs = np.zeros((2, 1), np.int64)
    for out in outs:
        module.unset[1](out)
    assert outs[0] == outs[1] != 0


@pytest.mark.parametrize(("blocks", "tile"), [(1, 4096), (8, 2048), (8, 256)])
def test_the_double_buffered_hash_matches_its_python_twin(blocks, tile):
    keys = datasets.random_ids(1 << 16)
    outs = [asc.empty(keys.size, asc.int32) for _ in range(2)]
    kernels = cpp.load(twins.SOURCE).hash_keys, twins.hash_keys
    native, python = (
        kernel[blocks](keys, out, keys.size, tile)
        for kernel, out in zip(kernels, outs, strict=True)
    )
    assert np.array_equal(outs[0], hashing.fmix64(keys) % 1024) and np.array_equal(*outs)
    assert native.duration_us == pytest.approx(python.duration_us, rel=0.05)
    assert not native.warnings


def test_scalar_accesses_cost_what_they_cost_in_python_and_arithmetic_is_called_uncharged():
    module, keys = cpp.load(twins.SOURCE), datasets.random_ids(300)
    native, python = (each.copy_scalar[1](keys, keys.copy(), 300) for each in (module, twins))
    assert native.cycles == python.cycles
    out = asc.empty(300, asc.int32)
    assert "uncharged" in repr(module.hash_scalar[1](keys, out, 300))
    assert np.array_equal(out, hashing.fmix64(keys) % 1024)
