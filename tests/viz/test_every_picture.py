"""Every picture of a run draws runs of every shape."""

import pytest

from ascend_sim import viz
from tests.support.pictures import LAUNCHES, assert_nothing_is_clipped, run_of, subject, words
from tests.support.thorough import quick_and_thorough

pytestmark = pytest.mark.filterwarnings("error")

PICTURES = {
    "ub_layout": viz.ub_layout,
    "ub_layout at a time": lambda s: viz.ub_layout(s, at_us=0.8 * getattr(s, "run", s).duration_us),
    "pipeline": viz.pipeline,
    "line_costs": viz.line_costs,
    "times": lambda s: viz.times({"mine": s, "other": 3.0}),
    "core_load": viz.core_load,
    "roofline": viz.roofline,
    "dashboard": viz.dashboard,
}
QUICK = ["double", "race", "overflow", "64 blocks", "empty"]


@pytest.mark.parametrize("name", quick_and_thorough(QUICK, sorted({*LAUNCHES} - {*QUICK})))
def test_every_picture_draws_every_run_whole_and_names_its_fault(name):
    error = run_of(name).error
    for draw in PICTURES.values():
        picture = draw(subject(name))
        assert_nothing_is_clipped(picture)
        if error:
            assert error.kind in words(picture)
