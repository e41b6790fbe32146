"""Learners are found wherever their work lies, and two of them are never taken for one."""

import json
from pathlib import Path

import pytest

from ascend_sim.course import cli
from ascend_sim.course.grading import limits
from ascend_sim.course.grading.files import MANIFEST
from tests.support.classroom import NAME, STUBS, notebook, put_all, table, zipped


def unpacked(name, content=STUBS, folder=""):
    manifest = json.dumps({"format": 1, "name": name}).encode()
    return {f"{folder}{MANIFEST}": manifest, f"{folder}exercises/{NAME}": content}


def submitted(name, content=STUBS):
    return zipped(unpacked(name, content))


@pytest.fixture
def grade(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def grade(files, roster="", folder="class"):
        put_all(Path("class"), files)
        Path("roster").write_text(roster.replace(" ", "\n"), encoding="utf-8")
        flags = ["--out", "out", "--only", "00.1", *["--roster", "roster"] * bool(roster)]
        assert cli.main(["grade", folder, *flags]) == 0
        return {row["learner"]: row for row in table(Path("out/summary.csv"))}

    return grade


A, B = submitted("张三"), submitted("李四")
MOODLE = "{}_17_assignsubmission_file/".format
LAYOUTS = {
    "a class's folder": ({"1班/张三.zip": A, "1班/李四.zip": B}, "张三 李四"),
    "classes of one": ({"1班/张三.zip": A, "2班/x.zip": B}, "张三 李四"),
    "any name, deep down": ({"x/y/z/1.zip": A, "x/2.zip": B}, "张三 李四"),
    "unpacked": (unpacked("张三", folder="x/a/") | unpacked("李四", folder="x/b/"), "张三 李四"),
    "one without a manifest": ({"1班/张三.zip": A, f"1班/李四/{NAME}": STUBS}, "张三 李四"),
    "no manifests": ({f"1班/张三/{NAME}": STUBS, f"1班/李四/{NAME}": STUBS}, "张三 李四"),
    "different lessons": ({f"1班/张三/{NAME}": STUBS, "1班/李四/a.ipynb": STUBS}, "张三 李四"),
    "IDs": ({f"x/24001/{NAME}": STUBS, "x/24002/a.ipynb": STUBS}, "24001 24002"),
    "dates": ({f"x/20261201/{NAME}": STUBS, "x/20261208/a.ipynb": STUBS}, "x"),
    "Canvas": ({f"li_12_56789_{NAME}": STUBS, "li_12_56790_a.ipynb": STUBS}, "li_12"),
    "Moodle": (
        {"x.zip": zipped({MOODLE("San") + "a.zip": A, MOODLE("Si") + NAME: STUBS})},
        "张三 Si_17_assignsubmission_file",
    ),
    "a zip for each, in a zip": (
        {"x.zip": zipped({"1-张三.zip": zipped({"a.zip": A}), "2-李四.zip": zipped({"a.zip": B})})},
        "张三 李四",
    ),
    "namesakes": ({"x/1班/张三.zip": A, "x/2班/张三.zip": A}, "x/1班/张三.zip x/2班/张三.zip"),
    "loose notebooks": (
        {f"赵六-{NAME}": STUBS, "赵六-01_hash_functions (1).ipynb": STUBS,
         "00_tour_李四.ipynb": STUBS},
        "赵六 李四",
    ),
    "another archive": ({"张三.zip": A, "李四.rar": b"Rar!"}, "张三 李四"),
    "a damaged zip in a class": (
        {"x/张三.zip": A, "x/李四.zip": B, "x/王五.zip": B[:-30]}, "张三 李四 王五",
    ),
    "one learner's two zips": ({"张三/a.zip": A, "张三/b.zip": A}, "张三"),
    "one learner's two zips under an ID": ({"2024001/a.zip": A, "2024001/b.zip": A}, "2024001"),
    "a zip beside its work": ({"li/a.zip": A, f"li/ascend-work/exercises/{NAME}": STUBS}, "li"),
    "a damaged zip beside one other": ({"x/张三.zip": A, "x/李四.zip": B[:-30]}, "张三 李四"),
    "namesakes with IDs": ({"x/3001.zip": A, "x/3002.zip": A}, "x/3001.zip x/3002.zip"),
    "one learner's zip under an ID": ({"2024001/张三.zip": A}, "2024001"),
    "old zips beside work": ({f"a/exercises/{NAME}": STUBS, "a/1.zip": A, "a/2.zip": B}, "a"),
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_learner_gets_a_row(grade, layout):
    files, learners = LAYOUTS[layout]
    assert sorted(grade(files)) == sorted(learners.split())


@pytest.mark.parametrize("folder", ["class", "class/download.zip"])
def test_each_learner_in_a_download_gets_their_own_mark(grade, folder):
    download = {
        MOODLE("张三") + "hw.zip": submitted("张三", notebook()),
        MOODLE("李四") + "hw.zip": B,
        MOODLE("王五") + "hw.rar": b"Rar!",
        "赵六的作业.docx": b"",
    }
    rows = grade({"download.zip": zipped(download)}, "张三 李四 王五 赵六 孙七", folder)
    found = {row["name"]: (row["mark"], row["submitted"]) for row in rows.values()}
    zero = dict.fromkeys(["李四", "王五", "赵六"], ("0.0", "1"))
    assert found == {"张三": ("100.0", "1"), **zero, "孙七": ("0.0", "0")}
    messages = " ".join(row["message"] for row in table(Path("out/grades.csv")))
    assert "hw.rar is an archive that was not opened" in messages
    assert messages.count("Nothing was handed in") == 1


NO_EVIDENCE = {f"x/张三/{NAME}": STUBS, f"x/李四/{NAME}": STUBS}


def test_a_folder_that_may_be_a_class_is_named_at_the_top_of_the_report(grade):
    assert "may be different people's: 张三, 李四" in grade(NO_EVIDENCE)["x"]["notes"]
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert page.index("may be different") < page.index("Who passed what")


def test_the_roster_shows_that_a_folder_is_a_class(grade):
    assert [row["notes"] for row in grade(NO_EVIDENCE, "张三 李四").values()] == ["", ""]


@pytest.mark.parametrize(
    "files",
    [
        {f"张三/{NAME}": STUBS, "张三/01_hash_functions.ipynb": STUBS, "张三/02 (3).ipynb": STUBS},
        {"004/张三.zip": A},
        {"张三004/a.zip": A, "张三004/b.zip": submitted("zhangsan")},
        {"1班/004/张三.zip": A},
    ],
)
def test_the_roster_does_not_split_one_learner(grade, files):
    rows = grade(files, "id,name 001,李四 002,王五 003,张三 004,张三")
    assert [row["submitted"] for row in rows.values()].count("1") == 1
    assert len(rows) == 4


@pytest.mark.parametrize("other", [{"张三/参考李四.ipynb": STUBS}, {"张三/李四.zip": B}])
def test_a_classmates_name_inside_a_folder_does_not_take_it_from_its_owner(grade, other):
    rows = grade({f"张三/{NAME}": STUBS, **other}, "张三 李四")
    assert {name: row["submitted"] for name, row in rows.items()} == {"张三": "1", "李四": "0"}


def test_a_stranger_beside_a_learner_is_not_taken_for_them(grade):
    rows = grade({"x/张三/a.ipynb": STUBS, f"x/赵六/{NAME}": STUBS}, "张三")
    assert [row["name"] for row in rows.values()] == ["张三", ""]


def test_a_notebook_with_no_owner_is_named(grade, capsys):
    grade({"a.zip": A, NAME: STUBS})
    assert f"nothing says whose they are: {NAME}" in capsys.readouterr().out


def test_a_zip_of_another_name_in_a_learners_folder_is_noted(grade):
    assert "named after 张三" in grade({"张三/a.zip": A, "张三/b.zip": B})["李四"]["notes"]


def test_a_zip_that_another_learner_made_is_named_to_the_instructor_alone(grade):
    rows = grade({"x/张三/a.zip": B, "x/李四/a.zip": B}, "张三 李四")
    assert "submit --name 李四" in rows["张三"]["notes"]
    assert "李四" not in Path("out/feedback/张三.html").read_text(encoding="utf-8")


def test_without_a_roster_two_zips_of_one_name_are_noted(grade):
    rows = grade({"a.zip": A, "b.zip": A})
    assert all("2 submissions under the name 张三" in row["notes"] for row in rows.values())


def test_zips_within_zips_have_limits(grade, monkeypatch):
    deep = A
    for _ in range(limits.ZIP_DEPTH):
        deep = zipped({"a.zip": deep})
    assert "inside 4 other zips" in grade({"deep.zip": deep})["deep"]["notes"]
    monkeypatch.setattr(limits, "INNER_ZIP_BYTES", 10)
    assert "MB of zips" in grade({})["deep"]["notes"]
