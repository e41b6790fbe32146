import pytest

from ascend_sim.viz.drawing import fonts
from ascend_sim.viz.widgets import panel
from tests.conftest import unavailable
from tests.support.notebook_cell import CellOutputs


@pytest.fixture
def font():
    if not fonts.chinese_font():
        unavailable("no Chinese font")


@pytest.fixture
def no_font(monkeypatch):
    monkeypatch.setattr(fonts, "_found", lambda: None)


@pytest.fixture
def cell(monkeypatch):
    cell = CellOutputs()
    monkeypatch.setattr(panel, "display", cell.display)
    return cell
