"""Finding a Chinese font."""

from dataclasses import replace

import matplotlib
import pytest
from matplotlib.font_manager import fontManager

from ascend_sim import viz
from ascend_sim.viz.drawing import fonts

pytestmark = pytest.mark.filterwarnings("error")
search_again = fonts._found.__wrapped__


@pytest.fixture
def listed(monkeypatch):
    """matplotlib's list, with only the fonts that it brings itself."""
    own = [e for e in fontManager.ttflist if e.fname.startswith(matplotlib.get_data_path())]
    monkeypatch.setattr(fontManager, "ttflist", own)
    return own


@pytest.fixture
def installed(font):
    return next(entry for entry in fontManager.ttflist if entry.name == fonts.chinese_font())


def test_a_font_that_was_installed_after_matplotlib_made_its_list_is_found(installed, listed):
    assert search_again().family == installed.name


def test_a_name_is_not_enough_and_nor_is_a_font_of_boxes(listed, monkeypatch, tmp_path):
    broken = tmp_path / "broken.ttc"
    broken.write_bytes(b"not a font")
    monkeypatch.setattr(fonts, "findSystemFonts", lambda: [str(broken)])
    listed.append(replace(listed[0], name="SimHei", style="normal"))
    listed.append(replace(listed[-1], name="SimSun", fname=str(tmp_path / "removed.ttc")))
    assert search_again() is None


def test_an_ordinary_weight_comes_before_a_better_name(installed, listed):
    listed.append(replace(installed, name="Noto Sans CJK SC", weight=100))
    listed.append(replace(installed, name="SimSun", weight=400))
    assert search_again().family == "SimSun"


def test_chinese_leaves_matplotlibs_settings_alone(font):
    def settings():
        return repr(matplotlib.rcParams.find_all("^font"))

    before = settings()
    assert viz.times({"绿色": 1}, "标题").png() and settings() == before
