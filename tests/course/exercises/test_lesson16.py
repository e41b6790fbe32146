"""Every version of the capstone equals plain NumPy, and the tuning pays."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import datasets
from tests.support.solutions import ROOT, run_source, solution
from tests.support.thorough import thorough


@cache
def lesson():
    """The lesson's definitions, without the cells that measure."""
    cells = json.loads((ROOT / "notebooks" / "16_capstone.ipynb").read_bytes())["cells"]
    namespace = {"__name__": "__main__"}
    for number, cell in enumerate(cell for cell in cells if cell["cell_type"] == "code"):
        source = "".join(cell["source"]).partition("\nlean = ")[0]
        if number < 2 or ("def " in source and "viz." not in source):
            run_source(source, namespace, f"<capstone cell {number}>")
    return namespace


def fmix64(key):
    key %= 2**64
    for factor in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        key = (key ^ key >> 33) * factor % 2**64
    return key ^ key >> 33


@pytest.mark.parametrize(
    "text",
    [
        "",
        "0\n",
        "-1\n9223372036854775807\n-9223372036854775808\n" * 30,
        "书\nb\n007\n书\n" * 50,
    ],
    ids=["empty", "zero", "extremes", "text"],
)
def test_each_version_on_an_id_file(text, tmp_path):
    path, names = tmp_path / "ids.txt", lesson()
    path.write_text(text, encoding="utf-8")
    clicks = datasets.load_ids(path) if text else np.zeros(0, np.int64)
    ids, mask, table, grads = batch = names["make_batch"](clicks)
    rows, updated = [fmix64(key) % len(table) for key in clicks.tolist()], table.copy()
    for row, gradient in zip(rows, grads, strict=True):
        updated[row] -= 0.5 * gradient
    assert all(map(np.array_equal, names["in_numpy"](*batch), (table[rows], updated)))
    for version in ("textbook", "direct", "fused"):
        names["profile"](names[version], batch)  # it compares with in_numpy
    out, stepped = solution("16_capstone")["train_step"](ids, mask, table.copy(), grads)
    assert np.array_equal(out, table[rows]) and np.array_equal(stepped, updated)


@thorough
def test_the_tuned_form_is_faster_whatever_the_guessed_64_bit_factor():
    names = lesson()
    for factor in (1, 4):
        with asc.simulate(replace(asc.CHIPS["950"], vector_64bit_factor=factor)):
            start, tuned = (
                names["total"](names["profile"](names[v], names["batch"]))
                for v in ("textbook", "fused")
            )
        assert start > 2 * tuned
