"""`ascend-sim run`: build a whole Ascend C program, run it, and show each launch's profile."""

import os
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ascend_sim.course.errors import CommandError, os_reason
from ascend_sim.cpp import CompileError
from ascend_sim.cpp.builds import Build, build
from ascend_sim.cpp.module import macro_from, recipe_for
from ascend_sim.cpp.programs import run_program
from ascend_sim.cpp.setup_errors import SetupError
from ascend_sim.cpp.sources import Source
from ascend_sim.diagnostics.findings import Finding, KernelError
from ascend_sim.i18n import N_
from ascend_sim.machine.chips import as_chip
from ascend_sim.runtime.run import Run
from ascend_sim.runtime.settings import simulate

_LAUNCHES_SHOWN_APART = 10
_OUTPUT_CLOSED = 141  # the status that a shell reports for SIGPIPE


def run(
    file: Path,
    chip: str,
    defines: Sequence[str],
    include_dirs: Sequence[Path],
    arguments: Sequence[str],
) -> int:
    made = _built(file, chip, defines, include_dirs)
    try:
        return _run_and_show(made, chip, arguments)
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for Python's last flush
        return _OUTPUT_CLOSED


def _run_and_show(made: Build, chip: str, arguments: Sequence[str]) -> int:
    warnings: list[Finding] = []
    with simulate(chip=chip) as simulation:
        try:
            return run_program(made, arguments, warnings.append)
        except KernelError as error:
            warnings += error.run.warnings if error.run else []
            fault = error
        finally:
            _show(simulation.runs, warnings)
    raise CommandError(f"KernelError {fault}")


def _built(file: Path, chip: str, defines: Sequence[str], include_dirs: Sequence[Path]) -> Build:
    try:
        source = Source.read(file)
    except OSError as error:
        problem = N_("{file} cannot be read: {reason}.", file=file, reason=os_reason(error))
        raise CommandError(str(problem)) from None
    try:
        made = build(
            recipe_for(source, dict(map(macro_from, defines)), include_dirs), as_chip(chip)
        )
    except (CompileError, SetupError, ValueError, FileNotFoundError) as error:
        raise CommandError(str(error)) from None
    if not made.has_main:
        problem = N_(
            "{file} has no main(), so it is not a whole program. Add one, or launch its kernels "
            "from Python with cpp.load."
        )
        raise CommandError(str(problem.given(file=file)))
    return made


def _show(runs: Sequence[Run], warnings: Sequence[Finding]) -> None:
    # A loop that measures time would bury the program's own output under equal profiles.
    numbers = defaultdict[tuple[str, int], list[int]](list)
    for number, each in enumerate(runs, 1):
        apart = number if len(runs) <= _LAUNCHES_SHOWN_APART else 0
        numbers[f"{each!r}\n{each.profile.verdict!r}", apart].append(number)
    for (profile, _), (first, *others) in numbers.items():
        heading = N_("Launch {number} of {count}: {run}")
        if others:
            heading = N_("Launch {number} of {count}, and {more} more like it: {run}")
        print(f"\n{heading.given(number=first, count=len(runs), more=len(others), run=profile)}")
    sys.stdout.flush()
    for warning in warnings:
        print(f"\n{N_('Warning {text}', text=warning.message)}", file=sys.stderr)
