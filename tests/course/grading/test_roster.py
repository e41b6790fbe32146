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
        ("学　号,姓 名\n1001,张　三\n合计,1人\n任课教师签名：,", [("张三", "1001")]),
        ("学号(Student ID),*姓名 Name\n'007,张三\n=\"008\",李四",
         [("张三", "007"), ("李四", "008")]),
        ("序号,学号/工号,学生姓名,序号,学号/工号,学生姓名\n1,1001,张三,3,1003,王五\n2,1002,李四,,,",
         [("张三", "1001"), ("王五", "1003"), ("李四", "1002")]),
        ("1班名单,\n学号,姓名\n1001,张三\n2班名单,\n姓名,学号\n李四,1002",
         [("张三", "1001"), ("李四", "1002")]),
        ("课程：算子,学生,\n学号,姓名,班级\n1001,张三,1班", [("张三", "1001")]),
        ("First name,Last name,ID number\nLei,Li,1001", [("Lei Li", "Li Lei", "1001")]),
        ("名字,姓氏,学号\n雷,李,1001", [("李雷", "雷李", "1001")]),
        ("学号 姓名\n2024001 张三\n李四（B2024002）", [("张三", "2024001"), ("李四", "B2024002")]),
        ("2024001,张三\n2024002,李四", [("张三", "2024001"), ("李四", "2024002")]),
        ("1. 张三\n2、李四\n王五、赵六", [("张三",), ("李四",), ("王五",), ("赵六",)]),
        ("学号,姓名\n2.02401000001E+11,张三\n2.02E+11,李四", [("张三", "202401000001"), ("李四",)]),
        ("学号,姓名\n1001,张三\n1001,张三", [("张三", "1001")]),
        ("提交时间,姓名\n2026/9/1 10:00,张三", [("张三",)]),
        ("学号,姓名,,,\n2024001,张三,,2024003,王五", [("张三", "2024001"), ("王五", "2024003")]),
        ("学号,姓名,学号.1,姓名.1\n1,张三,3,王五", [("张三", "1"), ("王五", "3")]),
        ("学号,姓名,,\n1001,张三,学号,姓名\n1002,李四,1004,赵六",
         [("张三", "1001"), ("李四", "1002"), ("赵六", "1004")]),
        ("学号,,姓名,\n1001,,张三,\n,1002,,李四", [("张三", "1001"), ("李四", "1002")]),
        ("Student,ID\nPoints Possible,\nLei Li,7", [("Lei Li", "7")]),
        ("學號,姓名\n计科2班,\n7,张三\n第1页 共2页,", [("张三", "7")]),
        ("计科1班名单\n张三 李四 王五", [("张三",), ("李四",), ("王五",)]),
        ("#,学号,姓名\n1,7,张三", [("张三", "7")]),
        ("学号,姓名\n#N/A,张三\n# left, in May", [("张三",)]),
        ("张伟\n张伟", [("张伟",), ("张伟",)]),
    ],
)  # fmt: skip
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
        ("id\tName\n1.0\tA\n2\tA\n", "A|A"),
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


def matched(tmp_path, roster, *names):
    """`names` are such as `1班/upload.zip:张三`, which `submit` signed with 张三."""
    (tmp_path / "roster").write_bytes(roster.replace(" / ", "\n").encode("gbk"))
    people = read_roster(tmp_path / "roster")
    parted = (name.partition(":") for name in names)
    handed_in = [Submission(name, source=name, signed=signed) for name, _, signed in parted]
    return people, handed_in, absentees(people, handed_in)


CLASS = "学号,姓名,班级 / 1,张三,1班 / 20240002,张三丰,1班 / 20240003,李四,2班 / 123,Li Lei,2班"
NAMESAKES = "学号,姓名,班级 / 20240001,张伟,计科1班 / 20240002,张伟,计科11班"


