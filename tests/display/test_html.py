"""A run, a table and a search as HTML: their text's words, with a user's markup kept as text."""

import subprocess
import sys
from xml.etree import ElementTree

import ascend_sim as asc
from ascend_sim.display import palette, run_summary
from ascend_sim.display.table import Table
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
