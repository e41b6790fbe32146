"""Further seeds, sizes and settings of a test, which `make test` leaves to `make test-full`."""

import pytest

thorough = pytest.mark.thorough


def quick_and_thorough(quick, others):
    """The values for `parametrize`."""
    return [*quick, *(pytest.param(value, marks=thorough) for value in others)]
