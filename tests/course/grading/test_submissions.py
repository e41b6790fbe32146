"""Folders, zips and notebooks as learners really hand them in."""

import json
import os
import sys

import pytest

from ascend_sim.course.grading import limits, syllabus
from ascend_sim.course.grading.cells import read_cells
from ascend_sim.course.grading.roster.learners import find_learners
from tests.support.classroom import NAME, STUBS, put_all, zipped
from tests.support.solutions import ROOT


def read(source):
    (found,) = find_learners(source.parent).submissions
    return found


def test_a_zip_cannot_place_files_and_keeps_its_chinese_names(tmp_path):
    files = {f"../../XXXX/{NAME}": STUBS, "../../XXXX/ok.py": b"", "/XXXX/C:evil.py": b""}
    put_all(tmp_path, {"a.zip": zipped(files).replace(b"XXXX", "作业".encode("gbk"))})
    (found,) = read(tmp_path / "a.zip").notebooks["00_tour"]
    assert (found.path, found.attachments) == (f"作业/{NAME}", (("ok.py", b""),))


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("NOTEBOOK_BYTES", limits.MB, "over the limit of 1 MB. Clear its outputs"),
        ("SUBMISSION_BYTES", limits.MB, "a.zip is over the limit of 1 MB"),
        ("FILES", 1, "holds over 1 files"),
        ("CELLS", 5, "the limit is 5"),
        ("CODE_CHARACTERS", 100, "over 100 characters of code"),
    ],
)
def test_a_submission_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value, words):
    put_all(tmp_path, {"a.zip": zipped({NAME: STUBS + b" " * limits.MB, "more.txt": b""})})
    assert read(tmp_path / "a.zip").notebooks
    monkeypatch.setattr(limits, limit, value)
    refused = read(tmp_path / "a.zip")
    assert not refused.notebooks
    assert words in refused.why_missing(syllabus.lessons()[0])


@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b"<html>", b'{"cells": [1]}', b'{"cells": 1}', b"[" * 10**5, b"\xff\xfe{"],
)
def test_a_file_that_is_no_notebook_is_named(tmp_path, content):
    submission = read(put_all(tmp_path / "a", {NAME: content}))
    assert submission.why_missing(syllabus.lessons()[0]).startswith(f"{NAME} is ")


@pytest.mark.skipif(sys.platform == "win32", reason="links need special rights")
def test_a_link_to_the_solution_is_not_followed(tmp_path):
    (put_all(tmp_path / "a", {}) / NAME).symlink_to(ROOT / "solutions" / NAME)
    assert "is a link" in read(tmp_path / "a").why_missing(syllabus.lessons()[0])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("comment", ["# 叶梓", "# coding: gbk 你好", "# <meta charset=utf-8> 你好"])
def test_a_notebook_reads_the_same_in_any_encoding(encoding, comment):
    cells = [{"cell_type": "code", "source": s, "outputs": ["A" * 300_000]} for s in ("1", comment)]
    content = json.dumps({"cells": cells}, ensure_ascii=False).encode(encoding)
    assert [cell.source for cell in read_cells(content)] == ["1", comment]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"], ids=["macOS", "Chinese Windows"])
@pytest.mark.parametrize("name", ["张三", "叶梓", "MZ张三", "昞"])  # 昞 ends in a backslash in GBK
def test_a_zip_that_does_not_name_its_encoding_keeps_its_names(tmp_path, encoding, name):
    raw = name.encode(encoding)
    filler = "X" * len(raw)
    content = zipped({f"{filler}/{NAME}": STUBS}).replace(f"{filler}/".encode(), raw + b"/")
    submission = read(put_all(tmp_path, {"a.zip": content}) / "a.zip")
    assert [each.path for each in submission.notebooks["00_tour"]] == [f"{name}/{NAME}"]


def test_a_name_in_a_zip_that_is_no_text_stays_beside_its_module(tmp_path):
    content = zipped({"XXX.ipynb": STUBS, "mine.py": b""}).replace(b"XXX.", b"ab\x82.")
    submission = read(put_all(tmp_path, {"a.zip": content}) / "a.zip")
    assert [each.attachments for each in submission.notebooks["00_tour"]] == [(("mine.py", b""),)]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_folders_that_the_locale_cannot_decode_are_still_learners(tmp_path):
    for raw in ("叶梓".encode("gbk"), b"a\xff", b"a\xfe", b"\xff\xfe!"):
        (tmp_path / os.fsdecode(raw)).mkdir()
    assert {each.learner for each in find_learners(tmp_path).submissions} == {
        "叶梓",
        r"a\udcff",
        r"a\udcfe",
        r"\udcff\udcfe!",
    }


def test_a_zip_with_a_password_says_so(tmp_path):
    content = bytearray(zipped({NAME: STUBS}))
    content[content.rindex(b"PK\x01\x02") + 8] |= 1  # the flag for encryption, in the directory
    submission = read(put_all(tmp_path, {"a.zip": content}) / "a.zip")
    assert submission.notes == [f"{NAME} needs a password."]


def test_advice_follows_the_defect_and_not_the_words_in_a_name(tmp_path):
    files = {"empty JSON 5 MB.ipynb": b"[]", NAME: b" "}
    assert sorted(read(put_all(tmp_path / "a", files)).notes) == [
        f"{NAME} is empty. An earlier save may be in the folder .ipynb_checkpoints beside the "
        "original.",
        "empty JSON 5 MB.ipynb is not a Jupyter notebook of format 4.",
    ]
