"""Loops that spend no steps, or that swallow the error, end too, and leave nothing behind."""

import bdb
import contextlib
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import ascend_sim as asc
from ascend_sim import simt
from ascend_sim.course import last_run
from ascend_sim.frontend.python import watchdog
from tests.support.answers import failed_check
from tests.support.kernel_parts import marks, placed
from tests.support.places import PLACES, on_the_ai_cpu
from tests.support.thread_parts import launch

STALL = 0.04


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "_STALL_SECONDS", STALL)
    monkeypatch.setattr(watchdog, "_SHARE_AFTER_A_STALL", 1)
    monkeypatch.setattr(watchdog, "_TICK_SECONDS", 0.002)
    tracer, threads = sys.gettrace(), threading.enumerate()
    yield
    assert (sys.gettrace(), threading.enumerate(), watchdog._dog.watches) == (tracer, threads, {})


def nothing():
    pass


def a_step():
    asc.number(1, asc.int32) + 1


def plain(work):
    while True:  # <loop>
        work()  # <loop>


def catches_exception(work):
    while True:  # <loop>
        try:  # noqa: SIM105  # <loop>
            work()  # <loop>
        except Exception:
            pass


def catches_everything(work):
    while True:
        try:
            plain(work)
        except:  # noqa: E722
            continue


def catches_at_every_level(work):
    while True:
        try:
            while True:
                with contextlib.suppress(BaseException):
                    catches_everything(work)
        except BaseException:
            pass


def loops_in_the_handler(work):
    try:
        plain(work)
    finally:
        catches_at_every_level(work)


def gives_up_in_silence(work):
    try:
        plain(work)
    except BaseException:
        return


def raises_another_error(work):
    try:
        plain(work)
    except BaseException as error:
        raise ValueError from error


LOOPS = [
    plain, catches_exception, catches_everything, catches_at_every_level, loops_in_the_handler,
    gives_up_in_silence, raises_another_error,
]  # fmt: skip


def burn(seconds=3 * STALL):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


def step_limit(start):
    with pytest.raises(asc.KernelError) as caught:
        start()
    error = caught.value
    assert error.kind == "step-limit", str(error)
    assert error.run.error is error.finding is error.run.findings[0]
    assert "Stopped early" in repr(error.run)
    return error


@pytest.mark.parametrize("work", [nothing, a_step])
@pytest.mark.parametrize("loop", LOOPS)
@pytest.mark.parametrize("place", PLACES)
def test_an_endless_loop_ends(place, loop, work):
    with asc.simulate(max_steps=3000):
        error = step_limit(lambda: place(lambda: loop(work)))
    assert "loop" in marks(error.finding)
    assert ("plain Python" in error.finding.problem) == (work is nothing)


def test_the_message_names_who_stalled():
    def third():
        if asc.get_block_idx() == 2:
            plain(nothing)

    assert step_limit(asc.jit(third)[4]).finding.block == 2
    assert "the AI CPU: plain" in str(step_limit(lambda: on_the_ai_cpu(lambda: plain(nothing))))


def test_a_loop_that_swallows_a_fault_and_tries_again_ends():
    kernel = asc.jit(lambda: catches_exception(lambda: placed(asc.int32, 0, 8).get_value(0.5)))
    with asc.simulate(max_steps=3000), pytest.raises(asc.KernelError) as caught:
        kernel[1]()
    assert [finding.kind for finding in caught.value.run.findings] == ["operand", "step-limit"]


@pytest.mark.parametrize("loop", LOOPS)
def test_those_who_wait_cannot_outlive_the_launch(loop):
    cleaned_up = []

    def thread():
        try:
            if simt.thread_idx() == 3:
                raise ZeroDivisionError
            loop(simt.syncthreads)
        finally:
            cleaned_up.append(True)

    with pytest.raises(ZeroDivisionError):
        launch(thread, 4)
    assert len(cleaned_up) == 4 or loop in (catches_at_every_level, loops_in_the_handler)


