"""Pictures and controls in Chinese, in the pseudo-locale, and with no Chinese font."""

import ast
import logging
import re
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from matplotlib.text import Text
from notebook_files import read
from translating import labels

import ascend_sim as asc
from ascend_sim import viz
from ascend_sim.course.figures import lesson16
from ascend_sim.i18n import speaking
from ascend_sim.viz.drawing import fallback, fonts
from ascend_sim.viz.drawing.style import Picture
from ascend_sim.viz.drawing.text import text_width, wrap
from ascend_sim.viz.widgets.descriptions import description_of
from tests.support.languages import english_in
from tests.support.pictures import launch_tiled, subject
from tests.support.thorough import one_quick_in
from tests.viz.gallery import GALLERY, IDS, explored, stale

pytestmark = pytest.mark.filterwarnings("error")  # matplotlib warns of a missing glyph
HAN = re.compile("[\u4e00-\u9fff]")
CODE = (fonts.MONO, "monospace")
NAMES = re.compile(  # of the gallery's runs and buffers, and of the API
    r"\b(double|scalar|race|tiled|gather|uneven|inq|outq|scratch|alias|spare|src|dst|offsets"
    r"|enque|deque)\b"
)


def texts_of(picture):
    texts = [*picture.texts]
    for axes in picture.axes:
        texts += [part for part in axes.get_children() if isinstance(part, Text)]
        for axis in (axes.xaxis, axes.yaxis):
            if axes.axison and axis.get_visible():
                named = [t for t in axis.get_ticklabels() if re.search(r"[^\W\d]", t.get_text())]
                texts += [axis.label, *named]
    return [text for text in texts if text.get_text().strip()]


def said(picture):
    return [text.get_text() for text in texts_of(picture)]


def overlaps(picture):
    picture.canvas.draw()
    boxes = [(text.get_text(), text.get_window_extent()) for text in texts_of(picture)]
    outside = [words for words, box in boxes if picture.bbox.count_contains(box.corners()) < 4]
    assert not outside
    inner = [(words, box.padded(-1)) for words, box in boxes]
    return [(a, b) for (a, one), (b, other) in combinations(inner, 2) if one.overlaps(other)]


@pytest.mark.usefixtures("font")
@pytest.mark.parametrize("name", GALLERY)
def test_a_chinese_picture_is_whole(name, caplog):
    with speaking("zh"), caplog.at_level(logging.WARNING, "matplotlib"):
        picture = GALLERY[name]()
        touching = overlaps(picture)
    words = "\n".join(said(picture))
    assert HAN.search(words) and "U+" not in words and not caplog.records
    assert not touching or len(touching) <= len(overlaps(GALLERY[name]())), touching


@pytest.mark.usefixtures("font")
@pytest.mark.parametrize("name", one_quick_in(3, GALLERY))
def test_no_text_bypasses_translation(name):
    with speaking("pseudo"):
        texts = texts_of(GALLERY[name]())
    prose = [text.get_text() for text in texts if text.get_fontfamily()[0] not in CODE]
    unnamed = [NAMES.sub("_", words) for words in prose]
    assert not [words for words in unnamed if english_in(words) or re.fullmatch("[a-z]{3,}", words)]


@pytest.mark.usefixtures("no_font")
@pytest.mark.parametrize("name", one_quick_in(3, GALLERY))
def test_with_no_font_a_picture_is_the_english_one(name):
    with speaking("zh"):
        picture = GALLERY[name]()
    assert said(picture) == said(GALLERY[name]())


@pytest.mark.usefixtures("no_font")
def test_with_no_font_errors_and_controls_stay_chinese(cell):
    with speaking("zh"):
        with pytest.raises(ValueError, match="必须") as caught:
            viz.times({})
        viz.ub_explorer(lambda tile: launch_tiled(tile=tile), tile=[8192])
    assert caught.value.__context__ is None
    assert "分块长度" in cell.controls[0].description and HAN.search(cell.message)
    assert cell.png == viz.ub_layout(subject("overflow"), 0).png()


@pytest.fixture
def table(monkeypatch, tmp_path):
    pairs = {
        '"keys"': '"键数"',
        '"first"': '"初版"',
        'f"{n:,} keys in {way}"': 'f"{way}：{n:,} 个键"',
        'f"{n} keys"': 'f"{n} 个键"',
    }
    table = {k: v for pair in pairs.items() for k, v in labels.templates_of(*pair).items()}
    (tmp_path / "labels.json").write_text(labels.as_json(table), encoding="utf-8")
    monkeypatch.setattr(fallback, "LABELS", tmp_path / "labels.json")
    monkeypatch.setattr(fallback, "_labels", cache(fallback._labels.__wrapped__))


