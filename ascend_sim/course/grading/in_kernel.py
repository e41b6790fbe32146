"""The part of the grader that runs in a learner's kernel."""

from __future__ import annotations

import io
import json
import sys
from pathlib import Path
from typing import Any

from ascend_sim import course
from ascend_sim.course import checking
from ascend_sim.course.checking import Result, check
from ascend_sim.course.exercises import catalogue
from ascend_sim.course.grading import limits


class TooMuchOutput(BaseException):
    """Not an `Exception`, so that a loop which catches those still ends."""


class _Sink(io.TextIOBase):
    """Discards what is printed, and stops a cell that prints without end."""

    written = 0

    def write(self, text: str) -> int:
        self.written += len(text)
        if self.written > limits.PRINTED_CHARACTERS:
            self.written = 0
            raise TooMuchOutput(f"it printed over {limits.PRINTED_CHARACTERS:,} characters")
        return len(text)

    def close(self) -> None:
        """The kernel flushes it after each cell, and would fail on a closed one."""


_sink = _Sink()


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython()


def _nothing(*_: object, **__: object) -> None:
    pass


def _unchecked(exercise_id: str, *_: object, **__: object) -> Result:
    return Result(exercise_id, None, "")


def prepare() -> None:
    """Switch off what a notebook does for a person, and a grader must not repeat."""
    shell = _shell()
    sys.stdout = sys.stderr = _sink
    shell.events.register("pre_run_cell", lambda *_: setattr(_sink, "written", 0))
    # The learner's own calls of `check` would double the time, and prove nothing.
    for module in (course, checking):
        vars(module)["check"] = _unchecked
    vars(course)["progress"] = _nothing  # it would grade the notebook that calls it
    sys.breakpointhook = shell.ask_exit = _nothing
    shell.system = _nothing  # a forgotten `!pip install` would change the instructor's Python
    for name in ("pip", "conda", "mamba", "micromamba", "uv"):
        shell.register_magic_function(lambda line: None, "line", name)
    shell.showtraceback = shell.showsyntaxerror = _nothing  # slow to format, and never read
    catalogue()  # imported now, before a learner's files can shadow a module


def number_next_cell(number: int) -> None:
    """So that "cell 3, line 2" in a message means the learner's third code cell."""
    _shell().execution_count = number


def judge(exercise_id: str, name: str, seed: int, verdict_file: str) -> None:
    """Run the real check, and write the verdict where no print of the learner's can fake it."""
    verdict = _verdict(exercise_id, name, seed)
    verdict["message"] = verdict["message"][: limits.MESSAGE_CHARACTERS]
    Path(verdict_file).write_text(json.dumps(verdict), encoding="utf-8")


def _verdict(exercise_id: str, name: str, seed: int) -> dict[str, str]:
    namespace = _shell().user_ns
    if name not in namespace:
        return {"status": "missing", "message": f"`{name}` is not defined."}
    try:
        result = check(exercise_id, namespace[name], seed=seed)
    except course.CheckFailed as failure:
        started = not str(failure).endswith("not started yet")
        return {"status": "failed" if started else "not started", "message": str(failure)}
    except TooMuchOutput as error:
        return {"status": "stopped", "message": f"The check was stopped: {error}."}
    except BaseException as error:  # such as sys.exit() in the answer
        return {"status": "failed", "message": f"The check raised {type(error).__name__}: {error}"}
    return {"status": "passed", "message": result.message, "medal": result.medal or ""}
