"""The part of the grader that runs in a learner's kernel."""

import gc
import importlib.util
import inspect
import io
import json
import os
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from IPython.core.error import StdinNotImplementedError

import ascend_sim
from ascend_sim import course
from ascend_sim.course import checking
from ascend_sim.course.checking import Result, check
from ascend_sim.course.checks.cpp_answers import is_setup_error
from ascend_sim.course.checks.exercise import Cause
from ascend_sim.course.exercises import catalogue
from ascend_sim.course.grading import limits
from ascend_sim.course.grading.outcomes import (
    Accident,
    GradeStatus,
    Outcome,
    TooMuchOutput,
    failed,
    unchecked,
)
from ascend_sim.i18n import joined, language, set_language, tr
from ascend_sim.i18n.languages import language_named


class _Sink(io.TextIOBase):
    """Discards what is printed, and stops a cell that prints without end."""

    written = 0

    def write(self, text: str) -> int:
        self.written += len(text)
        if self.written > limits.PRINTED_CHARACTERS:
            self.written = 0
            raise TooMuchOutput(
                tr("It printed over {limit:,} characters.", limit=limits.PRINTED_CHARACTERS)
            )
        return len(text)

    def close(self) -> None:
        """The kernel flushes it after each cell, and would fail on a closed one."""


_sink = _Sink()
_first_path = list(sys.path)


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython()


def _nothing(*_: object, **__: object) -> None:
    pass


def _no_check(exercise_id: str, *_: object, **__: object) -> Result:
    return Result(exercise_id, None, "")


def prepare() -> None:
    """Switch off what a notebook does for a person, and a grader must not repeat."""
    shell = _shell()
    sys.stdout = sys.stderr = _sink
    shell.events.register("pre_run_cell", lambda *_: setattr(_sink, "written", 0))
    _keep_the_language()
    # The learner's own calls of `check` would double the time, and prove nothing.
    for module in (course, checking):
        vars(module)["check"] = _no_check
    vars(course)["progress"] = _nothing  # it would grade the notebook that calls it
    sys.breakpointhook = shell.ask_exit = _nothing
    shell.system = _nothing  # a forgotten `!pip install` would change the instructor's Python
    for name in ("pip", "conda", "mamba", "micromamba", "uv"):
        shell.register_magic_function(lambda line: None, "line", name)
    shell.showtraceback = shell.showsyntaxerror = _nothing  # slow to format, and never read
    _put_off_the_pictures()
    catalogue()  # imported now, before a learner's files can shadow a module
    gc.freeze()


def _keep_the_language() -> None:
    """The grader's, in which the kernel started. A Chinese notebook asks for its own."""
    graders = language()
    vars(ascend_sim)["set_language"] = lambda language: language_named(language)  # only checks it
    _shell().events.register("pre_run_cell", lambda *_: set_language(graders))


def _put_off_the_pictures() -> None:
    """Most notebooks import `viz` and draw nothing, and matplotlib takes longer than the checks."""
    spec = importlib.util.find_spec("ascend_sim.viz")
    assert spec and spec.loader
    spec.loader = importlib.util.LazyLoader(spec.loader)
    viz = sys.modules[spec.name] = vars(ascend_sim)["viz"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(viz)


def begin_in(folder: str, scratch: str) -> None:
    """Forget an earlier notebook's names, and the modules that it imported from `scratch`."""
    _shell().reset(new_session=False)
    for name, module in list(sys.modules.items()):
        # Not `getattr`, which would load a module that was put off.
        spec = inspect.getattr_static(module, "__spec__", None)
        places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
        if any(place and Path(scratch).name in place for place in places):
            del sys.modules[name]
    os.chdir(folder)
    sys.path[:] = _first_path
    sys.path_importer_cache.clear()


def number_next_cell(number: int) -> None:
    """So that "cell 3, line 2" in a message means the learner's third code cell."""
    _shell().execution_count = number


def judge(exercise_id: str, name: str, seed: int, file: str) -> None:
    """Run the real check, and write its outcome where no print of the learner's can fake it."""
    outcome = _outcome(exercise_id, name, seed)
    fields = asdict(replace(outcome, message=outcome.message[: limits.MESSAGE_CHARACTERS]))
    Path(file).write_text(json.dumps(fields), encoding="utf-8")


def _outcome(exercise_id: str, name: str, seed: int) -> Outcome:
    namespace = _shell().user_ns
    if name not in namespace:
        return Outcome(GradeStatus.MISSING, tr("`{name}` is not defined.", name=name))
    try:
        result = check(exercise_id, namespace[name], seed=seed, picture=False)
    except course.CheckFailed as failure:
        if isinstance(failure.__context__, StdinNotImplementedError):  # a check takes it for a stub
            message = tr("Your code asks for input, and nobody is there to type.")
            return Outcome(GradeStatus.FAILED, message, cause=Accident.INPUT)
        if failure.cause is Cause.NOT_STARTED:
            return Outcome(GradeStatus.NOT_STARTED, str(failure), cause=failure.cause)
        return failed(str(failure), failure.raised, failure.cause)
    except TooMuchOutput as error:
        message = joined(tr("The check was stopped."), error)
        return Outcome(GradeStatus.STOPPED, message, cause=Accident.OUTPUT)
    except BaseException as error:  # such as sys.exit() in the answer
        if is_setup_error(error):
            return unchecked(str(error))
        raised = type(error).__name__
        return failed(tr("The check raised {raised}: {error}", raised=raised, error=error), raised)
    return Outcome(GradeStatus.PASSED, result.message, result.medal or "")
