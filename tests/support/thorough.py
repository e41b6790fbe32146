"""Further seeds, sizes and settings of a test, which `make test` leaves to `make test-full`."""

import pytest

thorough = pytest.mark.thorough


def quick_and_thorough(quick, others):
    """The values for `parametrize`."""
    return [*quick, *(pytest.param(value, marks=thorough) for value in others)]


def one_quick_in(step, values):
    """The values for `parametrize`, of which `make test` takes the first and every `step`th."""
    return [v if n % step == 0 else pytest.param(v, marks=thorough) for n, v in enumerate(values)]
