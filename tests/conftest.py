import gc
import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from lab_browser import NO_BROWSER, find_browser

pytest.register_assert_rewrite("tests.support")

# Started in the background, the tests and their children would ignore Ctrl-C, which some send.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Never the user's own. It outlasts a run, because ziglang takes minutes over C++'s library.
os.environ["ASCEND_SIM_CACHE"] = str(Path(__file__).resolve().parents[1] / ".pytest_cache/d/cpp")

# Whatever the developer's own, and before the package reads it.
os.environ.pop("ASCEND_SIM_LANG", None)
os.environ["LANGUAGE"] = "en"

# The same examples in every run, and the same result on a busy machine.
settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    phases=[Phase.explicit, Phase.generate, Phase.shrink],
    report_multiple_bugs=False,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


def pytest_collection_finish():
    gc.freeze()  # or each full garbage collection would search the thousands of collected tests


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
