import signal
import threading
import time

import numpy as np
import psutil
import pytest

import ascend_sim as asc
from ascend_sim import cpp
from ascend_sim.cpp import process

SOURCE = """
#include <cstdio>
#include "kernel_operator.h"
extern "C" int usleep(unsigned);

__global__ __vector__ void behave(__gm__ int32_t *out, int how)
{
    if (how == 1) for (;;) {}
    if (how == 2) for (;;) usleep(900000);
    if (how == 3) *(volatile int *)8 = 0;
    if (how == 4) for (int i = 0;; i++) out[0] = i;
    if (how == 5) std::puts("from the C library");
    out[0] = 7;
}
"""
SPINS, SLEEPS, CRASHES, STORES, PRINTS = range(1, 6)


@pytest.fixture(scope="module")
def kernel():
    return cpp.compile(SOURCE).behave


def programs():
    return [child for child in psutil.Process().children() if child.name().startswith("program")]


@pytest.fixture(autouse=True)
def nothing_is_left_and_the_next_launch_works(kernel):
    yield
    assert programs() == []
    out = np.zeros(1, np.int32)
    kernel[1](out, 0)
    assert out[0] == 7


def once_it_runs(action):
    def wait():
        while not (running := programs()):
            time.sleep(0.01)
        time.sleep(0.1)
        action(running[0])

    threading.Thread(target=wait, daemon=True).start()


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="it sends a POSIX signal")
@pytest.mark.parametrize("how", [SPINS, SLEEPS, STORES])
def test_an_interrupt_ends_the_process(kernel, how):
    once_it_runs(lambda _: signal.pthread_kill(threading.main_thread().ident, signal.SIGINT))
    with pytest.raises(KeyboardInterrupt), asc.simulate(max_steps=None):
        kernel[1](np.zeros(1, np.int32), how)


def test_a_process_that_is_killed_from_outside_is_a_crash(kernel):
    once_it_runs(psutil.Process.kill)
    with pytest.raises(asc.KernelError) as caught, asc.simulate(max_steps=None):
        kernel[1](np.zeros(1, np.int32), SPINS)
    assert caught.value.kind == "crash"


@pytest.mark.parametrize(
    ("how", "kind"),
    [(SPINS, "step-limit"), (SLEEPS, "step-limit"), (STORES, "step-limit"), (CRASHES, "crash")],
)
def test_a_fault_ends_the_process(kernel, monkeypatch, how, kind):
    if how == SLEEPS:
        monkeypatch.setattr(process, "SILENCE_SECONDS", 1)
    with pytest.raises(asc.KernelError) as caught, asc.simulate(max_steps=100_000):
        kernel[1](np.zeros(1, np.int32), how)
    assert caught.value.kind == kind


def test_what_the_process_prints_by_itself_reaches_python(kernel, capsys):
    kernel[1](np.zeros(1, np.int32), PRINTS)
    assert capsys.readouterr().out.split() == ["from", "the", "C", "library"]
