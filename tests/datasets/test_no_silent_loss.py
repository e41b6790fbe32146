"""Generated files: a sound one gives its keys quietly, and a faulty one is right or is named."""

import csv
import io
import random
import re
import uuid
import warnings

import numpy as np
import pytest

from ascend_sim.datasets import load_ids
from tests.support.id_files import keys_of
from tests.support.thorough import quick_and_thorough

SEEDS = quick_and_thorough([0], range(1, 10))
NAMES = ["alice", "bob", "carol", "dave", "erin", "frank", "grace"]
INTEGERS = [
    lambda rng: rng.randrange(100, 1000),
    lambda rng: rng.randrange(1, 10 ** rng.randint(1, 12)),
    lambda rng: rng.randrange(-(2**63), 2**64),
]
CODES = [
    lambda rng: f"u{rng.randrange(10**5)}",
    lambda rng: f"{rng.getrandbits(28):07x}{rng.choice('abcdf')}",
    lambda rng: str(uuid.UUID(int=rng.getrandbits(128))),
]
WORDS = [
    lambda rng: rng.choice(NAMES) + rng.choice(NAMES),
    lambda rng: rng.choice("张王李赵") + "".join(rng.sample("伟芳娜敏静强磊", rng.randint(1, 2))),
]
OTHER_COLUMNS = {
    "query": lambda rng: rng.choice(["phone", "red shoes", "手机壳", "usb 3 hub"]),
    "clicks": lambda rng: rng.randrange(1, 500),
    "price": lambda rng: f"{rng.random() * 90:.2f}",
}
FULL_WIDTH = str.maketrans("0123456789-", "０１２３４５６７８９－")


def table(rng, kinds=INTEGERS + CODES + WORDS, others=None):
    """The IDs, their place in a row, and the rows with their header."""
    make = rng.choice(kinds)
    ids = [make(rng) for _ in range(rng.choice([4, 9, 40, 200]))]
    if others is None:
        others = rng.sample(list(OTHER_COLUMNS), rng.randint(0, 3))
    columns = [[name, *(str(OTHER_COLUMNS[name](rng)) for _ in ids)] for name in others]
    place = rng.randint(0, len(columns))
    columns.insert(place, ["user_id", *map(str, ids)])
    return ids, place, [list(row) for row in zip(*columns, strict=True)]


def joined(rng, rows, separators=",;\t"):
    separator = rng.choice(separators)
    return [separator.join(row) for row in rows]


def padded(rows, pad=str.ljust):
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [list(map(pad, row, widths)) for row in rows], widths


def psql(rows):
    (header, *body), widths = padded(rows)
    head, *lines = (" " + " | ".join(row) for row in [header, *body])
    return [head, "+".join("-" * (w + 2) for w in widths), *lines, f"({len(body)} rows)", ""]


def boxed(rows, space=" "):
    rows, widths = padded(rows, str.ljust if space else str.rjust)
    rule = "+" + "+".join("-" * (w + 2 * len(space)) for w in widths) + "+"
    head, *lines = ("|" + "|".join(space + cell + space for cell in row) + "|" for row in rows)
    return [rule, head, rule, *lines, rule]


def mysql(rows):
    return ["mysql> select * from t;", *boxed(rows), f"{len(rows) - 1} rows in set (0.01 sec)"]


def spark(rows):
    return boxed(rows, space="")


def markdown(rows):
    return ["| " + " | ".join(row) + " |" for row in [rows[0], [":---"] * len(rows[0]), *rows[1:]]]


def sqlite(rows):
    (header, *body), widths = padded(rows)
    return ["  ".join(row) for row in [header, ["-" * w for w in widths], *body]]


def pandas(rows):
    numbers, _ = padded([[""], *([str(i)] for i in range(len(rows) - 1))])
    return ["  ".join(a + b) for a, b in zip(numbers, padded(rows, str.rjust)[0], strict=True)]


def separated(rng):
    ids, _, rows = table(rng)
    return ids, joined(rng, rows, ",;\t|，；")


def printed(rng):
    ids, _, rows = table(rng)
    return ids, rng.choice([psql, mysql, spark, markdown, sqlite, pandas])(rows)


def cells_of_several_lines(rng):
    ids, place, rows = table(rng, others=["query", "clicks"][: rng.randint(1, 2)])
    notes = ["a\nb", "12 Main St\nFlat 3, Leeds", "Hi, Li\n\nThanks, Han", '{\n"a":1,\n"b":2\n}']
    for row in rng.sample(rows[1:], 3):
        row[place == 0] = rng.choice(notes)
    stream = io.StringIO()
    csv.writer(stream, delimiter=rng.choice(",;\t"), lineterminator="\n").writerows(rows)
    return ids, stream.getvalue().split("\n")


def integers_in_other_spellings(rng):
    ids, place, rows = table(rng, INTEGERS)
    spell = rng.choice(["'{}".format, '="{}"'.format, lambda cell: cell.translate(FULL_WIDTH)])
    for row in rng.sample(rows[1:], rng.choice([1, len(ids)])):
        row[place] = spell(row[place])
    return ids, joined(rng, rows)


