"""The tools that make the Chinese edition, and the faults that they must find."""

import nbformat
import pytest
from babel.messages import Message
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from notebook_files import BEGIN, END, STUBS, read
from refresh_notebooks import main
from translating import docs, messages, notebooks
from translating.chinese import faults_of_style
from translating.pieces import digests, marker
from translating.unmarked import unmarked_in

TEXT = "# A loop\n\nSee [the lesson](../notebooks/01_x.ipynb)."
CODE = f"""\
from ascend_sim.i18n import language
def f(n):
    {BEGIN}
    return f"{{n}} keys in {{language()}}"  # say it
    {END}
print(f(3), "#", "race")"""
CHINESE_TEXT = "# 循环\n\n见[课文](../notebooks/01_x.ipynb)。"
PAIRS = """\
- f"{n} keys in {language()}"
+ f"{language()}：{n} 个键"
- # say it
+ # 说出来"""


@pytest.fixture(autouse=True)
def with_a_font(monkeypatch):
    monkeypatch.setattr("refresh_notebooks.chinese_font", lambda: "nothing is drawn here")


def solution(folder, text=TEXT, code=CODE, pairs=PAIRS):
    """With a translation that was made from TEXT and CODE."""
    path = folder / "solutions" / "01_x.ipynb"
    translation = notebooks.translation_of(path)
    for each in (path, translation):
        each.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_markdown_cell(text), new_code_cell(code)]), path)
    first, second = map(marker, digests([TEXT, CODE]))
    translation.write_text(f"{first}\n{CHINESE_TEXT}\n\n{second}\n{pairs}\n", encoding="utf-8")
    return path


def faults(path):
    return "\n".join(notebooks.faults_of(path, read(path)))


def test_the_chinese_solution_is_generated_and_run_and_its_exercise_is_cut_from_it(tmp_path):
    chinese = notebooks.chinese_path(solution(tmp_path))
    assert main([str(chinese)]) == 0
    text, code = read(chinese).cells
    assert text.source == "# 循环\n\n见[课文](../../notebooks/zh/01_x.ipynb)。"
    assert code.outputs[0].text == "zh：3 个键 # race\n"
    exercise = read(tmp_path / "exercises" / "zh" / chinese.name).cells[1].source
    assert STUBS["zh"] in exercise and "个键" not in exercise


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"text": f"{TEXT} More."}, "cell 1 ("),
        ({"code": CODE.replace("f(3)", "f(4)")}, "cell 2 ("),
        ({"pairs": PAIRS.rpartition("\n- ")[0]}, "# say it has no translation"),
        ({"pairs": PAIRS.replace("{n} 个", "{n + 1} 个")}, "changes its code"),
        ({"pairs": PAIRS.replace("# 说出来", "; n = 0")}, "changes its code"),
    ],
)
def test_a_stale_or_faulty_cell_is_named_and_not_generated(tmp_path, change, fault, capsys):
    assert faults(solution(tmp_path)) == ""
    path = solution(tmp_path, **change)
    assert fault in faults(path)
    assert main([str(notebooks.chinese_path(path))]) == 1
    assert fault in capsys.readouterr().err and not notebooks.chinese_path(path).exists()


def test_a_changed_section_of_a_page_is_named(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# One\n\n```sh\n# no heading\nls\n```\n\n## Two\n\nText.\n", encoding="utf-8")
    one, two = map(marker, docs.keyed_sections(page))
    docs.translation_of(page).parent.mkdir()
    chinese = f"{one}\n# 一\n\n```sh\n# 不是标题\nls\n```\n\n{two}\n## 二\n\n正文。\n"
    docs.translation_of(page).write_text(chinese, encoding="utf-8")
    assert docs.faults_of(page) == [] and docs.chinese_anchor(page, "two") == "二"
    page.write_text(page.read_text(encoding="utf-8") + "More.\n", encoding="utf-8")
    assert "'## Two'" in docs.faults_of(page)[0]


@pytest.mark.parametrize(
    ("english", "chinese", "fault"),
    [
        ("The kernel runs.", "内核开始运行。", "核函数"),
        ("", "交给向量单元。", "矢量"),
        ("", "先搬入,再计算。", "full-width punctuation"),
        ("", "双缓冲(两个缓冲区)", "full-width brackets"),
        ("", "放进UB。", "put a space"),
        ("", "先搬入 再计算。", "remove the space"),
        ("", "**预测。**下面", "bold"),
        ("it is still in plain words", "it is still in plain words", "not in Chinese"),
    ],
)
def test_bad_chinese_is_found(english, chinese, fault):
    assert fault in "".join(faults_of_style(english, chinese))


def test_code_and_good_chinese_pass():
    chinese = "**预测**：核函数调用 `f(甲,b)` 时，1,024 个键（key）放得进 UB 吗？"
    assert faults_of_style("Does the kernel call `tile(a)`?", chinese) == []


@pytest.mark.parametrize(
    ("chinese", "flags", "fault"),
    [
        ("", (), "no translation"),
        ("{n:,} 次 set_flag", ("fuzzy",), "has changed"),
        ("{count:,} 次 set_flag", (), "fields differ"),
        ("{n} 次 set_flag", (), "fields differ"),
        ("{n:, 次 set_flag", (), "brace"),
        ("{n:,} 次调用", (), "set_flag"),
    ],
)
def test_a_faulty_entry_is_found(chinese, flags, fault):
    english = "{n:,} calls of set_flag"
    assert messages.faults_of_entry(Message(english, "{n:,} 次 set_flag"), True) == []
    assert fault in messages.faults_of_entry(Message(english, chinese, flags=flags), True)[0]


def test_prose_that_is_not_marked_is_found(tmp_path):
    source, page = tmp_path / "a.py", tmp_path / "a.html"
    lines = [
        '"""A docstring is not shown."""',
        'print(tr("it is marked {how}", how="but not this"))',
        'print(f"{n} keys")',
        'run("make test")  # not prose',
    ]
    source.write_text("\n".join(lines), encoding="utf-8")
    page.write_text('<p title="Tip">{% trans %}Yes{% endtrans %}\nNo {{ x }}</p>', encoding="utf-8")
    assert list(unmarked_in(source)) == [(2, "but not this"), (3, "{} keys")]
    assert list(unmarked_in(page)) == [(1, "Tip"), (2, "No")]
