"""Making the C++ compiler ready before any clock starts, if there is C++ to grade."""

from collections.abc import Iterable

from ascend_sim.course.errors import CommandError
from ascend_sim.course.grading.submissions import Notebook
from ascend_sim.course.grading.syllabus import Lesson
from ascend_sim.i18n import N_, listed

_CANNOT_COMPILE = N_(
    "nothing was graded, because the C++ exercises of lesson {lessons} cannot be compiled on this "
    "machine. To grade the other lessons without them, use --only."
)


def warm_for(notebooks: Iterable[tuple[Notebook, Lesson]]) -> None:
    """For those that are about to be graded. It raises `CommandError` if nothing can be built."""
    numbers = {
        lesson.number
        for notebook, lesson in notebooks
        if lesson.uses_cpp and not notebook.is_untouched(lesson)
    }
    if not numbers:
        return
    from ascend_sim.cpp.setup_errors import SetupError  # only now: Python's lessons need neither
    from ascend_sim.cpp.warming import warm_up

    try:
        warm_up(with_library=True)  # any answer may use std::string
    except SetupError as error:
        problem = _CANNOT_COMPILE.given(lessons=listed(sorted(numbers)))
        raise CommandError(f"{problem}\n{error}") from None