def test_cleaning_up_is_allowed():
    done = []

    def kernel():
        try:
            plain(nothing)
        finally:
            done.extend(number for number in range(3))
            done.append(3)

    step_limit(asc.jit(kernel)[1])
    assert done == [0, 1, 2, 3]


def test_it_works_off_the_main_thread_and_stops_no_other():
    def slow_but_busy():
        for _ in range(40):
            burn(STALL / 8)
            a_step()

    with ThreadPoolExecutor(2) as pool:
        endless = pool.submit(asc.jit(lambda: catches_everything(nothing))[1])
        assert not pool.submit(asc.jit(slow_but_busy)[1]).result().findings
        step_limit(endless.result)


def test_it_works_where_a_thread_has_no_clock_that_others_can_read(monkeypatch):
    monkeypatch.delattr(time, "pthread_getcpuclockid", raising=False)
    step_limit(asc.jit(lambda: plain(nothing))[1])


def test_waiting_is_no_work():
    assert not asc.jit(lambda: time.sleep(3 * STALL))[1]().findings


def test_no_limit_on_steps_lifts_it():
    with asc.simulate(max_steps=None):
        assert asc.explore(asc.jit(burn)[1]).passed


def test_the_hosts_own_work_is_never_stopped():
    step_limit(asc.jit(lambda: catches_everything(nothing))[1])
    burn()
    for _ in range(1000):
        time.sleep(0.01 * watchdog._dog._awake)
    assert not watchdog._dog._awake


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such timers")
def test_the_users_timers_and_handlers_stay_theirs():
    rang = []
    previous = signal.signal(signal.SIGVTALRM, handler := lambda *_: rang.append(True))
    signal.setitimer(signal.ITIMER_VIRTUAL, STALL / 8, 100)
    try:
        step_limit(asc.jit(lambda: plain(nothing))[1])
        assert signal.getsignal(signal.SIGVTALRM) is handler
    finally:
        _, interval = signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    assert (rang, interval) == ([True], 100)


@pytest.mark.parametrize("from_the_start", [True, False])
def test_it_never_fires_in_a_debugger(from_the_start):
    debugger, tracer = bdb.Bdb(), sys.gettrace()

    def kernel():
        if not from_the_start:
            debugger.set_trace()
        burn()

    try:
        if from_the_start:
            debugger.set_trace()
        run = asc.jit(kernel)[1]()
    finally:
        debugger.set_continue()
        sys.settrace(tracer)
    assert not run.findings


def test_the_explorer_waits_out_only_the_first_stall(monkeypatch):
    monkeypatch.setattr(watchdog, "_STALL_SECONDS", 5 * STALL)
    monkeypatch.setattr(watchdog, "_SHARE_AFTER_A_STALL", 0.1)
    finished = []

    def thread():
        burn(2 * STALL)
        finished.append(True)
        catches_everything(nothing)

    failure = asc.explore(lambda: launch(thread, 2)).failure
    assert [finding.kind for finding in failure.findings] == ["step-limit"]
    assert finished == [True]


@pytest.mark.parametrize("loop", [plain, catches_at_every_level])
@pytest.mark.parametrize("exercise", ["00.1", "04.1", "12.1", "16.1"])
def test_a_check_of_an_endless_answer_fails_with_the_limit(exercise, loop, monkeypatch):
    monkeypatch.setattr(watchdog, "_STALL_SECONDS", 5 * STALL)
    failure = failed_check(exercise, lambda *_, **__: loop(nothing))
    assert failure.cause == "step-limit"
    assert sys.exception() is None
    assert "max_steps" not in str(failure) and "never ends" in str(failure)
    if exercise == "00.1":
        assert last_run().error.kind == "step-limit"


def test_a_plain_function_cannot_swallow_the_limit_on_its_lines(monkeypatch):
    monkeypatch.setattr(watchdog, "_STALL_SECONDS", 100)
    monkeypatch.setattr("ascend_sim.course.checks.functions._ENDLESS_LINES", 100)
    failure = failed_check("04.1", lambda *_: catches_at_every_level(nothing))
    assert failure.cause == "step-limit" and "100 lines" in str(failure)
