import random

import pytest

from ascend_sim.decoding import decode_text
from tests.support.rosters import class_list

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "gbk"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_short_class_lists(encoding):
    rng = random.Random(0)
    for _ in range(200):
        text, _ = class_list(rng)
        assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(("first", "last"), [("用户编号,次数", "1,2"), ("id,x", "1,韩梅梅")])
def test_long_files_with_one_line_of_chinese(encoding, first, last):
    text = "\r\n".join([first, *(f"{i * 7919},{i % 97}" for i in range(40_000)), last])
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", ["", "7", "ID3001\nID3002", "BMI,id", "sex\n" + "男\n女\n" * 20])
def test_text_that_gives_a_detector_little_to_go_on(encoding, text):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be", "mac-roman"])
def test_a_named_encoding_is_obeyed(encoding):
    assert decode_text("Müller, José".encode(encoding), encoding) == "Müller, José"


def test_a_byte_order_mark_is_dropped_whichever_encoding_is_named():
    assert decode_text("id".encode("utf-8-sig"), "utf-8") == "id"


def test_a_stray_byte_harms_nothing_around_it():
    assert decode_text(b"1,caf\xe9\n2,b") == "1,caf\udce9\n2,b"


@pytest.mark.parametrize(
    ("data", "encoding", "words"),
    [
        ("id\n1".encode("utf-16")[:-1], None, "UTF-16 text but breaks off at byte 8"),
        (b"id", "ansi-cn", "no text encoding called 'ansi-cn'"),
        (b"id", "hex", "no text encoding called 'hex'"),
    ],
)
def test_refusals_name_the_cause(data, encoding, words):
    with pytest.raises(ValueError, match=words):
        decode_text(data, encoding)
