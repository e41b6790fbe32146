import functools
import importlib.util
import sys

import pytest
from lab_browser import NO_BROWSER, find_browser

pytest.register_assert_rewrite("rig")

from rig import ROOT, require, run  # noqa: E402


@pytest.fixture(scope="session")
def expect():
    require(find_browser(), f"there is {NO_BROWSER}")
    require(importlib.util.find_spec("playwright"), 'there is no playwright; pip install ".[dev]"')
    from playwright.sync_api import expect

    return expect


@pytest.fixture(scope="session")
def wheels(tmp_path_factory):
    """Makes a folder of wheels, once for each set of arguments."""

    @functools.cache
    def make(system, python, *flags):
        out = tmp_path_factory.mktemp(system) / "离线 wheels"
        tool = ROOT / "tools" / "wheel_folder.py"
        print(run(sys.executable, tool, out, "--system", system, "--python", python, *flags))
        return out

    return make
