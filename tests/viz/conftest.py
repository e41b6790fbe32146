import pytest

from ascend_sim.viz.drawing import fonts
from tests.conftest import unavailable


@pytest.fixture
def font():
    if not fonts.chinese_font():
        unavailable("no Chinese font")


@pytest.fixture
def no_font(monkeypatch):
    monkeypatch.setattr(fonts, "_found", lambda: None)
