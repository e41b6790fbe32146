"""From cells of text to int64 keys."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from ascend_sim.datasets.lines import shown

# `260.0` is how pandas writes an integer in a column with gaps; `260,0` where commas are decimal.
_INTEGER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:[.,]00?)?")
MISSING = frozenset({"na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n", "-", "?"})

# A hexadecimal ID such as `15363e12` has neither a point nor a sign, and a float has one or both.
_SCIENTIFIC = re.compile(r"-?[0-9]+(?:[.,][0-9]+[eE]\+?|[eE]\+)[0-9]+")
_GROUPED = re.compile(
    r"-?[1-9][0-9]{0,2}([,.'\u2019 \u00a0\u202f])[0-9]{3}(?:\1[0-9]{3})*(?:[.,]00?)?"
    r"|-?[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
)
_IP_ADDRESS = re.compile(r"(?:[12][0-9]{2}\.){3}[12][0-9]{2}")
_DIGITS = re.compile(r"-?[0-9]+")
_LOOSE_ACCENT = re.compile("[A-Za-z][\u0300-\u0304\u0308\u030a\u030c\u0327]")
_EXPORT_AGAIN = "Export the IDs again from their source, with the column formatted as text."


@dataclass
class Column:
    """The non-empty cells of a column, and where in the file each one is."""

    cells: list[str] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    unit: str = "line"

    @classmethod
    def of(cls, cells: Iterable[tuple[int, str]], unit: str = "line") -> "Column":
        column = cls(unit=unit)
        for place, cell in cells:
            column.add(place, cell)
        return column

    def add(self, place: int, cell: str) -> None:
        cell = cell.strip()
        if cell.startswith('="') and cell.endswith('"'):  # how exports shield digits from Excel
            cell = cell[2:-1]
        if cell:
            self.cells.append(cell)
            self.places.append(place)

    def at(self, cell: str) -> str:
        return f"{self.unit} {self.places[self.cells.index(cell)]} has {shown(cell)}"


def is_number(cell: str) -> bool:
    """Whether the cell is a whole number, however it is written."""
    return bool(_INTEGER.fullmatch(cell) or _DIGITS.fullmatch(cell) or damage(cell))


def damage(cell: str) -> str | None:
    """What a spreadsheet has done to this integer, and the cure; None if it is not such a cell."""
    if _SCIENTIFIC.fullmatch(cell):
        return (
            "is in scientific notation: a spreadsheet or a float has rounded it and lost digits. "
            + _EXPORT_AGAIN
        )
    if _GROUPED.fullmatch(cell) and not _IP_ADDRESS.fullmatch(cell):
        return (
            "seems to have thousands separators. Save the column as plain digits; or, if the "
            "marks are part of the IDs, pass the cells to text_ids."
        )
    return None


def text_ids(strings: Iterable[str]) -> NDArray[np.int64]:
    """Return one int64 per string: the 8-byte BLAKE2b of its UTF-8, read little-endian.

    A string gets the same ID on every machine and in every run, which `hash()` does not promise.
    Strings are hashed exactly as given, spaces and letter case included.
    """
    if isinstance(strings, str | bytes) or not isinstance(strings, Iterable):
        raise TypeError(
            f"strings must be a list or other iterable of str, not one {type(strings).__name__}; "
            "for a single ID write text_ids(['user_42'])"
        )
    digests = bytearray()
    for position, string in enumerate(strings):
        if not isinstance(string, str):
            raise TypeError(
                f"strings[{position}] is {string!r}, not a str; drop it or convert it with str()"
            )
        digests += blake2b(string.encode("utf-8"), digest_size=8).digest()
    return np.frombuffer(digests, dtype="<i8").astype(np.int64)


def column_keys(column: Column, doubts: list[str]) -> NDArray[np.int64]:
    """Keep the values of a column of integers, and hash any other column as text."""
    if not column.cells:
        doubts.append("the column holds no IDs, so the result is empty.")
    others = [cell for cell in column.cells if not _INTEGER.fullmatch(cell)]
    if not others:
        return _integer_keys(column, doubts)
    if all(map(damage, others)):
        raise ValueError(f"{column.at(others[0])}, which {damage(others[0])}")
    if doubt := _doubt_about_text(column, others):
        doubts.append(doubt)
    return text_ids(column.cells)


def _integer_keys(column: Column, doubts: list[str]) -> NDArray[np.int64]:
    bits = []
    for cell in column.cells:
        digits = cell.partition(".")[0].partition(",")[0]
        value = int(digits[:22])  # 22 characters are already out of range
        if digits != cell and abs(value) > 2**53:
            raise ValueError(
                f"{column.at(cell)}, a float above 2^53, which has lost digits. {_EXPORT_AGAIN} "
                "In pandas, read it with dtype=str."
            )
        if not -(2**63) <= value < 2**64:
            raise ValueError(
                f"{column.at(cell)}, which does not fit in 64 bits. "
                "To hash such IDs as text, pass the cells to text_ids."
            )
        bits.append(value % 2**64)
    # Excel keeps 15 digits of a number and writes zeros for the rest.
    long = {cell.lstrip("-"): cell for cell in column.cells[:1000] if len(cell.lstrip("-")) > 16}
    kept = [len(digits.rstrip("0")) for digits in long]
    if len(long) >= 3 and max(kept) == 15:
        doubts.append(
            f"{column.at(next(iter(long.values())))}, and the other long IDs also end in zeros "
            f"after 15 digits, as if a spreadsheet had rounded them. {_EXPORT_AGAIN}"
        )
    return np.array(bits, dtype=np.uint64).view(np.int64)


def _doubt_about_text(column: Column, others: list[str]) -> str | None:
    """Why hashing this column as text may not be what its owner expects."""
    if rounded := next(filter(_SCIENTIFIC.fullmatch, others), None):
        return f"{column.at(rounded)}, which was hashed as text but {damage(rounded)}"
    if garbled := next((cell for cell in others if "\ufffd" in cell), None):
        return f"{column.at(garbled)}, garbled by an earlier conversion. Export the IDs again."
    if broken := next((cell for cell in others if "\n" in cell), None):
        return f"{column.at(broken)}, read as one ID. If it is several, remove the stray quotes."
    if apart := next(filter(_LOOSE_ACCENT.search, others), None):
        return (
            f"{column.at(apart)}, with its accent stored as a separate character, so its key "
            "differs from that of the usual spelling. Normalise the file to NFC if they must agree."
        )
    # Codes of one fixed width are often all digits by chance; that is no sign of a stray cell.
    if len(set(map(len, column.cells))) == 1 and all(map(str.isalnum, others)):
        return None
    strays = [cell for cell in others if not _DIGITS.fullmatch(cell)]
    integers = len(column.cells) - len(others)
    only_gaps = all(cell.casefold() in MISSING for cell in others)
    if strays and integers and (only_gaps or integers >= 2 * len(others)):
        cure = "delete or correct such cells"
        if column.places[column.cells.index(strays[0])] == 1 and column.unit == "line":
            cure = "delete that line, or pass it as column= if it is a header"
        return (
            f"{column.at(strays[0])}, which is not an integer, so the whole column was hashed "
            f"as text, its {integers:,} integers included. To keep their values, {cure}."
        )
    return None
