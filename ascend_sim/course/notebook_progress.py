"""`progress`, as a notebook calls it."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ascend_sim.course.commands.progress import Standing


def progress(folder: str | os.PathLike[str] | None = None) -> Standing:
    """What has passed in the saved notebooks of this work folder, lesson by lesson."""
    from ascend_sim.course.commands.progress import standing  # the grader is slow to import

    def show(done: int, total: int) -> None:
        line = f"Checking the notebooks that have changed: {done} of {total}" * (done < total)
        if total:
            print(f"\r{line:<60}", end="", flush=True)

    return standing(folder, show)
