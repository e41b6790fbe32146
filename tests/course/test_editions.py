"""A work folder holds one edition, remembers which, and changes it without losing work."""

import json
import re
import shutil
import zipfile

import pytest

from ascend_sim.course import choosing_language
from ascend_sim.course.cli import main
from ascend_sim.course.commands import lab
from ascend_sim.course.originals import edition_of
from ascend_sim.course.workfolder import prepare
from ascend_sim.i18n import columns, language
from tests.support.languages import english_in
from tests.support.solutions import ROOT

LESSON, EXERCISES = "notebooks/00_tour.ipynb", "exercises/00_tour.ipynb"
COMMANDS = ("lab", "progress", "submit", "restore", "run", "doctor", "handout", "grade")


@pytest.fixture(autouse=True)
def served(tmp_path, monkeypatch):
    """The language of each server that `lab` would have started."""
    monkeypatch.chdir(tmp_path)
    languages = []
    monkeypatch.setattr(lab, "serve", lambda *_: languages.append(language()))
    return languages


def editions(folder, *names):
    return [edition_of((folder / name).read_bytes()) for name in names]


def answer(path):
    notebook = json.loads(path.read_bytes())
    notebook["cells"][-1]["source"] = "mine = 1"
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path.read_bytes()


@pytest.mark.parametrize(
    ("variables", "words", "edition"),
    [
        ({}, ["--lang", "zh"], "zh"),
        ({"LANGUAGE": "", "LC_ALL": "zh_CN.GBK"}, [], "zh"),
        ({"LANGUAGE": "zh_CN:en"}, ["--lang=en"], "en"),
        ({"LANGUAGE": "de_DE"}, [], "en"),
        ({"ASCEND_SIM_LANG": "zh"}, [], "zh"),
    ],
)
def test_a_new_folder_follows_the_flag_the_variable_or_the_system_and_then_keeps_its_own(
    variables, words, edition, tmp_path, monkeypatch, served
):
    with monkeypatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        assert main(["lab", *words, "课程", "--port", "1"]) == 0
    monkeypatch.setenv("LANGUAGE", "en" if edition == "zh" else "zh")
    assert main(["lab", "课程"]) == 0
    assert editions(tmp_path / "课程", LESSON, EXERCISES, "docs/errors.md") == [edition] * 3
    assert served == [edition] * 2 and language() == "en"


def test_windows_names_its_locale_in_words(monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("locale.getlocale", lambda: ("Chinese (Simplified)_China", "936"))
    assert choosing_language.of_the_system() == "zh"


@pytest.mark.parametrize(("first", "then"), [("en", "zh"), ("zh", "en")])
def test_a_change_of_language_replaces_only_what_the_learner_has_not_changed(
    first, then, tmp_path, capsys
):
    work = prepare(tmp_path / "work", edition=first).folder
    mine = answer(work / EXERCISES)
    shutil.rmtree(work / ".ascend-sim")  # as a copy without hidden files is
    assert choosing_language.of_a_folder(work) == first

    assert main(["lab", "work", "--lang", then]) == 0
    said = capsys.readouterr().out
    assert ("另一种语言" if then == "zh" else "other language") in said
    assert re.findall(r"restore (\S+)", said) == [EXERCISES]
    assert (work / EXERCISES).read_bytes() == mine
    assert editions(work, LESSON, "exercises/01_hash_functions.ipynb") == [then] * 2

    assert main(["restore", "00", "work"]) == 0
    assert editions(work, EXERCISES) == [then]
    assert (work / "exercises/00_tour.mine-1.ipynb").read_bytes() == mine
    assert prepare(work).outdated == []


@pytest.mark.parametrize("edition", ["en", "zh"])
def test_every_link_of_a_handout_leads_to_a_file_in_it(edition, tmp_path):
    assert main(["handout", "course.zip", "--lang", edition]) == 0
    with zipfile.ZipFile("course.zip") as archive:
        archive.extractall()
    work = tmp_path / "ascend-work"
    assert choosing_language.of_a_folder(work) == edition and not list(work.rglob("zh"))
    links = [
        (path, link)
        for path in work.glob("[!.]*/[!.]*.[im]*")
        for link in re.findall(r"\]\(([\w./-]+\.(?:ipynb|md|png))[#)]", path.read_text("utf-8"))
    ]
    assert len(links) > 200
    assert [(p.name, link) for p, link in links if not (p.parent / link).exists()] == []


def test_a_released_work_folder_changes_to_chinese_with_its_passes(tmp_path, capsys):
    release = ROOT / "tests" / "compatibility" / "840fc75"
    with zipfile.ZipFile(release / "work-folder.zip") as archive:
        archive.extractall("ascend-work")
    work = tmp_path / "ascend-work"
    mine = (work / EXERCISES).read_bytes()
    assert main(["progress"]) == 0
    passed = re.search(r"(\d+) of 50", capsys.readouterr().out)[1]

    assert main(["lab", "--lang", "zh"]) == 0
    assert editions(work, LESSON) == ["zh"] and (work / EXERCISES).read_bytes() == mine
    assert main(["restore", "00"]) == 0
    capsys.readouterr()
    assert main(["progress"]) == 0
    said = capsys.readouterr().out
    assert int(passed) > 0 and re.search(rf"\b{passed} ?/ ?50", said) and "必做" in said


@pytest.mark.parametrize("words", [[], *([command] for command in COMMANDS)], ids=str)
def test_the_help_is_translated_and_fits_the_terminal(words, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for spoken in ("pseudo", "zh"):
        with pytest.raises(SystemExit):
            main([*words, "--help", "--lang", spoken])
        said = capsys.readouterr().out
        assert "--lang" in said and (spoken == "zh" or english_in(said) == [])
    assert said.startswith("用法") and max(map(columns, said.splitlines())) <= 80


def test_the_commands_and_their_errors_say_nothing_that_bypasses_translation(capsys):
    for words in (
        ["progress"],
        ["handout", "work"],
        ["handout", "work"],
        ["lab", "work"],
        ["restore", "00", "work"],
        ["restore", "99", "work"],
        ["submit", "work", "--name", "张三"],
        ["submit", "work", "--name", "张三"],
        ["run", "missing.asc"],
    ):
        main([*words, "--lang", "pseudo"])
        said = "".join(capsys.readouterr())
        assert said and english_in(said) == []
    for words in (["submit"], ["grade", "a", "--out"], ["doctor", "a"], ["teach"]):
        with pytest.raises(SystemExit):
            main([*words, "--lang", "pseudo"])
        assert english_in(capsys.readouterr().err) == []


def test_an_unknown_language_names_those_that_there_are(capsys):
    with pytest.raises(SystemExit):
        main(["lab", "--lang", "cn"])
    assert '"zh"' in capsys.readouterr().err
