"""The CPU seconds of each check, with the solution and with the exercise as it is given.

    python -m benchmarks.checks [--only core] [--rounds 3]

Each figure is the median of the rounds. The command fails if one is over 2 s, or over 10 s for a
project or an exercise in C++.
"""

import argparse
import gc
import io
import os
import sys
from collections import defaultdict
from contextlib import nullcontext, redirect_stdout, suppress
from statistics import median

from ascend_sim.course import CheckFailed, check
from ascend_sim.course.checks.exercise import Answer, Level
from ascend_sim.course.grading.syllabus import Lesson, select
from tests.support.solutions import exercise, solution

LIMIT_SECONDS, LONG_LIMIT_SECONDS = 2, 10


def cpu_seconds(exercise_id: str, answer: Answer, *, may_fail: bool) -> float:
    gc.collect()  # or it would pay for freeing the traces of earlier checks
    began = sum(os.times()[:4])  # with the compiler and the compiled kernels
    with suppress(CheckFailed) if may_fail else nullcontext():
        check(exercise_id, answer)
    return sum(os.times()[:4]) - began


def measure(lesson: Lesson, rounds: int) -> dict[str, tuple[float, float]]:
    """By exercise: the seconds with the solution, and as it is given."""
    right, untouched = defaultdict(list), defaultdict(list)
    with redirect_stdout(io.StringIO()):
        solved, given = solution(lesson.stem), exercise(lesson.stem)
        for task in lesson.tasks * rounds:
            right[task.id].append(cpu_seconds(task.id, solved[task.answer], may_fail=False))
            untouched[task.id].append(cpu_seconds(task.id, given[task.answer], may_fail=True))
    return {name: (median(right[name]), median(untouched[name])) for name in right}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", action="append", default=[], help="as for `ascend-sim grade`")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 10))
    args = parser.parse_args()
    core, too_slow = [], []
    print(f"{'Exercise':<44}{'solved':>8}{'given':>8}")
    for lesson in select(args.only):
        seconds = measure(lesson, args.rounds)
        for task in lesson.tasks:
            solved, given = seconds[task.id]
            print(f"{task.label:<44}{solved:8.2f}{given:8.2f}", flush=True)
            if task.core:
                core.append(solved)
            is_long = lesson.uses_cpp or task.level is Level.PROJECT
            if max(solved, given) > (LONG_LIMIT_SECONDS if is_long else LIMIT_SECONDS):
                too_slow.append(task.id)
    print(f"The checks of {len(core)} core solutions take {sum(core):.1f} CPU seconds together.")
    if too_slow:
        sys.exit(f"Over the limit: {', '.join(too_slow)}")


if __name__ == "__main__":
    main()
