"""Read one column of IDs from a file."""

import csv
import os
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ascend_sim.datasets.keys import text_ids


def load_ids(path: str | os.PathLike[str], column: str | None = None) -> NDArray[np.int64]:
    """Return one int64 per non-empty cell of one column of a text, CSV, TSV or `.npy` file."""
    path = Path(path)
    if path.suffix == ".npy":
        return np.asarray(np.load(path)).astype(np.int64, casting="same_kind")
    integer = re.compile(r"-?(0|[1-9][0-9]*)(\.0)?")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [r for r in csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ",") if r]
    if len(rows[0]) == 1 and (path.suffix == ".txt" or integer.fullmatch(rows[0][0])):
        rows.insert(0, [""])
    if column is None and len(rows[0]) > 1:
        raise ValueError(f"{path.name} has several columns; pass column= one of {rows[0]}")
    index = 0 if column is None else rows[0].index(column)
    cells = [row[index] for row in rows[1:] if row[index]]
    if not all(map(integer.fullmatch, cells)):
        return text_ids(cells)
    return np.array([int(c.removesuffix(".0")) % 2**64 for c in cells], np.uint64).view(np.int64)
