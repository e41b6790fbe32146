"""With ziglang, the runtime and a kernel build for Windows, macOS and Arm, with a line table.

Only the program for Linux on Arm is run, and only if qemu-user is installed.
"""

import shlex
import shutil
import struct

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import cpp
from ascend_sim.cpp import builds, kernel
from ascend_sim.cpp.builds import Recipe, build
from ascend_sim.cpp.process import Process
from ascend_sim.cpp.sources import Source
from ascend_sim.runtime.settings import current_settings
from tests.support.compilers import zig_for
from tests.support.rig import ROOT, require

SOURCE = """#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void twice(GM_ADDR x, __gm__ int *count, int divisor)
{
    TPipe pipe; /* code */
    TBuf<TPosition::VECCALC> buffer;
    GlobalTensor<half> gm;
    pipe.InitBuffer(buffer, 128); /* code */
    gm.SetGlobalBuffer((__gm__ half *)x + 64 * GetBlockIdx(), 64); /* code */
    LocalTensor<half> tile = buffer.Get<half>(); /* code */
    DataCopy(tile, gm, 64); /* code */
    PipeBarrier<PIPE_ALL>(); /* code */
    Muls(tile, tile, half(2), 64); /* code */
    PipeBarrier<PIPE_ALL>(); /* code */
    DataCopy(gm, tile, 64); /* code */
    if (GetBlockIdx() == 0) count[0] = count[1] / divisor; /* code */
}
"""
# Each format's first bytes, and its number for the processor.
TARGETS = {
    "x86_64-windows-gnu": (b"MZ", 0x8664),
    "aarch64-windows-gnu": (b"MZ", 0xAA64),
    "x86_64-macos": (b"\xcf\xfa\xed\xfe", 0x01000007),
    "aarch64-macos": (b"\xcf\xfa\xed\xfe", 0x0100000C),
    "aarch64-linux-gnu.2.17": (b"\x7fELF", 183),
}


def built(source, target):
    made = build(Recipe(source), current_settings().chip, zig_for(target))
    program, (start, processor) = made.program.read_bytes(), TARGETS[target]
    assert program.startswith(start)
    if "windows" in target:
        place = "<H", struct.unpack_from("<I", program, 0x3C)[0] + 4
    else:
        place = ("<I", 4) if "macos" in target else ("<H", 18)
    assert struct.unpack_from(place[0], program, place[1]) == (processor,)
    return made


@pytest.mark.parametrize("target", TARGETS)
def test_a_kernel_links_with_each_of_its_lines_in_the_table(target):
    source = Source("twice.cpp", SOURCE)
    positions = built(source, target).positions
    with_code = {number for number, line in enumerate(source.lines, 1) if "/* code */" in line}
    assert with_code <= {each.line for each in positions if each.column}
    assert {each.source for each in positions} == {0}
    assert {each.line for each in positions} <= set(range(3, len(source.lines) + 1))


@pytest.mark.parametrize("target", ["x86_64-windows-gnu", "aarch64-macos"])
def test_a_whole_program_links_with_the_standard_library(target):
    text = (ROOT / "tests" / "cpp" / "add_program.asc").read_text("utf-8")
    text += "#include <iostream>\nvoid say() { try { throw 1; } catch (int n) { std::cout << n; } }"
    assert built(Source("add.asc", text), target).has_main


def test_a_kernel_runs_on_an_emulated_arm_processor(tmp_path, monkeypatch):
    qemu = shutil.which("qemu-aarch64")
    require(qemu, "there is no qemu-aarch64; Debian's package is qemu-user")
    emulator = [qemu, "-R", "30G"]  # it takes minutes to reserve more addresses than that

    def emulated(program):
        script = tmp_path / "emulated"
        script.write_text(f"#!/bin/sh\nexec {shlex.join([*emulator, str(program)])}\n", "utf-8")
        script.chmod(0o700)
        return Process(script)

    toolchain = zig_for("aarch64-linux-musl")  # its programs need no libraries at run time
    monkeypatch.setattr(builds, "find_toolchain", lambda: toolchain)
    monkeypatch.setattr(kernel, "Process", emulated)
    twice = cpp.compile(SOURCE).twice
    x, count = np.arange(128, dtype=np.float16), np.array([0, -15], np.int32)
    twice[2](x, count, 4)
    assert (x == np.arange(128) * 2).all() and count[0] == -3
    with pytest.raises(asc.KernelError, match="line 16"):  # Arm itself would give 0
        twice[2](x, count, 0)
