"""Widgets in JupyterLab, through a reload, a reopened tab and the loss of their kernel."""

import nbformat
import pytest
from lab_browser import move, opened, reload_page, reopen_tab, run_all, running_lab

from tests.support.live_controls import PATIENT, assert_each_control_redraws, live_panels
from tests.support.thorough import thorough

SET_UP = """\
import numpy as np
import ascend_sim as asc
from ascend_sim import viz
from ascend_sim.ops.hashing import hash_kernel

def launch(tile):
    return hash_kernel[1](np.arange(1024), asc.empty(1024, asc.int32), 1024, tile, 1024, 0)"""
WIDGETS = [
    "viz.explore(lambda us, name: viz.times({name: us}), us=[1, 2, 3], name=['a', 'b'])",
    "viz.pipeline_explorer(launch, tile=[128, 256, 512])",
    "viz.unique_explorer(lambda ids: {'inverse': ids}, '3 1 3')",
]


@pytest.fixture(scope="module")
def lab(expect, tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    with running_lab([str(home / "work")], home) as server:
        yield server, home


@pytest.fixture
def page(lab, request):
    """A notebook of the test's own, after Run All."""
    (server, home), name = lab, f"{request.node.name}.ipynb"
    cells = [nbformat.v4.new_code_cell(source) for source in (SET_UP, *WIDGETS)]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), home / "work" / name)
    for tabs_of_the_last_test in (home / "workspaces").glob("*"):
        tabs_of_the_last_test.unlink()
    with opened(server, name) as page:
        assert run_all(page) == []
        yield page


def test_each_control_redraws_after_the_page_is_reloaded(page, expect):
    reload_page(page)
    for panel in live_panels(page, expect, len(WIDGETS)):
        assert_each_control_redraws(panel, expect)


@thorough
def test_each_control_redraws_after_the_tab_is_reopened(page, expect):
    reopen_tab(page)
    for panel in live_panels(page, expect, len(WIDGETS)):
        assert_each_control_redraws(panel, expect)


@thorough
def test_without_its_kernel_a_picture_never_passes_for_a_live_one(page, expect):
    def shown(text):
        return page.get_by_text(text).locator("visible=true")

    def expect_saved_pictures_alone():
        expect(shown("To bring back the controls, choose Run")).to_have_count(3, **PATIENT)
        expect(shown("us = 2; name = a.")).to_have_count(1)
        expect(page.locator(".jp-OutputArea img:visible")).to_have_count(3)
        expect(page.locator(".jp-OutputArea .jupyter-widgets:visible")).to_have_count(0)

    session = "jupyterapp.shell.currentWidget.sessionContext"
    assert_each_control_redraws(live_panels(page, expect, 3)[0], expect)
    expect(shown("To bring back the controls")).to_have_count(0)
    page.evaluate(f"async () => {{ await {session}.restartKernel() }}")
    expect_saved_pictures_alone()

    reopen_tab(page)
    expect(page.get_by_text("model not found")).to_have_count(3, **PATIENT)  # but hidden
    expect_saved_pictures_alone()

    assert run_all(page) == []
    panel = live_panels(page, expect, 3)[0]
    assert_each_control_redraws(panel, expect)
    page.evaluate(f"async () => {{ await {session}.shutdown() }}")
    move(panel.locator("select"))
    waiting = panel.get_by_text("Waiting for the Jupyter kernel")
    expect(waiting).to_have_css("visibility", "visible", **PATIENT)
    expect(panel.locator("img")).to_have_css("opacity", "0.1")
