"""The course as a learner meets it: `ascend-sim lab`, in a real browser."""

import pytest
from lab_browser import opened, run_all, running_lab

from tests.support.thorough import thorough


@pytest.fixture(scope="module")
def server(expect, tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    with running_lab([str(home / "我的 课程")], home) as server:
        yield server


@thorough
def test_the_first_page_is_lesson_00_with_no_outputs(server, expect):
    with opened(server) as page:
        expect(page.locator(".jp-Notebook h1").first).to_contain_text("00 ·", timeout=30_000)
        expect(page.locator(".jp-OutputArea-output")).to_have_count(0)


@thorough
def test_moving_a_slider_redraws_its_picture(server, expect):
    with opened(server, "notebooks/01_hash_functions.ipynb") as page:
        assert run_all(page) == []
        cell = page.locator(".jp-CodeCell", has=page.locator(".noUi-handle")).first
        cell.scroll_into_view_if_needed()
        slider = cell.locator(".noUi-handle").first
        picture = cell.locator(".jp-OutputArea-child:has(.noUi-handle) + * img").first
        before = picture.get_attribute("src")
        at_the_end = slider.get_attribute("aria-valuenow") == slider.get_attribute("aria-valuemax")
        there, back = ("ArrowLeft", "ArrowRight") if at_the_end else ("ArrowRight", "ArrowLeft")

        slider.press(there)
        expect(picture).not_to_have_attribute("src", before, timeout=30_000)
        assert picture.get_attribute("src").startswith("data:image/png")

        slider.press(back)
        expect(picture).to_have_attribute("src", before, timeout=30_000)
