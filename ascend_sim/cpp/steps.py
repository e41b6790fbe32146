"""One run of a compiler: within limits, and with none of its processes left, however it ends."""

import os
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import psutil

from ascend_sim.cpp.setup_errors import CannotStart
from ascend_sim.i18n import N_, Message

_POLL_SECONDS = 0.25
_ROOM_BYTES = 4 << 20  # more than most steps write


@dataclass(frozen=True)
class Limits:
    seconds: float = 60
    memory_mb: float = 2048
    output_mb: float = 64


LIMITS = Limits()


class Refused(Exception):
    """A step has failed. Its argument is all that the compiler said."""


class OverLimit(Exception):
    """A step was stopped. Its argument is a message that states the limit."""


def run_step(
    command: Sequence[str],
    folder: Path,
    variables: Mapping[str, str] | None = None,
    limits: Limits | None = None,
) -> str:
    """What the command prints. It runs in `folder`, and leaves its temporary files there."""
    temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder))
    with TemporaryFile(dir=folder) as output, TemporaryFile(dir=folder) as errors:
        try:
            child = subprocess.Popen(
                command,
                cwd=folder,
                env={**os.environ, "LC_ALL": "C", **temporary, **(variables or {})},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
            )
        except OSError as error:
            problem = N_("{program} cannot be started: {cause}.", program=command[0])
            raise CannotStart(problem.given(cause=error.strerror)) from error
        _wait(child, [output.fileno(), errors.fileno()], limits or LIMITS)
        if child.returncode:
            _try_writing(folder)
            errors.seek(0)
            ended = N_("{program} ended with the status {status}.", program=command[0])
            said = errors.read().decode(errors="replace").replace("\r\n", "\n")
            raise Refused(said or str(ended.given(status=child.returncode)))
        output.seek(0)
        return output.read().decode("latin-1").replace("\r\n", "\n")


def check_output(size: int, limits: Limits | None = None) -> None:
    if size > (most := (limits or LIMITS).output_mb) * 2**20:
        raise _over(N_("The compiler wrote more than the limit of {most:,} MB.", most=most))


def _wait(child: "subprocess.Popen[bytes]", outputs: Sequence[int], limits: Limits) -> None:
    # Each is remembered, because a process whose parent has ended can no longer be found.
    family: set[Any] = set()
    try:
        with suppress(psutil.Error):
            family.add(psutil.Process(child.pid))
        deadline, ended = time.monotonic() + limits.seconds, threading.Event()
        # `wait` with a timeout would sleep for up to 50 ms too long.
        threading.Thread(target=_report_end, args=(child, ended), daemon=True).start()
        while True:
            has_ended = ended.wait(_POLL_SECONDS)
            check_output(sum(os.fstat(each).st_size for each in outputs), limits)
            if has_ended:
                return
            if time.monotonic() > deadline:
                problem = N_("The compiler did not finish within the limit of {most:,} s.")
                raise _over(problem.given(most=limits.seconds))
            _add_descendants(family)
            if sum(map(_memory, family)) > limits.memory_mb * 2**20:
                problem = N_("The compiler needed more than the limit of {most:,} MB of memory.")
                raise _over(problem.given(most=limits.memory_mb))
    except BaseException:
        _kill(family)
        child.kill()
        child.wait()
        raise


def _report_end(child: "subprocess.Popen[bytes]", ended: threading.Event) -> None:
    child.wait()
    ended.set()


def _over(problem: Message) -> OverLimit:
    cure = N_(
        "Look for a macro, a template, a constexpr function or an #include that expands without "
        "end, or for a very large array with initial values."
    )
    return OverLimit(problem + cure)


def _add_descendants(family: set[Any]) -> None:
    family -= {process for process in family if not process.is_running()}
    found: set[Any] = set()
    for process in sorted(family, key=lambda each: each.pid):
        with suppress(psutil.Error):
            if process not in found:
                found.update(process.children(recursive=True))
    family |= found


def _memory(process: Any) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0


def _kill(family: set[Any]) -> None:
    """All are paused first, so that none can start another between the search and its end."""
    paused: set[Any] = set()
    try:
        while family - paused:
            for process in family - paused:
                paused.add(process)
                with suppress(psutil.Error):
                    process.suspend()
            _add_descendants(family)
    finally:
        for process in family | paused:
            with suppress(psutil.Error):
                process.kill()


def _try_writing(folder: Path) -> None:
    """A full disk must raise `OSError`, and not pass for a mistake in the source."""
    with TemporaryFile(dir=folder) as file:
        file.write(os.urandom(_ROOM_BYTES >> 6) * 64)
