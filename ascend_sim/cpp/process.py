"""The process in which a learner's C++ runs. `native/turns.h` describes what passes between."""

import json
import os
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, Self

HOST = 0  # any other task is its block's index plus 1
SILENCE_SECONDS = 10  # running code reports its steps many times a second

# The positions of the learner's calls, a function's name, its arguments, and its result's use.
Call = tuple[str, str, list[Any], int | str]

_TURN = struct.Struct("=II")
_LENGTH = struct.Struct("=I")
_LONGEST_BATCH = 1 << 31
_MOST_OUTPUT = 1 << 20


class Process:
    """It lasts as long as its `with` block, however that ends.

    With `arguments` it runs the source's `main` on this process's own input and output. Without,
    it serves requests, and what it prints by itself is shown at the end.
    """

    def __init__(self, program: Path, arguments: Sequence[str] | None = None) -> None:
        self._program, self._arguments = program, arguments
        self._waits = 0  # odd during a turn that must not stay silent
        self._fell_silent = False
        self._has_started = False

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._output: IO[bytes] | None = None
            if self._arguments is None:
                self._output = stack.enter_context(tempfile.TemporaryFile())
                stack.callback(self._show_output)
            with ExitStack() as ends:
                self._reader, their_writer = _pipe(stack, ends, buffering=-1)
                their_reader, self._writer = _pipe(ends, stack, buffering=0)
                self._child = self._start(their_reader.fileno(), their_writer.fileno())
                stack.callback(self._child.wait)
                stack.callback(self._child.kill)
            ended = threading.Event()
            stack.callback(ended.set)
            threading.Thread(target=self._watch, args=(ended,), daemon=True).start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def turn(self, task: int, answer: bytes, timed: bool) -> list[Call]:
        """Let a task run until it needs another answer. The first turn is the host's own start.

        If the process has ended, the last call is one of "ended" or "silent".
        """
        self._waits += timed
        try:
            if self._has_started:
                unsent = _TURN.pack(task, len(answer)) + answer
                while unsent:
                    unsent = unsent[self._writer.write(unsent) :]
            self._has_started = True
            (length,) = _LENGTH.unpack(self._reader.read(_LENGTH.size))
            if length < _LONGEST_BATCH:
                return json.loads(self._reader.read(length).decode(errors="replace"))  # type: ignore[no-any-return]
        except (OSError, ValueError, struct.error):
            pass  # it has ended, or a wild pointer has damaged its calls
        finally:
            self._waits += timed
        return [("", "silent" if self._fell_silent else "ended", [], 0)]

    def exit_status(self) -> int:
        self._writer.close()
        return self._child.wait()

    def _start(self, *ends: int) -> "subprocess.Popen[bytes]":
        inherit: dict[str, Any] = {"pass_fds": ends}
        if sys.platform == "win32":
            import msvcrt

            ends = tuple(map(msvcrt.get_osfhandle, ends))
            for handle in ends:
                os.set_handle_inheritable(handle, True)
            start = subprocess.STARTUPINFO(lpAttributeList={"handle_list": list(ends)})
            inherit = {"startupinfo": start}
        channel = " ".join(map(str, [*ends, int(self._arguments is not None)]))
        return subprocess.Popen(
            [self._program, *(self._arguments or ())],
            stdin=self._output and subprocess.DEVNULL,
            stdout=self._output,
            stderr=self._output,
            env=os.environ | {"ASCEND_SIM_CHANNEL": channel},
            **inherit,
        )

    def _watch(self, ended: threading.Event) -> None:
        """Code that sleeps, or waits for a lock, spends no steps."""
        seen, seconds = 0, 0
        while not ended.wait(1):
            seconds = seconds + 1 if self._waits == seen and seen % 2 else 0
            seen = self._waits
            if seconds >= SILENCE_SECONDS:
                self._fell_silent = True
                self._child.kill()

    def _show_output(self) -> None:
        assert self._output
        self._output.seek(0)
        if output := self._output.read(_MOST_OUTPUT):
            print(output.decode(errors="replace"), end="")


def _pipe(readers: ExitStack, writers: ExitStack, buffering: int) -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return (
        readers.enter_context(os.fdopen(reading, "rb", buffering)),
        writers.enter_context(os.fdopen(writing, "wb", buffering)),
    )
