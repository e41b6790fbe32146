import os

import pytest
from lab_browser import NO_BROWSER, find_browser

pytest.register_assert_rewrite("tests.support")


def unavailable(reason):
    for flag in ("ASCEND_SIM_REQUIRE_BROWSER", "ASCEND_SIM_REQUIRE_ALL"):
        if os.environ.get(flag):
            pytest.fail(f"{flag} is set, but there is {reason}")
    pytest.skip(reason)


@pytest.fixture(scope="session")
def expect():
    """Playwright's assertions. Every test that needs a browser asks for them."""
    if find_browser() is None:
        unavailable(NO_BROWSER)
    try:
        from playwright.sync_api import expect
    except ImportError:
        unavailable('no playwright; pip install -e ".[dev]"')
    return expect
