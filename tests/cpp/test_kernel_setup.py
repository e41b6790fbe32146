"""What a kernel needs before its work: its headers, its TPipe and its workspace."""

import numpy as np
import pytest

from ascend_sim import cpp
from ascend_sim.cpp import builds
from ascend_sim.cpp.module import recipe_for
from ascend_sim.cpp.sources import Source
from ascend_sim.machine.chips import as_chip

SOURCE = """
#define WIDTH 8
#include "basic_api/kernel_tpipe.h"
#include <utils/debug/asc_printf.h>
#include <cassert>
using namespace AscendC;

constexpr int y1 = 1, gamma = 2, select = 3;
float floor(float x) { return int(x); }
extern "C" __global__ void numbers(GM_ADDR, GM_ADDR);
extern "C" __attribute__((used)) __global__ void numbers(GM_ADDR x, GM_ADDR y)
{
    GlobalTensor<const float> in;
    in.SetGlobalBuffer((const float *)x);
    assert(y != x, "%d", RoundMode::CAST_RINT);
    ((float *)y)[0] = max(half(y1), in.GetValue(0)) + min(select, half(gamma)) + floor(8.5f);
}

struct Stage {
    TBuf<> buf;
    __aicore__ void Init() { TPipe pipe; pipe.InitBuffer(buf, 32); }
    __aicore__ void Init(TPipe &pipe) { pipe.InitBuffer(buf, 32); }
    __aicore__ void Process() { buf.Get<float>(WIDTH).SetValue(0, 1); }
};

__global__ void two_at_once() { TPipe first; TPipe second; }
__global__ void outlived() { Stage stage; stage.Init(); stage.Process(); }
__global__ void in_turn()
{
    Stage stage;
    { TPipe pipe; stage.Init(pipe); stage.Process(); }
    TPipe second;
    second.Destroy();
    TPipe third;
    stage.Init(*GetTPipePtr());
    stage.Process();
}
__global__ void own_workspace(GM_ADDR workspace)
{
    set_mask_norm();
    SetSysWorkspace(workspace);
    if (GetSysWorkSpacePtr() == nullptr) return;
    GetUserWorkspace(workspace)[0] = GetSysWorkSpacePtr() == workspace;
}
"""


@pytest.fixture(scope="module")
def module():
    return cpp.compile(SOURCE)


@pytest.mark.parametrize(
    ("kernel", "words"), [("two_at_once", "another one still exists"), ("outlived", "has ended")]
)
def test_a_pipe_must_be_the_only_one_and_outlast_its_buffers(module, kernel, words):
    (warning,) = getattr(module, kernel)[1]().warnings
    assert words in warning.message


def test_a_kernel_may_use_the_names_of_the_c_library_and_mix_its_types(module):
    y = np.zeros(1, np.float32)
    module.numbers[1](np.float32([2.5]), y)
    assert y[0] == 2.5 + 2 + 8


def test_pipes_may_follow_one_another(module):
    assert not module.in_turn[2]().warnings


def test_a_kernel_finds_the_workspace_that_it_has_set(module):
    workspace = np.zeros(32, np.uint8)
    module.own_workspace[1](workspace)
    assert workspace[0] == 1


def test_a_part_of_the_header_is_not_the_learners_and_does_not_defeat_the_cache(module):
    recipe = recipe_for(Source("source.cpp", SOURCE))
    first, again = (builds.build(recipe, as_chip("950")) for _ in range(2))
    assert first.program == again.program and len(first.sources) == 1


def test_the_learners_own_header_comes_before_a_part_of_that_name(tmp_path):
    (tmp_path / "kernel_utils.h").write_text("#error my own")
    with pytest.raises(cpp.CompileError, match="my own"):
        cpp.compile('#include "kernel_log.h"\n#include "kernel_utils.h"', include_dirs=tmp_path)


@pytest.mark.parametrize("header", ["lib/mine.h", "basic_api/kernel_operator_mm_intf.h"])
def test_other_headers_are_still_missing(header):
    with pytest.raises(cpp.CompileError, match=header):
        cpp.compile(f'#include "{header}"')