def savetxt(rng):
    ids, stream = table(rng, INTEGERS[:2])[0], io.StringIO()
    np.savetxt(stream, ids, fmt=rng.choice(["%.18e", "%f", "%d"]), header="user_id")
    return ids, stream.getvalue().split("\n")


def joined_exports(rng):
    ids, _, rows = table(rng, INTEGERS + CODES)
    rows.insert(rng.randint(2, len(ids)), rows[0])
    return ids, joined(rng, rows)


# Each of these also returns the index of a row that it spoiled.


def stray_quotes(rng):
    ids, place, rows = table(rng, others=["query", "price"][: rng.randint(1, 2)])
    first, last = sorted(rng.sample(range(1, len(rows)), 2))
    rows[first][place == 0], rows[last][place == 0] = '"cheap tv', 'monitor 27"'
    return ids, joined(rng, rows), first


def no_header(rng):
    ids, _, rows = table(rng, others=[])
    return ids, joined(rng, rows[1:]), 0


def odd_cell(rng):
    ids, place, rows = table(rng, INTEGERS)
    at = rng.randint(1, len(ids))
    cell = rows[at][place]
    odd = [
        "NULL",
        "nan",
        "#N/A",
        "未知",
        cell[:-1] + "O",
        "0" + cell,
        cell + ".5",
        f"{cell} {cell}",
    ]
    rows[at][place] = rng.choice(odd)
    return ids, joined(rng, rows), at


def several_to_a_line(rng):
    ids, _, rows = table(rng, INTEGERS + CODES + WORDS[1:], others=[])
    at = rng.randint(1, len(ids) - 1)
    rows[at : at + 2] = [[rng.choice("、，；;,\t").join([rows[at][0], rows[at + 1][0]])]]
    return ids, joined(rng, rows), at


def totals_row(rng):
    ids, place, rows = table(rng)
    total = [""] * len(rows[0])
    total[place] = str(len(ids))
    total[0] = rng.choice(["Total", "合计", "小计：", "Grand Total", f"Total: {len(ids)}"])
    at = rng.choice([1, 3, len(rows)])
    rows.insert(at, total)
    return ids, joined(rng, rows), at


def footnote(rng):
    ids, _, rows = table(rng)
    note = rng.choice(["Source: the sales team", "导出时间：五月一日", f"({len(ids) + 5} rows)"])
    rows.append([note] + [""] * rng.choice([0, len(rows[0]) - 1]))
    return ids, joined(rng, rows), len(rows) - 1


def ragged_row(rng):
    ids, _, rows = table(rng, others=["query", "clicks"])
    at = rng.randint(1, len(ids))
    rows[at] = rng.choice([rows[at][1:], ["x", *rows[at]]])
    return ids, joined(rng, rows), at


def savetxt_of_long_ids(rng):
    ids, stream = table(rng, INTEGERS[:2])[0], io.StringIO()
    at = rng.randrange(len(ids))
    ids[at] = rng.randrange(2**53, 2**63) | 1
    np.savetxt(stream, ids, header="user_id")
    return ids, stream.getvalue().split("\n"), at + 1


def read(rng, folder, lines):
    """The keys, or None if the file was refused; and all that was said about it."""
    path = folder / rng.choice(["ids.csv", "ids.txt", "ids.tsv"])
    path.write_bytes(rng.choice(["\n", "\r\n"]).join(lines).encode(rng.choice(["utf-8", "utf-16"])))
    has_header = any("user_id" in line for line in lines)
    is_plain = lines[0] == "user_id" and path.suffix != ".txt"
    column = "user_id" if has_header and not (is_plain and rng.random() < 0.5) else None
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            keys = load_ids(path, column).tolist()
        except ValueError as error:
            return None, str(error)
    return keys, " ".join(str(warning.message) for warning in caught)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "write",
    [
        separated,
        printed,
        cells_of_several_lines,
        integers_in_other_spellings,
        savetxt,
        joined_exports,
    ],
)
def test_a_sound_file_gives_its_keys_and_no_warning(tmp_path, write, seed):
    rng = random.Random(seed)
    for _ in range(50):
        ids, lines = write(rng)
        assert read(rng, tmp_path, lines) == (keys_of(ids), ""), lines[:12]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "write",
    [
        stray_quotes,
        no_header,
        odd_cell,
        several_to_a_line,
        totals_row,
        footnote,
        ragged_row,
        savetxt_of_long_ids,
    ],
)
def test_a_faulty_file_gives_its_keys_or_names_the_line(tmp_path, write, seed):
    rng = random.Random(seed)
    for _ in range(50):
        ids, lines, at = write(rng)
        keys, said = read(rng, tmp_path, lines)
        is_named = re.search(rf"\bline {at + 1}\b", said)
        assert keys == keys_of(ids) or is_named, (said, lines[:3], lines[at])
