import csv
import gzip
import io
import random
import re
import warnings

import numpy as np
import pytest

from ascend_sim.datasets import files, lines, load_ids
from ascend_sim.i18n import speaking
from tests.support.id_files import keys_of
from tests.support.languages import english_in

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "gb18030"]


@pytest.fixture
def load(tmp_path):
    def load(content, column=None, name="ids.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        ids = load_ids(path, column, **options)
        assert (ids.dtype, ids.ndim, ids.flags.writeable) == (np.int64, 1, True)
        return ids.tolist()

    return load


def english_from(load, *arguments, **options):
    """What bypasses translation in its error or its warning, apart from the file's own cells."""
    with speaking("pseudo"), pytest.raises((ValueError, UserWarning)) as caught:
        load(*arguments, **options)
    return english_in(re.sub("'.*?'", "''", str(caught.value)))


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "column", "cells"),
    [
        (f"id\n{2**63}\n{2**64 - 1}\n{-(2**63)}\n0", None, [2**63, -1, -(2**63), 0]),
        (f"id\n260.0\n-1.0\n{2**53}.0\n{2**53 + 1}", None, [260, -1, 2**53, 2**53 + 1]),
        ("id;x\n260,0;1,5\n7,0;2,5", "id", [260, 7]),
        ("id\n007\n7\n15363e12\nNA", None, ["007", "7", "15363e12", "NA"]),
        ("id\n15363e12\n12345678\n87654321", None, ["15363e12", "12345678", "87654321"]),
        ("id\n1e5\n2E7", None, ["1e5", "2E7"]),
        ("id\n1.5\n2.25", None, ["1.5", "2.25"]),
        ("ip\n192.168.100.200", None, ["192.168.100.200"]),
        (
            'n,tag\n0,-\n1,0\n2,"a,b"\n3,١٢٣\n4,#x\n5,tag',
            "tag",
            ["-", "0", "a,b", "١٢٣", "#x", "tag"],
        ),
        ("5\n6\n5", None, [5, 6, 5]),
        ("007\n008", None, ["007", "008"]),
        ("tag\na;b\nc;d", None, ["a;b", "c;d"]),
        ("id,tags\n1,a;b;c\n2,d;e;f", "tags", ["a;b;c", "d;e;f"]),
        ("name\n\nuser\nbob", None, ["user", "bob"]),
        ("Search term\nred shoes\nblue hat\nkey", None, ["red shoes", "blue hat", "key"]),
        ("id\r\r\n1\r\r\n2\r\r\n", None, [1, 2]),
        ("id\n1;\n2;", None, [1, 2]),
        ("ID,id\n1,2", "id", [2]),
        ("User ID,x\n1,2", "user_id", [1]),
        ('id,x\n"1" , "a\nb"\n2,"Heroes" live', "id", [1, 2]),
        ('id\tx\n1\t"Heroes" live\n2\t5" disk', "x", ['"Heroes" live', '5" disk']),
        ('id\n="12"\n="13"', None, [12, 13]),
        (",id\n0,7\n1,8", None, [7, 8]),
        (",0\n0,7\n1,8", None, [7, 8]),
        ('"","x"\n"1",7\n"2",8', None, [7, 8]),
        ("Unnamed: 0,id\n0,7\n1,8", None, [7, 8]),
        (",id\n4,7\n9,8", "id", [7, 8]),
        (",,\n,id,\n,7,\n,8,", None, [7, 8]),
        ("# id,x\n1,2\n3,4", "id", [1, 3]),
        ("# exported today\n1\n2", None, [1, 2]),
        ("Export, May 2024\n\nuser_id\n1\n2", None, [1, 2]),
        ("Report\nuser_id\n1\n2", None, [1, 2]),
        ("用户导出\n\n用户编号\n甲\n乙", None, ["甲", "乙"]),
        ("Sorted by,id\nRows,2\nid,x\n1,a\n2,b", "id", [1, 2]),
        ("Who,,What\nid,x,y\n1,a,b", "id", [1]),
        ("id,x\n1,a\n\ufeffid,x\n2,b", "id", [1, 2]),
        ("id\n1\nid\n2", None, [1, 2]),
        ("word,count\nthe,9\ntotal,5", "word", ["the", "total"]),
        ("```csv\nid,x\n1,a\n```\n", "id", [1]),
        ("id,x\n1,Müller\n2,café".encode("cp1252"), "id", [1, 2]),
        ("id\tx\n1\tMüller".encode("cp1252"), "id", [1]),
        ("id,x\n1,山田太郎".encode("shift-jis"), "id", [1]),
        (
            "id\n用户1\n用户2\n用户3\n用户4\n用户5".encode("gbk"),
            "id",
            [f"用户{i}" for i in "12345"],
        ),
        ("ID3,x\n1,a", "id3", [1]),
        ("编号,姓名\n1,李雷\n2,韩梅梅".encode("gbk"), "姓名", ["李雷", "韩梅梅"]),
        (
            "'101\n202\n“303”，\n`404\n５０５。\n\u202a606\u202c",
            None,
            [101, 202, 303, 404, 505, 606],
        ),
        ("id\n'007\n'008", None, ["007", "008"]),
        ("id,x\n'u1,a\n'u2,b", "id", ["u1", "u2"]),
        ("tag\n'tis\n１２\nthe\nend", None, ["'tis", "１２", "the", "end"]),
        ("id\n001\n002\n100\n101", None, ["001", "002", "100", "101"]),
        ("id\n+8613800138000\n+14155550100", None, ["+8613800138000", "+14155550100"]),
        ("1.01E+02\n-5.000e+00\n0.0e+00\n7.000000", None, [101, -5, 0, 7]),
        ("id\n562528443X\n4581280808", None, ["562528443X", "4581280808"]),
        ("338000000.0\n647000000.0\n999000000.0", None, [338 * 10**6, 647 * 10**6, 999 * 10**6]),
        ("id\nu1\nid\nu2", None, ["u1", "u2"]),
        ("id,x\nal,1\nID,X\nbo,2", "id", ["al", "bo"]),
        ("city\nParis\nRome", None, ["Paris", "Rome"]),
        ("q\nred shoes\ntotal war\n3 rows", "q", ["red shoes", "total war", "3 rows"]),
        ("q,n\nTotal Recall,1\nAll,1\nHeat,3", "q", ["Total Recall", "All", "Heat"]),
        ("Report\n======\nid,x\n1,a\n2,b", "id", [1, 2]),
        ("Report\n- - - - -\nid,x\n1,a", "id", [1]),
        ("at,id\nTime: 9 s,1\nTime: 10 s,2", "id", [1, 2]),
        ("id,x\n1,--\n2,--", "id", [1, 2]),
        ("+---+\n| 1 |\n| 2 |\n+---+", None, [1, 2]),
        ("| id | x |\n|:-:|--|\n| 1 | a \\| b |\n| 2 | - |", "id", [1, 2]),
        ("db=# select id from t;\n id\n----\n  1\n\n  3\n(3 rows)\n\ndb=# ", None, [1, 3]),
        ("┌─────┐\n│ who │\n│ --- │\n│ str │\n╞═════╡\n│ al  │\n└─────┘", None, ["al"]),
        ("id,n\n--,-\n1,a\n2,b\n\n(2 rows affected)", "id", [1, 2]),
        ("0    101\n1    202\nName: id, dtype: int64", None, [101, 202]),
        ("id x\n1 a\n2 b", "id", [1, 2]),
    ],
)
def test_cells_become_keys(load, content, column, cells):
    assert load(content, column) == keys_of(cells)


