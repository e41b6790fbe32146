"""Messages are literals with named fields, so that they can be extracted and translated."""

import ast
import os
import subprocess
import sys
from pathlib import Path
from string import Formatter

import pytest
from translating.messages import WITH_FIELDS

import ascend_sim
from ascend_sim.i18n import N_, Nn_, as_ranges, columns, fold, language, pad_right, speaking, tr
from tests.support.languages import english_in


def templates():
    for path in Path(ascend_sim.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in WITH_FIELDS:
                for place in WITH_FIELDS[node.func.id]:
                    yield f"{path.name}, line {node.lineno}, {place}", node.args[place]


def test_every_template_is_a_literal_whose_fields_have_names():
    found = dict(templates())
    assert len(found) > 500
    for place, template in found.items():
        assert isinstance(template, ast.Constant), place
        fields = [
            field for _, field, _, _ in Formatter().parse(template.value) if field is not None
        ]
        assert all(field[:1].isalpha() for field in fields), place


def test_a_message_is_worded_from_its_own_fields_and_then_from_the_facts():
    message = N_("{op} fails.", op="add") + Nn_(
        "{count} lane in {op}.", "{count} lanes in {op}.", 2
    )
    assert message.text({"op": "mul"}) == "add fails. 2 lanes in mul."
    assert str(message.given(op="sub", count=1)) == "sub fails. 1 lane in sub."


def test_braces_in_a_field_stay_text():
    assert str(N_("not {given}.", given="{op} {0}")) == "not {op} {0}."


def test_ranges():
    assert as_ranges([7, 0, 2, 1]) == "0-2, 7"
    assert as_ranges(range(0, 40, 2)) == "0, 2, 4, 6, 8, 10, 12, 14, ..."


def test_a_message_is_in_the_language_of_the_time_when_it_is_read():
    message = N_("Fix: {text}", text=N_("block {block}", block=3))
    with speaking("zh_CN.UTF-8"):
        assert (language(), str(message)) == ("zh", "修复方法：逻辑核 3")
    assert str(message) == "Fix: block 3"


def test_chinese_has_a_space_only_beside_latin_and_never_changes_a_value():
    with speaking("zh"):
        assert tr("block {block}", block="甲 乙") == "逻辑核甲 乙"
        assert str(N_("Lessons 00 to 16 need none.") + N_("block {block}", block="x")).endswith(
            "。逻辑核 x"
        )
        assert as_ranges([0, 1, 5]) == "0～1、5"


@pytest.mark.parametrize("name", ["fr", "", None, 1])
def test_an_unknown_language_is_refused_and_changes_nothing(name):
    with pytest.raises(ValueError, match='choose "zh"'):
        ascend_sim.set_language(name)
    assert language() == "en"


@pytest.mark.parametrize(("given", "spoken"), [("zh", "zh"), ("", "en"), ("fr", "en")])
def test_the_variable_chooses_the_language_and_the_locale_does_not(given, spoken):
    locale = dict.fromkeys(("LANGUAGE", "LANG"), "zh_CN.UTF-8")
    done = subprocess.run(
        [sys.executable, "-c", "from ascend_sim.i18n import language; print(language())"],
        env={**os.environ, **locale, "ASCEND_SIM_LANG": given},
        capture_output=True,
    )
    assert done.stdout.strip().decode() == spoken
    assert (b"ASCEND_SIM_LANG: there is no language" in done.stderr) == (given == "fr")


def test_chinese_takes_two_columns_and_no_line_starts_with_its_punctuation():
    assert (columns("核 µs"), pad_right("核", 4)) == (5, "核  ")
    text = "分块太小，时间都花在 %%f[1](x-y) 上。" * 9
    for width in range(20, 40):
        lines = fold(text, width).splitlines()
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert max(map(columns, lines)) <= width and not any(line[0] in "，。" for line in lines)
        assert "\n".join(lines).count("%%f[1](x-y)") == 9


def test_the_pseudo_locale_shows_what_bypassed_translation():
    with speaking("pseudo"):
        assert tr("block {block:,}", block=1000) == "ｂｌｏｃｋ 1,000"
        assert english_in(tr("Fix: {text}", text="call data_copy_pad instead of it"))
        assert not english_in(tr("Fix: {text}", text="asc.data_copy"))
