"""In Chromium, each lesson runs, and each group of its controls redraws its picture."""

import re
import sys
from pathlib import Path

import psutil
import pytest
from lab_browser import opened, run_all, running_lab
from measure_memory import peak_mb

from tests.support.rig import ROOT

LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
KERNEL_MB = 400  # what docs/hub.md allows for one
CONTROL = ".noUi-target:not([disabled]) .noUi-handle:visible, .widget-dropdown select:visible"


@pytest.fixture
def server(expect, tmp_path):
    with running_lab([str(tmp_path / "work")], tmp_path) as server:
        yield server


def move(control):
    if control.evaluate("element => element.tagName") == "SELECT":
        after = control.evaluate("menu => (menu.selectedIndex + 1) % menu.length")
        control.select_option(index=after)
    else:
        now, most = (float(control.get_attribute(f"aria-value{end}")) for end in ("now", "max"))
        control.press("ArrowLeft" if now == most else "ArrowRight")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_moving_a_control_changes_the_picture(lesson, server, expect):
    with opened(server, f"notebooks/{lesson.name}") as page:
        assert run_all(page) == []
        groups = page.locator(".jp-OutputArea-child:has(.widget-hbox)")
        expect(groups.first).to_be_attached(timeout=30_000)
        expect(page.get_by_text("Error displaying widget")).to_have_count(0)
        for group in groups.all():
            group.scroll_into_view_if_needed()
            # The picture is the next output, or the one after a message.
            picture = group.locator("xpath=(following-sibling::*[position() <= 2]//img)[1]")
            before = picture.get_attribute("src")
            move(group.locator(CONTROL).first)
            expect(picture).not_to_have_attribute("src", before, timeout=60_000)
            # An error would have taken the picture's place.
            expect(picture).to_have_attribute("src", re.compile("^data:image/png;base64,."))
        if sys.platform == "linux":
            family = psutil.Process(server.process.pid).children()
            (kernel,) = (child for child in family if "ipykernel_launcher" in child.cmdline())
            peak = peak_mb(Path(f"/proc/{kernel.pid}/status").read_text(encoding="utf-8"))
            print(f"{lesson.stem}: {groups.count()} pictures redrawn; kernel's peak {peak} MB")
            assert peak < KERNEL_MB
