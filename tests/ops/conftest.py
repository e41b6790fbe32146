import pytest

from tests.support.clean_runs import no_warnings


@pytest.fixture(autouse=True)
def no_operator_has_a_warning():
    with no_warnings():
        yield
