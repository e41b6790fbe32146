"""Read one column of IDs from a file."""

import difflib
import io
import math
import os
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ascend_sim.datasets.columns import read_column, read_list
from ascend_sim.datasets.decoding import decode_lines
from ascend_sim.datasets.keys import Column, column_keys

MAX_BYTES = 100_000_000

_NOT_TABLES = {".json", ".jsonl", ".ndjson", ".html", ".htm", ".xml", ".ipynb", ".yaml", ".yml"}


def load_ids(path: str | os.PathLike[str], column: str | None = None) -> NDArray[np.int64]:
    """Return one int64 per non-empty cell of one column of a text, CSV, TSV or `.npy` file.

    A column of plain integers keeps its values (2^63 and above by their bits; `260.0` is 260).
    Any other column is text, and each cell is hashed as by `text_ids`, so `007` and `7` differ.

    `column` is a name from the header, in any letter case; a file with one column needs none.
    Unless `column` names one, a `.txt` file or a single column that starts with an integer has
    no header. The encoding, the separator and any title above the header are detected.

    A damaged or ambiguous file, or one above 100 MB or 5,000,000 lines, raises `ValueError`.
    A file that can be read but probably not as you meant gives a warning.
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(
            f"path must be a file's name, not a {type(path).__name__}; "
            "for strings already in memory use text_ids(strings)"
        )
    if column is not None and not isinstance(column, str):
        raise TypeError(f"column must be a name from the header, as a str, not {column!r}")
    if column is not None and not column.strip():
        raise ValueError("column is empty; pass a name from the header, or leave it out")
    file = Path(os.path.expanduser(path))
    doubts: list[str] = []
    try:
        keys = _parse(_read_bytes(file), file.suffix.lower(), column, doubts)
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None
    if doubts:
        warnings.warn(f"{file.name}: " + " Also, ".join(doubts), stacklevel=2)
    return keys


def _read_bytes(file: Path) -> bytes:
    if file.is_dir():
        raise IsADirectoryError(f"'{file}' is a folder; give the path of one file in it")
    if not file.exists():
        folder = file.absolute().parent
        names = os.listdir(folder) if folder.is_dir() else []
        near = difflib.get_close_matches(file.name, names, n=1)
        cure = f"Did you mean '{near[0]}'?" if near else "Check the name, or give the full path."
        raise FileNotFoundError(f"there is no file '{file.name}' in '{folder}'. {cure}")
    if not file.is_file():
        raise ValueError("this is a device or a pipe; save the IDs to an ordinary file first")
    size = file.stat().st_size
    if size > MAX_BYTES:
        raise ValueError(
            f"the file has {size:,} bytes and the limit is {MAX_BYTES // 10**6} MB. "
            "Save its first rows, or the ID column alone, as a smaller file."
        )
    return file.read_bytes()


def _parse(data: bytes, suffix: str, name: str | None, doubts: list[str]) -> NDArray[np.int64]:
    if suffix == ".npy" or data.startswith(np.lib.format.MAGIC_PREFIX):
        if name is not None:
            raise ValueError(f"a .npy array has no named columns; leave out column={name!r}")
        return _array_keys(data, doubts)
    if suffix in _NOT_TABLES:
        raise ValueError(f"{suffix} files are not read. Save the IDs as CSV, or one to a line.")
    lines, encoding_is_doubtful = decode_lines(data)
    if suffix == ".txt" and name is None:
        column = read_list(lines, doubts)
    else:
        column = read_column(lines, name, "\t" if suffix in (".tsv", ".tab") else ",", doubts)
    if encoding_is_doubtful and not all(map(str.isascii, column.cells)):
        example = column.at(next(cell for cell in column.cells if not cell.isascii()))
        doubts.append(
            f"the file was read as GBK, so {example}. If that is garbled, save it as UTF-8."
        )
    return column_keys(column, doubts)


def _array_keys(data: bytes, doubts: list[str]) -> NDArray[np.int64]:
    # The header is judged first, so that nothing is unpickled or allocated on its word.
    stream, npy = io.BytesIO(data), np.lib.format
    try:
        first_version = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
        shape, _, dtype = read_header(stream)
    except Exception:  # NumPy lets through whatever Python's parser makes of a damaged header
        raise ValueError(
            "this is not a NumPy array file, or its header is damaged. Write it with np.save, "
            "or name it .csv or .txt if it is text."
        ) from None
    if dtype.kind == "f":
        raise ValueError(
            f"the array holds {dtype.name}, and floats lose the digits of long IDs. Build it as "
            "int64 from the original data; if the IDs are small, save ids.astype(np.int64)."
        )
    if dtype.kind not in "iuUS" or not dtype.itemsize:
        raise ValueError(
            f"the array holds {dtype}, not integers or strings. "
            "Save the IDs alone, as np.array(ids, dtype=np.int64) or np.array(ids, dtype=str)."
        )
    if sum(size != 1 for size in shape) > 1:
        raise ValueError(
            f"the array has shape {shape}, so several columns. Save one, as ids[:, 0], "
            "or all of them, as ids.ravel()."
        )
    count, body = math.prod(shape), stream.read()
    if len(body) != count * dtype.itemsize:
        raise ValueError(
            f"the header promises {count * dtype.itemsize:,} bytes of IDs and {len(body):,} "
            "follow: the file is cut short or was appended to. Copy or save it again."
        )
    array = np.frombuffer(body, dtype)
    if dtype.kind in "iu":
        return array.astype(np.int64)
    column = Column(unit="index")
    for index, cell in enumerate(array.tolist()):
        column.add(index, cell.decode("utf-8", "surrogateescape") if dtype.kind == "S" else cell)
    return column_keys(column, doubts)
