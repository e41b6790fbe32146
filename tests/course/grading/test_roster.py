import random

import pytest

from ascend_sim.course.errors import CommandError
from ascend_sim.course.grading.roster import absentees, read_roster
from ascend_sim.course.grading.submissions import Submission
from tests.support.rosters import class_list


@pytest.fixture
def read(tmp_path):
    def read(content, encoding=None):
        path = tmp_path / "class.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [person.aliases for person in read_roster(path, encoding)]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_any_class_list_gives_its_names(read, encoding):
    rng = random.Random(0)
    for _ in range(150):
        text, names = class_list(rng)
        assert [aliases[0] for aliases in read(text.encode(encoding))] == names


@pytest.mark.parametrize(
    ("content", "people"),
    [
        ("sep=;\n李雷\n韩梅梅", [("李雷",), ("韩梅梅",)]),
        ("Camp, May\n\n学号，姓名\n-----\n7，李雷\n学号，姓名\n8", [("李雷", "7"), ("8",)]),
        ('id,name\n7,"李\n雷"', [("李雷", "7")]),
        ('"Li, Lei"\n"Han, Meimei"', [("Li, Lei",), ("Han, Meimei",)]),
        ("name\nLi; Lei\nHan; Meimei", [("Li; Lei",), ("Han; Meimei",)]),
        ("name,city\nAl,Zürich\nBo,Orléans".encode("cp1252"), [("Al",), ("Bo",)]),
    ],
)
def test_layouts(read, content, people):
    assert read(content) == people


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be"])
def test_a_named_encoding_is_obeyed(read, encoding):
    assert read("id,name\n7,José".encode(encoding), encoding) == [("José", "7")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("# May\nname\nAnna Müller".encode("cp1252"), "line 3.*garbled.*UTF-8"),
        (b"Al\n\xff", "line 2.*garbled"),
        ("李雷\n韩梅梅".encode("utf-16-le"), "UTF-16 without a byte-order mark"),
        ('id,name\n1,"Al\n2,Bo', "line 2 has an unclosed quote"),
        ("Camp, May\n1;Al\n2;Bo;x", "several columns"),
        (b"PK\x03\x04\x14\x00", r"\.xlsx"),
        ("\n", "empty"),
    ],
)
def test_refusals_name_the_cause_and_speak_of_no_ids(read, content, words):
    with pytest.raises(CommandError, match=words) as refusal:
        read(content)
    assert "IDs" not in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Learner A\n\n# left\n Learner B \n", "Learner A|Learner B"),
        ('\ufeffname\nA, Learner\n"B, Learner"\n', "A, Learner|B, Learner"),
        ("Camp\n序号;学号;姓名\n1;007;甲\n2;008;乙\n;;\n", "甲|乙"),
        ("id\tName\n1.0\tA\n2\tA\n", "A 1|A 2"),
    ],
)
def test_a_roster_is_read_as_people_save_it(tmp_path, text, names):
    (tmp_path / "roster").write_text(text, encoding="utf-8")
    assert [person.name for person in read_roster(tmp_path / "roster")] == names.split("|")


@pytest.mark.parametrize(("text", "cause"), [("1,A\n2,B", "no heading"), ("name", "no names")])
def test_a_roster_is_not_guessed_at(tmp_path, text, cause):
    (tmp_path / "roster").write_text(text, encoding="utf-8")
    with pytest.raises(CommandError, match=cause):
        read_roster(tmp_path / "roster")


def test_a_submission_is_matched_by_whole_words_of_a_name_or_an_id(tmp_path):
    (tmp_path / "roster").write_bytes(b"name,id\nAb,11\nAb Cd,12\nEf,13\nGh,14\nEf,15")
    handed_in = [Submission(name) for name in ("ab-cd (1)", "ef_15_upload", "Ghi 140")]
    absent = absentees(read_roster(tmp_path / "roster"), handed_in)
    assert [each.learner for each in absent] == ["Ab", "Ef 13", "Gh"]