@pytest.mark.parametrize(
    ("content", "column", "cells"),
    [
        ("alice\n\n bob \n#tag", None, ["alice", "bob", "#tag"]),
        ("Li, Lei\nHan, Meimei", None, ["Li, Lei", "Han, Meimei"]),
        ('# from np.savetxt\n1\n"2"', None, [1, 2]),
        ("1,\n2,\n3", None, [1, 2, 3]),
        ("id\tx\r\n1\ta\r\n".encode("utf-16"), "id", [1]),
    ],
)
def test_txt_has_no_header_unless_a_column_is_named(load, content, column, cells):
    assert load(content, column, "IDS.TXT") == keys_of(cells)


@pytest.mark.parametrize("seed", range(20))
def test_any_way_of_saving_gives_the_same_keys(load, seed):
    rng = random.Random(seed)
    words = ["李雷", "韩梅梅", "bob", "a,b", "x;y", 'say "hi"', "café", "0b153874", "NA", "中文"]
    for _ in range(25):
        count = rng.choice([1, 2, 5, 200])
        table = {
            "user_id": [rng.randrange(-99, 2 ** rng.choice([8, 64])) for _ in range(count)],
            "name": rng.choices(words, k=count),
            "城市": rng.choices(words, k=count),
        }
        names = rng.sample(list(table), rng.randint(1, 3))
        wanted, separator = rng.choice(names), rng.choice(",;\t")
        rows = [[rng.choice([str, str.upper])(name) for name in names]]
        rows += [[str(table[name][i]) for name in names] for i in range(count)]
        if rng.random() < 0.2:
            rows = [[f" {cell} " for cell in row] for row in rows]
        if rng.random() < 0.2:
            rows = [[str(i - 1) if i else "", *row] for i, row in enumerate(rows)]
        if rng.random() < 0.2:
            rows = [[*row, ""] for row in rows]
        blank = rng.choice([[], [""] * len(rows[0])])
        rows.insert(rng.randint(0, len(rows)), blank)
        rows[:0] = rng.choice([[], [["# a comment"]], [["Users, May 2024", *blank[1:]], blank]])
        stream, end = io.StringIO(), rng.choice(["\n", "\r\n", "\r"])
        if rng.random() < 0.2:
            stream.write(f"sep={separator}{end}")
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        csv.writer(stream, delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
        content = stream.getvalue().encode(rng.choice(ENCODINGS))
        name = "数据 1.TSV" if separator == "\t" else "ids.csv"
        if len(names) == 1 and separator == ";" and "a,b" in table[wanted]:
            continue  # with no semicolon in sight, an unquoted comma is a ragged row
        assert load(content, wanted, name) == keys_of(table[wanted]), stream.getvalue()[:200]


@pytest.mark.parametrize(
    ("content", "column", "words"),
    [
        ("a,b\n1,2", None, "several columns.*'a', 'b'.*column='a'"),
        ("1,2\n3,4", None, "several columns.*add a line of names"),
        (",count\n907,3\n15,2", None, "several columns.*line 2"),
        ("user_id,b\n1,2", "usr_id", "no column 'usr_id'.*Did you mean 'user_id'"),
        ("id,who\n1,al\n2,bob\n3,cy", "bob", "no column 'bob'"),
        ("1\n2", "id", "no header. Leave out column="),
        ("id,x,id\n1,2,3", "id", "doubled.*columns 1 and 3"),
        ("Id,ID\n1,2", "id", "doubled"),
        ("Our best buyers\n\nalice\nbob", None, "could be line 1.*or line 3"),
        ("id\n1\n\n1.00001E+18", None, r"line 4 has '1.00001E\+18'.*lost digits.*as text"),
        ("1E+18\n2E+18", None, "line 1.*lost digits"),
        ("id;x\n1,00001E+18;a", "id", "line 2.*lost digits"),
        ("id\n1,00001E+18", None, "line 2.*lost digits"),
        (f"id\n{2**53 + 2}.0", None, r"line 2.*above 2\^53"),
        ('id\n5\n"1,234"', None, "line 3 has '1,234'.*thousands"),
        ("id\n5\n1,234", None, "line 3.*thousands"),
        ("id\n1.234.567", None, "thousands"),
        ("id\n1\u00a0234", None, "thousands"),
        (f"id\n{2**64}", None, "line 2.*64 bits"),
        (f"id\n{-(2**63) - 1}", None, "64 bits"),
        ("id\n" + "9" * 5000, None, "64 bits"),
        ('id,x\n1,"a\n2,b', "id", "line 2 has an unclosed quote"),
        ('id,x\n1,"a\n2,"b"\n3,c', "id", "line 2 has an unclosed quote"),
        ('id,x\n1,a\n2,"b', "id", "line 3 has an unclosed quote"),
        ('"id,x\n1,a', "id", "line 1 has an unclosed quote"),
        ('id,x\n1,"a\n' + "2,b\n" * 40_000, "id", "line 2 has an unclosed quote"),
        ("id\n" + "x" * 200_000, None, "line 2 has a cell of more than"),
        ("id,x\n1,a\n2", "id", "differ in width: 2 wide on line 1, 1 on line 3"),
        ("id,x\n1,a,b\n2,c,d", "id", "differ in width: 2 wide on line 1, 3 on line 2"),
        ("x,id,y\na,1,\nb,7,2,\nc,3,z", "id", "differ in width.*4 on line 3"),
        ("id,n\n1,5\n2,6\nTotal,11", "id", "line 4.*totals row"),
        ("id,n\na,5\nb,6\n合计,11", "n", "line 4.*totals row"),
        ("1 2 3\n4 5 6", None, "several numbers"),
        ("101、202、303", None, "line 1.*several numbers"),
        (f"{2**53 + 1:.18e}", None, "line 1.*lost digits.*fmt='%d'"),
        ("5\n1.2346e+08", None, "line 2.*lost digits"),
        ("2.500000000000000000e-01", None, "line 1.*fraction"),
        ("id,x\na,1\nx,id\n2,b", "id", "line 3.*another order"),
        ("      id\n0    101\n..   ...\n99   202", None, "line 3.*left out"),
        ("INSERT INTO t(a,id,b) VALUES(1,2,3);", "id", "line 1.*SQL script"),
        ("x\nMüller".encode("cp1252"), None, "line 2.*encoding.*UTF-8"),
        ("x\n李雷和韩梅梅\n日本語".encode()[:-1], None, "line 3.*encoding"),
        ("x\nJosé".encode("cp1252"), None, "line 2.*garbled.*encoding='cp1252'"),
        ("x\n山田太郎".encode("shift-jis"), None, "line 2.*garbled"),
        ("id|x|y|\n1|Müller é|7|".encode("cp1252"), "y", "encoding is unknown"),
        ("编号\n1\n2".encode("utf-16-le"), None, "without a byte-order mark.*encoding='utf-16-le'"),
        (npy(np.arange(9)) * 2, None, "more data follows"),
        (npy(np.array([b"caf\xe9"])), None, "index 0.*garbled"),
        ("id\n1\n2".encode("utf-16")[:-1], None, "breaks off"),
        ("id,x\n1,Zürich\0\n2,b\n3,c\n", "id", "line 2.*binary or damaged"),
        (b"PK\x03\x04\x14\x00", None, r"\.xlsx.*CSV UTF-8"),
        (gzip.compress(b"1\n", mtime=0), None, "gzip"),
        (np.arange(50).tobytes(), None, "binary"),
        ("<!DOCTYPE html>\n<p>", None, "web page"),
        ("\ufeff \n", None, "empty"),
        (",,\n,,", None, "empty"),
        (npy(np.ones(3)), None, "float64"),
        (npy(np.array([1, None])), None, "object"),
        (npy(np.ones((2, 2), int)), None, r"shape \(2, 2\)"),
        (npy(np.arange(9))[:-3], None, "cut short"),
        (npy(np.arange(9))[:20], None, "damaged"),
        (npy(np.arange(9)), "id", "no named columns"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_damage_and_ambiguity_are_named(load, content, column, words):
    with pytest.raises(ValueError, match="^ids.csv: .*" + words):
        load(content, column)
    assert english_from(load, content, column) == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("a\tb\nc\td", "several columns"),
        ("id,name\n1,al\n2,bob", "several columns"),
        ("1,2,3,4", "several numbers"),
        ("1,234\n5,678", "thousands"),
    ],
)
def test_txt_that_is_not_a_list_is_refused(load, content, words):
    with pytest.raises(ValueError, match=words):
        load(content, name="ids.txt")


@pytest.mark.parametrize(
    ("content", "name", "cells", "words"),
    [
        ("id\n1\nNA\n22", "a.csv", ["1", "NA", "22"], "line 3 has 'NA'.*hashed as text"),
        ("user_id\nal", "a.txt", ["user_id", "al"], "pass column='user_id'"),
        ("id\n0b15\n1.5E+16", "a.csv", ["0b15", "1.5E+16"], "line 3.*lost digits"),
        ("05db9164\n68fd1e64", "a.csv", ["68fd1e64"], "taken as the header"),
        ('id\n"a\nb"', "a.csv", ["a\nb"], "read as one ID"),
        ("id\ncafe\u0301", "a.csv", ["cafe\u0301"], "NFC"),
        ("id\n臺灣人民".encode("gbk"), "a.csv", ["臺灣人民"], "read as GBK"),
        ("id\n", "a.csv", [], "no IDs"),
        ("alice\nbob\ncarol", "a.csv", ["bob", "carol"], "line 1.*taken as the header"),
        ("+----+\n| al |\n| bo |\n+----+", "a.txt", ["bo"], "line 2.*taken as the header"),
        ("姓名\n张三", "a.txt", ["姓名", "张三"], "line 1.*may be the header"),
        ("0\n1001\n1002\n1003", "a.csv", [0, 1001, 1002, 1003], "line 1.*column='0'"),
        ("id\nal\nid\nbo", "a.csv", ["al", "id", "bo"], "line 3.*repeats the header"),
        ("id\n101\n022\n303", "a.csv", ["101", "022", "303"], "line 3.*hashed as text"),
        ("- 101\n- 202", "a.txt", ["- 101", "- 202"], "line 1.*not a plain integer"),
        ("张三、李四", "a.txt", ["张三、李四"], "line 1.*hashed as one ID"),
        ("1 al\n2 bo", "a.txt", ["1 al", "2 bo"], "line 1.*hashed as one ID"),
        ("u1\nu2\nu3\nEND", "a.txt", ["u1", "u2", "u3", "END"], "line 4.*unlike the others"),
        ("id\n1\n2\n(9 rows)", "a.csv", [1, 2], "line 4.*number of IDs is 2"),
        ("+--+\n|id|\n+--+\n| 1|\n+--+\nonly showing top 1 row", "a.txt", [1], "line 6.*missing"),
        ("|id|\n|--|\n|ab...|", "a.md", ["ab..."], "line 3.*cut short"),
        ("|id|\n|--|\n|1|\n|2", "a.md", [1], "line 4.*skipped"),
    ],
)
def test_a_doubtful_reading_comes_with_a_warning(load, content, name, cells, words):
    with pytest.warns(UserWarning, match=words):
        assert load(content, name=name) == keys_of(cells)
    assert english_from(load, content, name=name) == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('id,x\n1,"\n2,"\n3,c', "line 2 opens a quote that closes on line 3"),
        ('id,"x\n1,a\n2,b"\n3,c', "line 1 opens a quote that closes on line 3"),
        ("1,a\nid,x\n2,b", "line 1.*looks like data"),
        ("id,n\n用户,次数\nal,1\nbo,2", "line 2.*second header"),
        ("id,n\nal,1\nbo,2\nAll,3", "line 4.*totals row"),
        ("x,id\na,5\nb,7\nCount,2", "line 4.*totals row"),
        ("x,id\na,5\nb,7\n,12", "line 4.*sum of the cells above"),
        ("id,n\nal,1\nbo,2\nExported by Li,", "line 4.*unlike the others"),
    ],
)
def test_a_doubtful_row_of_a_table_is_named(load, content, words):
    with pytest.warns(UserWarning, match=words):
        load(content, "id")
    assert english_from(load, content, "id") == []


