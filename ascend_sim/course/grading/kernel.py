"""One of nbval's kernels in a scratch folder, watched for its time, its memory and its death."""

import json
import os
import secrets
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any, NamedTuple, Self

import psutil
from nbval.kernel import CURRENT_ENV_KERNEL_NAME, start_new_kernel

import ascend_sim
from ascend_sim.course.errors import CommandError
from ascend_sim.course.file_names import on_disk, printable
from ascend_sim.course.grading.limits import FOLDERS_UP, MB, MESSAGE_CHARACTERS, Limits
from ascend_sim.course.grading.outcomes import SETUP_ERRORS, Accident, Outcome
from ascend_sim.i18n import joined, language, tr
from ascend_sim.i18n.languages import VARIABLE

_IN_KERNEL = "__import__('importlib').import_module('ascend_sim.course.grading.in_kernel')"
_POLL_SECONDS = 0.05
_CENSUS_SECONDS = 0.5  # finding children reads every process of the machine, so it is done less
_START_SECONDS = 120
_START_ATTEMPTS = 3  # another process can take a port between its choice and its use


class Stopped(Exception):
    """The kernel is of no more use. `limit` is the one that it met, in seconds or MB."""

    def __init__(self, cause: Accident, limit: float = 0) -> None:
        super().__init__(cause.name)
        self.cause, self.limit = cause, limit


class CannotStart(CommandError):
    """`problem` is the message without its cure."""

    def __init__(self, problem: str, cure: str) -> None:
        super().__init__(joined(problem, cure))
        self.problem = problem


class CellError(NamedTuple):
    raised: str  # the name of the exception's class
    text: str


class Cancelled(Exception):
    """The whole run is being given up."""


def _as_a_sentence(error: object) -> str:
    return tr("{error}.", error=error)


