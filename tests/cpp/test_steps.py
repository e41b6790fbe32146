"""A run of the compiler ends at a stated limit or an interrupt, and leaves no process."""

import os
import signal
import sys
import threading
import time

import psutil
import pytest

from ascend_sim import cpp
from ascend_sim.cpp import builds, steps
from ascend_sim.cpp.steps import Limits, OverLimit, Refused, run_step
from ascend_sim.cpp.warming import warm_up

# A driver, and below it a compiler that never ends and ignores Ctrl-C.
_ENDLESS = """
import os, pathlib, signal, time
signal.signal(signal.SIGINT, signal.SIG_IGN)
pathlib.Path("new").write_text(str(os.getpid()))
os.rename("new", "pid")
time.sleep(600)
"""
_DRIVER = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {_ENDLESS!r}])"


def python(code):
    return [sys.executable, "-c", code]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_an_interrupt_ends_the_grandchild_too(tmp_path):
    def interrupt():
        wait_until((tmp_path / "pid").exists)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        run_step(python(_DRIVER), tmp_path)
    wait_until(lambda: has_ended(int((tmp_path / "pid").read_text("ascii"))))


@pytest.mark.parametrize(
    ("code", "limits", "stated"),
    [
        (_DRIVER, Limits(seconds=0.5), "limit of 0.5 s"),
        ("import time; x = b'x' * 2**27; time.sleep(600)", Limits(memory_mb=99), "99 MB of memory"),
        ("print('x' * 2**21)", Limits(output_mb=1), "limit of 1 MB"),
    ],
    ids=["time", "memory", "output"],
)
def test_a_step_is_stopped_at_each_limit(code, limits, stated, tmp_path):
    with pytest.raises(OverLimit, match=stated):
        run_step(python(code), tmp_path, limits=limits)
    for file in tmp_path.glob("pid"):
        wait_until(lambda file=file: has_ended(int(file.read_text("ascii"))))


def test_a_silent_failure_gives_its_status(tmp_path):
    with pytest.raises(Refused, match="status 3"):
        run_step(python("raise SystemExit(3)"), tmp_path)


def test_a_compiler_is_not_given_the_systems_language(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    assert run_step(python("import os; print(os.environ['LC_ALL'])"), tmp_path).strip() == "C"


def test_temporary_files_stay_in_the_steps_folder(tmp_path):
    said = run_step(python("import tempfile; print(ascii(tempfile.gettempdir()))"), tmp_path)
    assert said == ascii(os.fspath(tmp_path)) + "\n"


def test_macros_that_explode_are_a_compile_error_with_the_limit(monkeypatch):
    warm_up()
    monkeypatch.setattr(steps, "LIMITS", Limits(output_mb=2))
    macros = [f"#define M{n + 1} M{n} M{n}" for n in range(14)]
    with pytest.raises(cpp.CompileError, match="limit of 2 MB.*macro"):
        cpp.compile("\n".join([f"#define M0 int {'x' * 200};", *macros, "M14"]))


def test_a_huge_source_is_refused_with_the_limit():
    with pytest.raises(cpp.CompileError, match="limit of 4,000,000 characters"):
        cpp.compile(" " * (builds.LONGEST_SOURCE + 1))
