"""Any cell of a lesson can be run again, and shows what it showed the first time."""

import pytest

from tests.support.lessons import Lesson, as_seen, numbers


@pytest.mark.parametrize("number", numbers("00", "03"))
def test_a_cell_run_again_after_all_the_others_shows_the_same(number):
    lesson = Lesson(number)
    first = {cell: as_seen(outputs) for cell, outputs in lesson.run_all().items()}
    after_run_all = dict(lesson.names)
    for cell in reversed(first):
        lesson.names.update(after_run_all)
        assert as_seen(lesson.run(cell)) == first[cell], f"cell {cell}"