@pytest.mark.usefixtures("no_font", "table")
def test_with_no_font_a_lessons_labels_are_english_and_others_are_codes():
    series = dict.fromkeys(["初版：1,024 个键", "8 个键", "绿", "蓝色"], (1, 2))
    with speaking("zh"):
        curves = viz.curves([1, 2], series, x_label="键数", log_x=True)
        stages = {"初版": subject("double")}
        draw = lesson16.before_and_after(lambda *_: stages, {"初版": None}, {"键数": None}, {})
        waterfall = said(draw("初版", "键数"))
    wanted = {"1,024 keys in first", "8 keys", "U+7EFF", "U+84DD U+8272", "keys, log scale"}
    assert wanted <= set(said(curves))
    assert "first" in waterfall and any(w.startswith("first, on keys: ") for w in waterfall)


@pytest.mark.usefixtures("no_font", "table")
def test_with_no_font_a_lessons_assertion_is_english():
    def scenario():
        stale[1](np.zeros(2, np.int32))
        raise AssertionError("3 个键")

    with speaking("zh"):
        words = "\n".join(said(viz.interleaving(asc.explore(scenario))))
    assert "3 keys" in words and "U+" not in words


@pytest.mark.parametrize(
    "pair",
    [("# the keys", "# 键"), ('"""Keys"""', '"""键"""'), ('"ids"', '"ids"'), ('"No."', '"不。"')],
)
def test_what_is_not_a_label_stays_out_of_the_table(pair):
    assert not labels.templates_of(*pair)


def test_the_table_of_labels_is_current():
    current = labels.as_json(labels.labels())
    assert labels.LABELS.read_text(encoding="utf-8") == current, "run make notebooks"


@pytest.mark.usefixtures("font")
def test_a_learners_chinese_is_drawn_in_english_too():
    pictures = [viz.times({name: 1}, name) for name in ("绿色", "蓝色")]
    assert "绿色" in said(pictures[0]) and pictures[0].png() != pictures[1].png()
    pictures[0].axes[0].set_xlabel("自己加的")
    assert pictures[0].png()


@pytest.mark.usefixtures("font")
def test_chinese_wraps_between_characters_but_not_in_code_or_before_punctuation():
    text = "请先调用`asc.set_flag(a[1]/2)`，再读取缓冲区（见上文）。" * 4
    for inches in np.arange(1.6, 3, 0.1):
        lines = wrap(text, inches, 9, 99)
        assert "".join(lines) == text.replace("`", "")
        assert all(text_width(line, 9) <= inches for line in lines)
        assert not any(line[0] in "，。）" or line[-1] == "（" for line in lines)
        assert sum(line.count("asc.set_flag(a[1]/2)") for line in lines) == 4


@pytest.mark.usefixtures("font")
def test_a_tables_columns_line_up_whatever_the_names():
    with speaking("zh"):
        picture = viz.ub_layout(subject("by hand"))
    picture.canvas.draw()
    sizes = [text for text in picture.texts if text.get_text() in ("大小", "4,096 B")]
    assert len(sizes) == 3 and np.ptp([text.get_window_extent().x1 for text in sizes]) < 1


@pytest.mark.usefixtures("font")
def test_chinese_can_be_bold_in_a_font_of_any_weights():
    def ink(weight):
        picture = Picture(0.4, 1)
        picture.write(0.1, 0.2, "结论", fontweight=weight)
        picture.canvas.draw()
        return (255 - np.asarray(picture.canvas.buffer_rgba())).sum()

    assert ink("bold") > 1.15 * ink("normal")


WIDGETS = {
    "buckets": lambda: viz.bucket_explorer([1, 2], lambda bits: bits),
    "ub": lambda: viz.ub_explorer(subject("double")),
    "pipeline": lambda: viz.pipeline_explorer(subject("double")),
    "interleaving": lambda: viz.interleaving_explorer(explored()),
    "unique": lambda: viz.unique_explorer(lambda ids: {}, " ".join(map(str, IDS))),
}


@pytest.mark.parametrize("name", WIDGETS)
def test_controls_are_translated_and_shown_whole(name, cell):
    with speaking("zh"):
        WIDGETS[name]()
    for control in cell.controls:
        assert HAN.search(control.description) or control.description == "ID"
        assert control.style.description_width == "initial"
    assert not english_in(cell.note)


def test_an_option_keeps_its_value_in_chinese(cell):
    with speaking("zh"):
        viz.bucket_explorer()
        cell.controls[0].value = "weak mix"
    assert cell.controls[0].label == "弱混合"


def test_every_control_of_the_lessons_has_a_chinese_description():
    cells = [cell for path in labels.ROOT.glob("notebooks/*.ipynb") for cell in read(path).cells]
    sources = [c.source for c in cells if c.cell_type == "code" and "explore" in c.source]
    keywords = {
        keyword.arg
        for node in (node for source in sources for node in ast.walk(ast.parse(source)))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func) in ("viz.explore", "viz.ub_explorer", "viz.pipeline_explorer")
        for keyword in node.keywords
    }
    with speaking("zh"):
        assert "tile" in keywords and not [k for k in keywords if not HAN.search(description_of(k))]
