"""Time `ascend-sim grade --only core` on classes of several sizes, and verify every grade.

    python benchmarks/grading.py [--learners 5 10 40] [--jobs 2] [--keep DIR]

First it measures the CPU seconds of one learner whose answers are all right. In the classes,
each learner hands in every notebook, and no two notebooks are alike, so each gets a kernel.
Of the answers, 80% are the solution, 10% are wrong and 10% are untouched. Every fifth learner
also has a cell that never ends, which costs the whole time limit and a restart.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from ascend_sim.course.grading.cells import NotebookCell, read_cells
from ascend_sim.course.grading.syllabus import Lesson, select
from ascend_sim.course.originals import course_root

BUDGET_MINUTES_FOR_40 = 45
BUDGET_CPU_SECONDS_FOR_ONE = 30


def sections(cells: tuple[NotebookCell, ...]) -> dict[str, list[NotebookCell]]:
    """The cells under each exercise's heading. Those above the first go under ""."""
    found, name = defaultdict(list), ""
    for cell in cells:
        name = [name, *cell.headings][-1]
        found[name].append(cell)
    return found


def notebook(lesson: Lesson, learner: str, kinds: dict[str, str]) -> str:
    solved = sections(read_cells((course_root() / f"solutions/{lesson.stem}.ipynb").read_bytes()))
    cells = [("code", f"# {learner}")]
    for name, given in sections(lesson.cells).items():
        kind = kinds.get(name, "untouched")
        for cell in solved[name] if kind == "right" else given:
            source = cell.source
            if cell.number and kind in ("wrong", "endless") and cell.names:
                source = source.replace("raise NotImplementedError", "pass")
                source += "\nwhile True: pass" if kind == "endless" else "\n# an attempt"
            cells.append(("code" if cell.number else "markdown", source))
    return json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in cells]})


def make_class(folder: Path, size: int, all_right: bool) -> dict[tuple[str, str], bool]:
    """Returns whether each learner should pass each exercise."""
    lessons, expected = select(["core"]), {}
    ids = [task.id for lesson in lessons for task in lesson.tasks]
    for number in range(size):
        learner, rng = f"learner-{number + 1:02}", random.Random(number)
        kinds = {name: rng.choices(("right", "wrong", "untouched"), (8, 1, 1))[0] for name in ids}
        if all_right:
            kinds = dict.fromkeys(ids, "right")
        elif number % 5 == 0:
            kinds[rng.choice(ids)] = "endless"
        (folder / learner).mkdir(parents=True)
        for lesson in lessons:
            path = folder / learner / f"{lesson.stem}.ipynb"
            path.write_text(notebook(lesson, learner, kinds), encoding="utf-8")
        expected |= {(learner, name): kind == "right" for name, kind in kinds.items()}
    return expected


def measure(root: Path, size: int, jobs: int, all_right: bool = False) -> tuple[float, float]:
    """The seconds in all, and the CPU seconds for each learner, which Windows does not report."""
    name = "right" if all_right else size
    folder, out = root / f"class-{name}", root / f"results-{name}"
    expected = make_class(folder, size, all_right)
    command = ["grade", str(folder), "--out", str(out), "--only", "core", "--jobs", str(jobs)]
    started, cpu_before = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([sys.executable, "-m", "ascend_sim", *command], check=True, capture_output=True)
    seconds, cpu = time.perf_counter() - started, (sum(os.times()[2:4]) - cpu_before) / size
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as stream:
        found = {(r["learner"], r["exercise"]): r["passed"] == "1" for r in csv.DictReader(stream)}
    if found != expected:
        sys.exit(f"Unexpected grades: {sorted(set(found.items()) ^ set(expected.items()))}")
    print(
        f"{size:>8} {len(expected):>7} {seconds:>8.0f} {cpu:>20.1f}",
        flush=True,
    )
    return seconds, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--learners", type=int, nargs="+", default=[5, 10, 40])
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="a new folder for the classes and their results")
    args = parser.parse_args()
    print(f"{len(select(['core']))} lessons, {args.jobs} jobs, {os.cpu_count()} cores")
    print("learners  grades  seconds  CPU seconds for each", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        root = args.keep or Path(scratch)
        _, cpu = measure(root, 1, args.jobs, all_right=True)
        times = {n: measure(root, n, args.jobs)[0] for n in args.learners}
    largest = max(times)
    minutes = times[largest] / largest * 40 / 60
    how = "measured" if largest == 40 else f"extrapolated from {largest}"
    print(f"40 learners: {minutes:.1f} minutes ({how}). The budget is {BUDGET_MINUTES_FOR_40}.")
    print(f"All answers right: {cpu:.1f} CPU seconds. The budget is {BUDGET_CPU_SECONDS_FOR_ONE}.")
    sys.exit(minutes > BUDGET_MINUTES_FOR_40 or cpu > BUDGET_CPU_SECONDS_FOR_ONE)


if __name__ == "__main__":
    main()
