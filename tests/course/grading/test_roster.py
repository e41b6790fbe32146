import random

import pytest

from ascend_sim.course.errors import CommandError
from ascend_sim.course.grading.roster import read_roster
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
