"""A run, a table and a search as HTML: their text's words, with a user's markup kept as text."""

import subprocess
import sys
from xml.etree import ElementTree

import ascend_sim as asc
from ascend_sim.display import palette, run_summary
from ascend_sim.display.table import Table
from ascend_sim.i18n import columns, speaking
from ascend_sim.profiler.verdict import Bottleneck
from tests.support.pictures import launch_tiled

MARKUP = "<i>a & 'b'</i>"


def parsed(shown):
    return ElementTree.fromstring(f"<div>{shown}</div>")


def test_a_run_has_a_coloured_bar_for_each_pipe():
    ratios = {"scalar": 0.0, "mte2": 1.0, "vec": 0.5, "mte3": 0.1}
    page = parsed(run_summary.as_html(MARKUP, ratios, ["first", MARKUP]))
    assert "".join(page.itertext()).splitlines() == [
        MARKUP,
        f"S (scalar)      {'■' * 30}   0% busy",
        f"MTE2 (copy in)  {'■' * 30} 100% busy",
        f"V (vector)      {'■' * 30}  50% busy",
        f"MTE3 (copy out) {'■' * 30}  10% busy",
        "first",
        MARKUP,
    ]
    bars = page.findall(".//span")[::2]
    assert [len(bar.text or "") for bar in bars] == [0, 30, 15, 3]
    assert bars[2].get("style") == f"color:{palette.GREEN}"


def test_chinese_bars_line_up_however_wide_a_chinese_character_is():
    ratios = dict.fromkeys(run_summary.PIPE_TITLES, 0.5)
    with speaking("zh"):
        page = "".join(parsed(run_summary.as_html("", ratios, [])).itertext())
        plain = run_summary.as_text("", ratios, [])
    for text, mark in (page, "■"), (plain, "#"):
        titles = [line.partition(mark)[0] for line in text.splitlines()[1:]]
        assert len(titles) == 4 and "搬入" in titles[1]
        assert len({(len(title), columns(title)) for title in titles}) == 1


def test_a_table_aligns_a_learners_chinese_values():
    table = Table([{"名称": "小分块", "n": 1}, {"名称": "big", "n": 20}])
    assert repr(table).splitlines() == ["  名称   n", "小分块   1", "   big  20"]


def test_a_table_shows_a_bottleneck_by_its_name_and_keeps_its_identifier():
    table = Table([{"why": Bottleneck.IDLE_PIPES}])
    with speaking("zh"):
        assert "流水空闲（idle pipes）" in repr(table) and table[0]["why"] == "idle pipes"


def test_a_long_table_shows_its_first_rows():
    page = parsed(Table({MARKUP: MARKUP, "n": 1000 * n} for n in range(20))._repr_html_())
    rows = [[cell.text for cell in row] for row in page.iter("tr")]
    assert rows == [[MARKUP, "n"], *([MARKUP, f"{1000 * n:,}"] for n in range(16))]
    assert page.find("table").tail == "and 4 more rows"


def test_a_search_has_its_headline_above_its_trials():
    found = asc.search(lambda name: launch_tiled(tiles=1), progress=False, name=[MARKUP])
    page = parsed(found._repr_html_())
    assert MARKUP in page.find("p").text == repr(found).splitlines()[0]
    assert page.find("table/tr/td").text == MARKUP


def test_jinja_is_loaded_only_when_html_is_asked_for():
    program = """
import sys, ascend_sim as asc
run = asc.jit(lambda: None)[1]()
repr(run), repr(run.profile)
print("jinja2" in sys.modules, bool(run._repr_html_()), "jinja2" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.split() == ["False", "True", "True"]
