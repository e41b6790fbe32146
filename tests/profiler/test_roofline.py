"""The roofline model against arithmetic by hand."""

import pytest

from ascend_sim.profiler.roofline import Carrier, roofline_point
from tests.support.pictures import launch_tiled, run_of


def test_a_point_follows_from_the_kernels_operations_and_bytes():
    run = launch_tiled(tiles=6, tile=2048)
    point = roofline_point(run.profile)
    # Each key is three operations, 8 B in and 8 B out. The two copy pipes work side by side.
    assert point.intensity == 3 / 16
    assert point.rate == pytest.approx(3 * 6 * 2048 / (run.duration_us * 1000))
    assert point.carrier is Carrier.COPY_PIPES
    assert point.bandwidth == pytest.approx(2 * run.chip.load_gb_s)
    assert point.rate < point.roof <= point.vector_roof


def test_many_cores_meet_the_limit_of_hbm():
    point = roofline_point(launch_tiled(tiles=2, blocks=64).profile)
    assert point.carrier is Carrier.HBM_AND_L2


def test_a_scalar_kernel_has_no_point():
    assert roofline_point(run_of("scalar").profile) is None
