"""Grade the course's solutions on many seeds: all must pass, with gold where they are timed.

    python benchmarks/solution_seeds.py [--seeds 20] [--only 03,04]

The instructor chooses the seed, so no right answer may depend on it for its medal.
"""

import argparse
import sys
from threading import Event

from ascend_sim.course.grading.cells import NotebookCell, read_cells
from ascend_sim.course.grading.kernel import NotebookKernel
from ascend_sim.course.grading.limits import Limits
from ascend_sim.course.grading.outcomes import GradeStatus
from ascend_sim.course.grading.plan import plan
from ascend_sim.course.grading.syllabus import Lesson, select
from ascend_sim.course.workfolder import course_root


def shortfalls(lesson: Lesson, seeds: range) -> list[str]:
    """One kernel serves all the seeds, as starting it would take most of the time."""
    cells = read_cells((course_root() / f"solutions/{lesson.stem}.ipynb").read_bytes())
    found = []
    with NotebookKernel(Limits(), Event()) as kernel:
        kernel.begin()
        for step in plan(cells, lesson):
            if isinstance(step, NotebookCell):
                kernel.run(step.source, step.number or 0)
                continue
            for seed in seeds:
                outcome = kernel.judge(step.task.id, step.answer, seed)
                if outcome.kind != ("gold" if step.task.timed else GradeStatus.PASSED):
                    found.append(f"{step.task.check_line(seed)}: {outcome.message}")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=20, help="tries 1 up to this")
    parser.add_argument("--only", action="append", default=[], help="as for `ascend-sim grade`")
    args = parser.parse_args()
    lessons, failures = select(args.only), 0
    for lesson in lessons:
        found = shortfalls(lesson, range(1, args.seeds + 1))
        failures += len(found)
        print(f"{lesson.stem:<28}{'FAILED' if found else 'ok'}", *found, sep="\n", flush=True)
    tasks = [task for lesson in lessons for task in lesson.tasks]
    timed = sum(task.timed for task in tasks)
    print(f"{len(tasks)} solutions ({timed} timed) on {args.seeds} seeds: {failures} fell short.")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