def test_savetxt_of_float32_comes_with_a_warning(tmp_path):
    np.savetxt(tmp_path / "ids.txt", np.float32([5, 123456789, 987654321, 555555555, 444444443]))
    with pytest.warns(UserWarning, match="line 2.*float32"):
        load_ids(tmp_path / "ids.txt")


def test_a_warning_is_shown_each_time_that_a_cell_is_run(load):
    with warnings.catch_warnings(record=True, action="default") as shown:
        for _ in range(2):
            load("id\n1\nNA")
    assert len(shown) == 2


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("header", ["", "user_id\r\n"])
def test_utf_16_needs_no_byte_order_mark(tmp_path, encoding, header):
    (tmp_path / "ids.csv").write_bytes(
        (header + "\r\n".join(map(str, range(500)))).encode(encoding)
    )
    assert load_ids(tmp_path / "ids.csv").tolist() == list(range(500))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "big5", "shift-jis", "gb18030"])
def test_a_named_encoding_gives_the_keys_of_utf8(load, encoding):
    content = "n,姓名\n1,陳大文\n2,山田".encode(encoding)
    assert load(content, "姓名", encoding=encoding) == keys_of(["陳大文", "山田"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gbk"])
def test_chinese_in_the_last_of_many_rows(load, encoding):
    cells = [str(i * 7919) for i in range(40_000)]
    with pytest.warns(UserWarning, match="line 40002 has '韩梅梅'.*hashed as text"):
        ids = load("\n".join(["id", *cells, "韩梅梅"]).encode(encoding))
    assert ids == keys_of([*cells, "韩梅梅"])


def test_ids_cut_to_fifteen_digits_come_with_a_warning(load):
    ids = [1000009418151090000, 1000016934911780000, 1000037190421510000]
    with pytest.warns(UserWarning, match="zeros after 15 digits"):
        assert load("\n".join(map(str, ids))) == ids


@pytest.mark.parametrize(
    ("array", "cells"),
    [
        (np.array([2**64 - 1, 5], ">u8"), [-1, 5]),
        (np.array([[-3], [4]], np.int8), [-3, 4]),
        (np.array([], np.int64), []),
        (np.array(["李雷", "", "007"]), ["李雷", "007"]),
        (np.array([b"12", b"7"]), [12, 7]),
    ],
)
def test_npy(load, array, cells):
    assert load(npy(array), name="ids.NPY") == keys_of(cells)


def test_mangled_files_raise_nothing_but_a_named_error(load):
    rng = random.Random(0)
    pieces = [*'\n\n\n,,;\t"# 1', "id", "7.0", "Total", "李", "a b", "\0", "sep=;\n", "```", '=""']
    pieces += ["\n---\n", "\n+--+\n", "|", "  ", "\n(1 row)", "\ndtype: int64", "'", "、", "1e+1"]
    for _ in range(1500):
        content = "".join(rng.choices(pieces, k=rng.randint(1, 12))).encode(rng.choice(ENCODINGS))
        with warnings.catch_warnings(action="ignore"):
            try:
                load(content, rng.choice([None, "id"]), rng.choice(["a.csv", "a.txt"]))
            except ValueError as error:
                assert str(error).endswith((".", "?")), content


def test_bad_paths_and_arguments(tmp_path):
    (tmp_path / "users.csv").write_bytes(b"1")
    with pytest.raises(FileNotFoundError, match="Did you mean 'users.csv'"):
        load_ids(tmp_path / "user.csv")
    with pytest.raises(IsADirectoryError, match="folder"):
        load_ids(tmp_path)
    with pytest.raises(TypeError, match="path"):
        load_ids(["a", "b"])
    with pytest.raises(TypeError, match="column"):
        load_ids(tmp_path / "users.csv", 0)
    with pytest.raises(TypeError, match="encoding"):
        load_ids(tmp_path / "users.csv", encoding=936)
    with pytest.raises(ValueError, match="no text encoding called 'chinese-ansi'"):
        load_ids(tmp_path / "users.csv", encoding="chinese-ansi")


def test_limits(load, tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="limit is 100 MB"):
        load_ids(tmp_path / "big.csv")
    monkeypatch.setattr(lines, "MAX_LINES", 3)
    assert load("1\n2\n3\n") == [1, 2, 3]
    with pytest.raises(ValueError, match="limit of 3"):
        load("1\n2\n3\n4\n")