@pytest.mark.parametrize(
    ("roster", "name", "owner", "doubt"),
    [
        (CLASS, "张三第一次作业", "1", ""),
        (CLASS, "张三丰的作业", "20240002", ""),
        (CLASS, "计科1班李四", "20240003", ""),
        (CLASS, "hw李四(1)", "20240003", ""),
        (CLASS, "２０２４０００３", "20240003", ""),
        (CLASS, "LiLeiHomework", "123", ""),
        (CLASS, "upload7:李四", "20240003", ""),
        (CLASS, "1", "1", ""),
        (CLASS, "王五 (1)", "", "no single name"),
        (CLASS, "王五_123_assignsubmission_file", "", "no single name"),
        (CLASS, "202400031", "", "no single name"),
        (CLASS, "李四光", "20240003", "only part of 李四光"),
        (CLASS, "lileihw", "123", "only part of lileihw"),
        (CLASS, "000123", "123", "leading zeros"),
        (CLASS, "20240099李四", "20240003", "its name has 20240099"),
        (CLASS, "李四:张三", "20240003", "submit --name 张三"),
        (CLASS, "20240002李四", "", "any of these, so none is credited: 张三丰, 李四"),
        (CLASS, "张三、李四", "", "any of these"),
        ("学号,姓名 / 001,张三(重修) / 002,李四", "张三 第2次 02", "001", ""),
        (NAMESAKES, "20240002/张伟.zip", "20240002", ""),
        ("学号,姓名 / 2,张伟 / 3,张伟", "张伟-作业2", "", "any of these"),
        (CLASS, "李四收/zhaoliu.zip", "", "no single name"),
        (NAMESAKES, "张伟20240002", "20240002", ""),
        (NAMESAKES, "20240001:张伟", "20240001", ""),
        (NAMESAKES, "1班/张伟.zip", "20240001", ""),
        (NAMESAKES, "计科11班张伟", "20240002", ""),
        (NAMESAKES, "张伟", "", "张伟 20240001, 张伟 20240002"),
        ("学号,姓名 / 2.02401E+11,张三", "202401000001", "", "rounded to 2.02401E+11"),
        ("学号,姓名 / 110101200001011000,张三", "110101200001011234", "", "rounded to"),
    ],
)
def test_a_submission_goes_to_its_owner_and_no_guess_is_silent(
    tmp_path, roster, name, owner, doubt
):
    people, (submission,), absent = matched(tmp_path, roster, name)
    assert submission.listed_id == owner
    assert doubt in " ".join(submission.doubts) and bool(doubt) == bool(submission.doubts)
    is_theirs = bool(owner) or name.startswith("张伟")
    assert len(absent) == len(people) - is_theirs
    assert owner not in [each.listed_id for each in absent if each.listed_id]


def test_of_two_namesakes_with_one_submission_one_is_absent(tmp_path):
    people, _, (absent,) = matched(tmp_path, "姓名,班级 / 张伟,1班 / 张伟,2班", "张伟")
    assert absent.learner == "张伟 (absent namesake 1)"
    assert people.notes == ["2 people are called 张伟, on lines 2-3."]


def test_a_second_download_of_one_file_is_not_a_second_namesake(tmp_path):
    assert len(matched(tmp_path, "张伟 / 张伟", "张伟.zip", "张伟(1).zip")[2]) == 1


@pytest.mark.parametrize("rest", [",,小李", '1002,李四,"转专业 / 1003,王五,好"'])
def test_a_line_whose_people_may_be_lost_is_named(tmp_path, rest):
    people, *_ = matched(tmp_path, f"学号,姓名,备注 / 1001,张三, / {rest}")
    assert people.notes[0].endswith("joins rows: 3.")


def test_a_stray_quote_in_a_plain_list_is_named(tmp_path):
    assert matched(tmp_path, '张三 / "李四 / 王五"')[0].notes[0].endswith("joins rows: 2.")


def test_rounded_ids_are_named_as_the_cause(tmp_path):
    roster = "学号,姓名 / 2.02401E+11,张三 / 2.02401E+11,李四"
    people, _, (absent,) = matched(tmp_path, roster, "202401000001张三", "202401000002")
    assert "has rounded the IDs on lines 2-3" in people.notes[0]
    assert (absent.learner, "202401000002" in absent.doubts[0]) == ("李四", True)


def test_in_any_class_exactly_the_absent_are_absent(tmp_path):
    rng = random.Random(1)
    forms = [
        "{0}",
        "{0}第一次作业",
        "计科1班{0}",
        "{1}-{0}(2)",
        "{0}_{1}",
        "作业{0}的",
        "upload:{0}",
    ]
    for _ in range(60):
        text, names = class_list(rng)
        present = rng.sample(names, rng.randint(0, len(names)))
        given = [rng.choice(forms).format(name, 20240001 + names.index(name)) for name in present]
        _, handed_in, absent = matched(tmp_path, text, *given)
        assert [each.listed_name for each in handed_in] == present
        assert [each.learner for each in absent] == [n for n in names if n not in present]
