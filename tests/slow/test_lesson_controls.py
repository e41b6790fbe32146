"""In Chromium, each control of each lesson redraws its picture, after a reload and a reopening."""

import sys
from pathlib import Path

import psutil
import pytest
from lab_browser import opened, reload_page, reopen_tab, run_all, running_lab
from measure_memory import peak_mb

from tests.support.lessons import PATHS
from tests.support.live_controls import assert_each_control_redraws, live_panels

KERNEL_MB = 400  # what docs/hub.md allows for one


@pytest.fixture
def server(expect, tmp_path):
    with running_lab([str(tmp_path / "work")], tmp_path) as server:
        yield server


@pytest.mark.parametrize("lesson", PATHS, ids=lambda path: path.stem)
def test_moving_a_control_changes_the_picture(lesson, server, expect):
    with opened(server, f"notebooks/{lesson.name}") as page:
        assert run_all(page) == []
        count = page.locator(".asc-saved").count()
        assert count
        for come_back in (reload_page, reopen_tab):
            come_back(page)
            for panel in live_panels(page, expect, count):
                assert_each_control_redraws(panel, expect)
        if sys.platform == "linux":
            family = psutil.Process(server.process.pid).children()
            (kernel,) = (child for child in family if "ipykernel_launcher" in child.cmdline())
            peak = peak_mb(Path(f"/proc/{kernel.pid}/status").read_text(encoding="utf-8"))
            print(f"{lesson.stem}: {count} pictures redrawn; kernel's peak {peak} MB")
            assert peak < KERNEL_MB
