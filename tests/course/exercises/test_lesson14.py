"""What lesson 14 says about the best hot set holds for all of its bars."""

from tests.support.lessons import Lesson
from tests.support.thorough import thorough


@thorough
def test_ub_wins_only_with_the_flattest_traffic():
    lesson = Lesson("14")
    lesson.run_until("viz.explore")
    run, sizes = lesson.names["with_hot_set"], lesson.names["SIZES"]
    best = {
        traffic: min(sizes, key=lambda kib: run(kib, *traffic).duration_us)
        for traffic in lesson.names["TRAFFIC"].values()
    }
    assert best == {(0.8, 1): 120, (1.0, 1): 0, (1.2, 1): 0, (1.0, 8): 0}
