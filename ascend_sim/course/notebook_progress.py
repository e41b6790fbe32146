"""`progress`, as a notebook calls it."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from ascend_sim.display.progress_bar import notebook_bar
from ascend_sim.i18n import tr

if TYPE_CHECKING:
    from ascend_sim.course.commands.progress import Progress


def progress(folder: str | os.PathLike[str] | None = None) -> Progress:
    """What has passed in the saved notebooks of this work folder, lesson by lesson."""
    from ascend_sim.course.commands.progress import measure  # the grader is slow to import

    return measure(folder, lambda total: notebook_bar(total, tr("changed notebooks checked")))
