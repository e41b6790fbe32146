"""`IntervalSet` against Python's own set."""

from hypothesis import given, settings
from hypothesis import strategies as st

from ascend_sim.machine.intervals import IntervalSet

SIZE = 40
PLACES = st.integers(0, SIZE - 1)
CHANGES = st.tuples(st.sampled_from(["add", "remove"]), st.tuples(PLACES, PLACES).map(sorted))
QUERIES = st.lists(PLACES, min_size=2, max_size=2, unique=True).map(sorted)


@settings(max_examples=300)
@given(st.lists(CHANGES), st.lists(QUERIES, min_size=1))
def test_an_interval_set_behaves_as_a_set(changes, queries):
    intervals, model = IntervalSet(), set()
    for change, (start, stop) in changes:
        getattr(intervals, change)(start, stop)
        (model.update if change == "add" else model.difference_update)(range(start, stop))
        edges = [i for i in range(SIZE + 1) if (i in model) != (i - 1 in model)]
        assert [edge for piece in intervals.ranges() for edge in piece] == edges
        for low, high in queries:
            inside = [i for piece in intervals.within(low, high) for i in range(*piece)]
            assert inside == sorted(model & set(range(low, high)))
            assert intervals.touches(low, high) == bool(inside)
