"""`run.warnings`: shown with the run, and never in the way."""

from xml.etree import ElementTree

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim.diagnostics.findings import WarningKind
from tests.support.snippets import blocks, cpu
from tests.support.solutions import ROOT

HALVES = "for i in range(9): Y.set_value(i, i / 2)  # <i> & more"


def test_a_warning_prints_as_a_finding_does_and_once_for_its_line():
    run = blocks(HALVES)
    (warning,) = run.warnings
    assert (run.findings, run.error) == ([], None)
    headline, line, on_chip, cure = repr(warning).splitlines()
    assert headline.startswith("[lost-fraction] block 0: 0.5 ") and line.endswith(HALVES)
    assert on_chip.startswith("On the chip: ") and cure.startswith("Fix: ")


def test_it_shows_under_the_profile():
    run = blocks(HALVES)
    shown = f"Warning {run.warnings[0]}"
    assert repr(run).endswith(shown) and repr(run.profile).endswith(shown)
    _, box = ElementTree.fromstring(f"<div>{run._repr_html_()}</div>")
    assert box.text == shown
    assert "Warning [lost-fraction] the AI CPU" in repr(cpu("y[0] = 0.5"))


def test_no_colour_of_the_page_suits_only_a_light_theme():
    _, box = page = ElementTree.fromstring(f"<div>{blocks(HALVES)._repr_html_()}</div>")
    assert all("rgba(" in idle.get("style") for idle in page.findall(".//span")[1::2])
    style = dict(rule.strip().split(":") for rule in box.get("style").split(";"))
    assert "color" not in style and style["background-color"].startswith("rgba(")


def test_only_the_first_few_are_shown():
    run = blocks("Y.set_value(0, 0.5) | " * 5)
    assert len(run.warnings) == 5 and repr(run).count("Warning [") == 3
    assert repr(run).endswith("run.warnings has 2 more.")


def test_an_error_shows_the_warnings_before_it():
    with pytest.raises(asc.KernelError) as caught:
        blocks(HALVES + " | X.get_value(99)")
    assert "Warning [lost-fraction]" in "\n".join(caught.value._render_traceback_())


def test_it_changes_neither_the_time_nor_an_explorers_verdict():
    assert blocks(HALVES).cycles == blocks(HALVES.replace("/", "//")).cycles
    store = asc.simt_vf(lambda y: y.__setitem__(asc.simt.thread_idx(), 0.5))
    kernel = asc.jit(lambda y: asc.vf_call(store, 2, y))
    assert asc.explore(lambda: kernel[1](np.zeros(2, np.int32))).passed


def test_there_are_none_without_the_sanitizer():
    with asc.simulate(sanitize=False):
        assert not blocks(HALVES).warnings


@pytest.mark.parametrize("kind", WarningKind)
def test_the_manual_explains_each_kind(kind):
    assert f"| `{kind}` |" in (ROOT / "docs" / "errors.md").read_text(encoding="utf-8")
