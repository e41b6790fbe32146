"""Learners' notebooks for the grader's tests, made from the two core exercises of lesson 00."""

import csv
import html
import io
import json
import re
import zipfile

from tests.support.solutions import ROOT

NAME = "00_tour.ipynb"
FIRST, SECOND = "00.1", "00.2"
STUBS = (ROOT / "exercises" / NAME).read_bytes()  # graded without a kernel, so at once


def load(part, name=NAME):
    return json.loads((ROOT / part / name).read_text(encoding="utf-8"))


def code(source, *tags):
    cell = {"cell_type": "code", "metadata": {"tags": list(tags)}, "source": source}
    return {**cell, "outputs": [], "execution_count": None}


def text_of(cell):
    return "".join(cell["source"])


def _last(part, words):
    return [text_of(cell) for cell in load(part)["cells"] if words in text_of(cell)][-1]


RIGHT_1, STUB_1 = (_last(part, "def move_rows(") for part in ("solutions", "exercises"))
RIGHT_2, GIVEN_2 = (_last(part, "def history_lengths(") for part in ("solutions", "exercises"))
SETUP = _last("exercises", "import numpy")
CHECK_1, CHECK_2 = 'check("00.1", move_rows)', 'check("00.2", history_lengths)'


def first_with(*lines):
    """An answer to the first exercise that consists of these lines."""
    return "\n    ".join(["@asc.jit\ndef move_rows(rows, n, offset):", *lines])


WRONG_1 = first_with("pass")


def notebook(first=RIGHT_1, second=RIGHT_2, *, setup=SETUP, check=CHECK_1, **metadata):
    """The exercise notebook, in which each of these cells is replaced by one, or by a list."""
    swaps = {STUB_1: first, GIVEN_2: second, SETUP: setup, CHECK_1: check}
    made, cells = load("exercises"), []
    for cell in made["cells"]:
        new = swaps.get(text_of(cell), cell)
        cells += new if isinstance(new, list) else [new]
    return bare(*cells, **metadata)


def bare(*cells, **metadata):
    cells = [code(cell) if isinstance(cell, str) else cell for cell in cells]
    made = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(made, ensure_ascii=False).encode()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def put_all(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def snapshot(folder):
    return {p: (p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in folder.rglob("*")}


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def commonest_failures(report):
    """The label under which a class report files each learner."""
    found = re.findall(r"<summary>(.*?)</summary><p>(.*?)</p>", report.read_text(encoding="utf-8"))
    return {html.unescape(name): label for label, names in found for name in names.split(", ")}