class NotebookKernel:
    """Use it in a `with`, which ends its processes and removes its folder. `begin` starts it."""

    def __init__(self, limits: Limits, cancel: Event) -> None:
        self._limits, self._cancel = limits, cancel
        self._manager: Any = None
        self._family: list[Any] = []  # the kernel's process, then its descendants
        self._next_census = 0.0

    def __enter__(self) -> Self:
        self._scratch = TemporaryDirectory(prefix="ascend-sim-", ignore_cleanup_errors=True)
        self._home = Path(self._scratch.name)
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._scratch.cleanup()

    @property
    def is_running(self) -> bool:
        return self._manager is not None

    def begin(self, attachments: Sequence[tuple[str, bytes]] = ()) -> None:
        """Start the kernel, or empty the one that runs, in a new folder with these files."""
        folder = self._home.joinpath(secrets.token_hex(4), *["work"] * FOLDERS_UP)
        folder.mkdir(parents=True)
        for name, content in attachments:
            with suppress(OSError):  # a name that this system forbids
                path = Path(os.path.normpath(folder / on_disk(name)))
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        if not self.is_running:
            self._start()
        call = f"{_IN_KERNEL}.begin_in({str(folder)!a}, {str(self._home)!a})"
        if self._execute(call)["status"] != "ok":
            raise Stopped(Accident.DEATH)

    def set_up(self, source: str) -> None:
        """Run the course's own code, with time to spare: a first import can be very slow."""
        self._execute(source, seconds=_START_SECONDS)

    def run(self, source: str, number: int) -> CellError | None:
        """Run a learner's cell, and return its exception if it has one."""
        self._execute(f"{_IN_KERNEL}.number_next_cell({number})")
        reply = self._execute(source, store_history=True)
        if reply["status"] == "ok":
            return None
        raised = reply.get("ename", "Error")
        most = MESSAGE_CHARACTERS if raised in ("CompileError", *SETUP_ERRORS) else 300
        return CellError(raised, printable(str(reply.get("evalue"))[:most]))

    def judge(self, exercise_id: str, name: str, seed: int) -> Outcome:
        """Run the course's check. If it leaves no outcome, the kernel is as good as dead."""
        file = self._home / f"{secrets.token_hex(8)}.json"
        self._execute(f"{_IN_KERNEL}.judge{(exercise_id, name, seed, str(file))!a}")
        try:
            outcome = Outcome.from_json(json.loads(file.read_bytes()))
        except (OSError, ValueError, KeyError, TypeError):
            raise Stopped(Accident.DEATH) from None
        return replace(outcome, message=printable(outcome.message), answer=name)

    def _start(self) -> None:
        for _ in range(_START_ATTEMPTS):
            cure = tr("Run `ascend-sim doctor`.")
            try:
                self._manager, self._client = start_new_kernel(
                    startup_timeout=_START_SECONDS,
                    kernel_name=CURRENT_ENV_KERNEL_NAME,
                    extra_arguments=["--HistoryManager.enabled=False"],
                    cwd=str(self._home),
                    env=self._environment(),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
                # With nobody listening, outputs are dropped in the kernel and cannot pile up here.
                self._client.iopub_channel.stop()
                self._family = [psutil.Process(self._manager.provisioner.pid)]
                reply = self._execute(f"{_IN_KERNEL}.prepare()", seconds=_START_SECONDS)
                if reply["status"] == "ok":
                    return
                reason = _as_a_sentence(f"{reply.get('ename')}: {reply.get('evalue')}")
            except (RuntimeError, OSError, psutil.Error) as error:
                reason = _as_a_sentence(error)
            except Stopped as stopped:
                reason = tr("It died, or did not answer.")
                if stopped.cause is Accident.MEMORY:
                    reason = tr("It used over {limit:,} MB.", limit=stopped.limit)
                    cure = tr("Raise --memory.")
            self.stop()
        raise CannotStart(joined(tr("a Python kernel could not start."), reason), cure)

    def _environment(self) -> dict[str, str]:
        # The kernel must import this very package, from a folder that is not the current one.
        paths = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        here = Path(ascend_sim.__file__).parents[1]
        ours = [] if here.name.endswith("-packages") else [str(here)]
        return {
            **os.environ,
            "PYTHONPATH": os.pathsep.join([*ours, *map(os.path.abspath, paths)]),
            "IPYTHONDIR": str(self._home / "ipython"),  # none of the instructor's start-up files
            "PYTHONDONTWRITEBYTECODE": "",  # or each kernel would compile the simulator afresh
            VARIABLE: language(),
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "OMP_NUM_THREADS": "1",
        }

    def _execute(self, code: str, store_history: bool = False, seconds: float = 0) -> Any:
        seconds = seconds or self._limits.seconds
        deadline = time.monotonic() + seconds
        request = self._client.execute(
            code, store_history=store_history, allow_stdin=False, stop_on_error=False
        )
        while not self._cancel.is_set():
            try:
                message = self._client.get_shell_msg(timeout=_POLL_SECONDS)
            except Empty:
                message = None
            if self._memory() > self._limits.memory_mb * MB:
                raise Stopped(Accident.MEMORY, self._limits.memory_mb)
            if message and message["parent_header"].get("msg_id") == request:
                return message["content"]
            if not self._manager.is_alive():
                raise Stopped(Accident.DEATH)
            if time.monotonic() > deadline:
                raise Stopped(Accident.TIME, seconds)
        raise Cancelled

    def _find_children(self) -> None:
        """On Windows, even the kernel itself is a child, of a virtual environment's launcher."""
        self._next_census = time.monotonic() + _CENSUS_SECONDS
        with suppress(psutil.Error, IndexError):
            self._family[1:] = self._family[0].children(recursive=True)

    def _memory(self) -> int:
        if time.monotonic() > self._next_census:
            self._find_children()
        used = 0
        for process in self._family:
            with suppress(psutil.Error):
                used += process.memory_info().rss
        return used

    def stop(self) -> None:
        if self._manager is None:
            return
        manager, self._manager = self._manager, None
        self._find_children()
        for process in self._family[1:]:
            with suppress(psutil.Error):
                process.kill()
        self._client.stop_channels()
        manager.shutdown_kernel(now=True)
