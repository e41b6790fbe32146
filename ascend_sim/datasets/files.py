"""Read one column of IDs from a file."""

import difflib
import io
import os
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ascend_sim.datasets.cells import Column
from ascend_sim.datasets.columns import read_column, read_list
from ascend_sim.datasets.keys import column_keys
from ascend_sim.datasets.lines import Text, read_text
from ascend_sim.datasets.printouts import read_printout
from ascend_sim.decoding import decode_text
from ascend_sim.i18n import N_, Message, tr

MAX_BYTES = 100_000_000

_NOT_TABLES = {".json", ".jsonl", ".ndjson", ".html", ".htm", ".xml", ".ipynb", ".yaml", ".yml"}


def load_ids(
    path: str | os.PathLike[str], column: str | None = None, *, encoding: str | None = None
) -> NDArray[np.int64]:
    """Return one int64 per non-empty cell of one column of a text, CSV, TSV or `.npy` file.

    A column of plain integers keeps its values (2^63 and above by their bits; `260.0` is 260).
    Any other column is text, and each cell is hashed as by `text_ids`, so `007` and `7` differ.

    `column` is a name from the header, in any letter case; a file with one column needs none.
    Unless `column` names one, a `.txt` file or a single column that starts with an integer has
    no header. The separator and any title above the header are detected, and so is the encoding,
    unless `encoding` names it. A table as a database shell or pandas prints it is read too.

    A damaged or ambiguous file, or one above 100 MB or 5,000,000 lines, raises `ValueError`.
    A file that can be read but probably not as you meant gives a warning.
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(
            tr(
                "path must be a file's name, not a {type}; for strings already in memory use "
                "text_ids(strings)",
                type=type(path).__name__,
            )
        )
    if column is not None and not isinstance(column, str):
        raise TypeError(
            tr("column must be a name from the header, as a str, not {column!r}", column=column)
        )
    if column is not None and not column.strip():
        raise ValueError(tr("column is empty; pass a name from the header, or leave it out"))
    if encoding is not None and not isinstance(encoding, str):
        raise TypeError(
            tr("encoding must be a name such as 'gbk', not {encoding!r}", encoding=encoding)
        )
    file = Path(os.path.expanduser(path))
    doubts: list[Message] = []
    try:
        keys = _read_keys(file, column, encoding, doubts)
    except ValueError as error:
        raise ValueError(_about(file, error)) from None
    if doubts:
        # Python shows a warning only once for each line; this shows it when a cell is run again.
        with warnings.catch_warnings():
            warnings.warn("\n".join(_about(file, doubt) for doubt in doubts), stacklevel=2)
    return keys


def _about(file: Path, text: object) -> str:
    return tr("{file}: {text}", file=file.name, text=text)


def _read_bytes(file: Path) -> bytes:
    if file.is_dir():
        raise IsADirectoryError(
            tr("'{file}' is a folder; give the path of one file in it", file=file)
        )
    if not file.exists():
        folder = file.absolute().parent
        names = os.listdir(folder) if folder.is_dir() else []
        near = difflib.get_close_matches(file.name, names, n=1)
        problem = N_("there is no file '{name}' in '{folder}'.", name=file.name, folder=folder)
        cure = N_("Check the name, or give the full path.")
        if near:
            cure = N_("Did you mean '{name}'?", name=near[0])
        raise FileNotFoundError(str(problem + cure))
    if not file.is_file():
        raise ValueError(tr("this is a device or a stream; save the IDs to an ordinary file first"))
    size = file.stat().st_size
    if size > MAX_BYTES:
        raise ValueError(
            tr(
                "the file has {size:,} bytes and the limit is {most} MB. Save its first rows, or "
                "the ID column alone, as a smaller file.",
                size=size,
                most=MAX_BYTES // 10**6,
            )
        )
    return file.read_bytes()


def _read_keys(
    file: Path, name: str | None, encoding: str | None, doubts: list[Message]
) -> NDArray[np.int64]:
    data, suffix = _read_bytes(file), file.suffix.lower()
    if suffix in _NOT_TABLES:
        raise ValueError(
            tr("{suffix} files are not read. Save the IDs as CSV, or one to a line.", suffix=suffix)
        )
    if suffix == ".npy" or data.startswith(np.lib.format.MAGIC_PREFIX):
        if name is not None:
            raise ValueError(
                tr("a .npy array has no named columns; leave out column={name!r}", name=name)
            )
        array = _read_array(data)
        if array.dtype.kind in "iu":
            return array.astype(np.int64)
        cells = array.tolist()
        if array.dtype.kind == "S":
            cells = [decode_text(cell, encoding or "utf-8") for cell in cells]
        text, column = Text([], 0), Column.of(enumerate(cells), is_array=True)
    else:
        text = read_text(data, encoding)
        printout = read_printout(text.lines, name, doubts)
        if suffix == ".txt" and name is None and not printout.header_line:
            column = read_list(printout.lines, doubts)
        else:
            default = "\t" if suffix in (".tsv", ".tab") else ","
            column = read_column(printout, name, default, doubts)
        doubts += printout.doubts_about(column)
    foreign = [cell for cell in column.cells if not cell.isascii()]
    cure = N_("Pass the file's encoding, as in encoding='cp1252', or save it as UTF-8.")
    if garbled := next(filter(text.is_garbled, foreign), None):
        raise ValueError(str(column.at(garbled) + N_("It is garbled.") + cure))
    if foreign and text.oddness > 0.25:
        doubts.append(column.at(foreign[0]) + N_("It was read as GBK, which may be wrong.") + cure)
    return column_keys(column, doubts)


def _read_array(data: bytes) -> NDArray[np.generic]:
    stream = io.BytesIO(data)
    try:
        array: NDArray[np.generic] = np.lib.format.read_array(stream, allow_pickle=False)
    except Exception:  # NumPy lets through whatever Python's parser makes of a damaged header
        raise ValueError(
            tr(
                "this is not a NumPy array file, or it is damaged or cut short, or it holds "
                "objects. Save integers or strings with np.save, or name it .csv or .txt if it is "
                "text."
            )
        ) from None
    if stream.read(1):
        raise ValueError(
            tr("more data follows the array. Join the IDs, and save them as one array.")
        )
    if array.dtype.kind not in "iuUS":
        raise ValueError(
            tr(
                "the array holds {dtype}, not integers or strings. Build it as int64 or str from "
                "the original data: floats lose the digits of long IDs.",
                dtype=array.dtype,
            )
        )
    if array.squeeze().ndim > 1:
        raise ValueError(
            tr(
                "the array has shape {shape}, so several columns. Save one, as ids[:, 0], or all "
                "of them, as ids.ravel().",
                shape=array.shape,
            )
        )
    return array.ravel()
