"""From cells of text to int64 keys."""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b
from itertools import filterfalse

import numpy as np
from numpy.typing import NDArray

from ascend_sim.datasets.cells import Column
from ascend_sim.datasets.doubts import doubts_about_text
from ascend_sim.datasets.integers import EXPORT_AGAIN, INTEGER, damage, plain_forms
from ascend_sim.i18n import N_, Message, tr


def text_ids(strings: Iterable[str]) -> NDArray[np.int64]:
    """Return one int64 per string: the 8-byte BLAKE2b of its UTF-8, read little-endian.

    A string gets the same ID on every machine and in every run, which `hash()` does not promise.
    Strings are hashed exactly as given, spaces and letter case included.
    """
    if isinstance(strings, str | bytes) or not isinstance(strings, Iterable):
        raise TypeError(
            tr(
                "strings must be a list or other iterable of str, not one {type}; for a single ID "
                "write text_ids(['user_42'])",
                type=type(strings).__name__,
            )
        )
    digests = bytearray()
    for position, string in enumerate(strings):
        if not isinstance(string, str):
            raise TypeError(
                tr(
                    "strings[{position}] is {string!r}, not a str; drop it or convert it with "
                    "str()",
                    position=position,
                    string=string,
                )
            )
        digests += blake2b(string.encode("utf-8"), digest_size=8).digest()
    return np.frombuffer(digests, dtype="<i8").astype(np.int64)


def column_keys(column: Column, doubts: list[Message]) -> NDArray[np.int64]:
    """Keep the values of a column of integers, and hash any other column as text."""
    if not column.cells:
        doubts.append(N_("the column holds no IDs, so the result is empty."))
    others = list(filterfalse(INTEGER.fullmatch, column.cells))
    plain = plain_forms(others)
    unread = [cell for cell in others if cell not in plain]
    if unread and (fault := damage(unread[0])) and all(map(damage, unread)):
        raise ValueError(str(column.at(unread[0]) + fault))
    # Among words, a cell keeps its spelling.
    cells = [plain.get(c, c) for c in column.cells] if plain and not unread else column.cells
    strays = [cell for cell in others if cell not in plain or not INTEGER.fullmatch(plain[cell])]
    if not strays:
        keys = _integer_keys(column, cells)
        if rounding := _rounding(column, cells[:1000], keys[:1000].tolist()):
            doubts.append(rounding + EXPORT_AGAIN)
        return keys
    if all(cell[0] == "'" != cell[-1] for cell in strays):  # Excel's mark of a text cell
        cells = [cell.removeprefix("'") for cell in cells]
    doubts += doubts_about_text(column, strays)
    return text_ids(cells)


def _integer_keys(column: Column, plain: list[str]) -> NDArray[np.int64]:
    with suppress(ValueError, OverflowError):  # the usual case is far quicker by itself
        return np.fromiter(map(int, plain), np.int64, len(plain))
    bits = []
    for cell, form in zip(column.cells, plain, strict=True):
        digits = form.partition(".")[0].partition(",")[0]
        value = int(digits[:22])  # 22 characters are already out of range
        if digits != form and abs(value) > 2**53:
            fault = N_("It is a float above 2^53, which has lost digits.") + EXPORT_AGAIN
            raise ValueError(str(column.at(cell) + fault + N_("In pandas, pass dtype=str.")))
        if not -(2**63) <= value < 2**64:
            fault = N_("It does not fit in 64 bits. To hash such IDs as text, use text_ids.")
            raise ValueError(str(column.at(cell) + fault))
        bits.append(value % 2**64)
    return np.array(bits, dtype=np.uint64).view(np.int64)


def _rounding(column: Column, plain: list[str], values: list[int]) -> Message | None:
    """Rounded IDs are still integers. Their sign is more zeros at the end than chance explains."""
    long = [form for form in dict.fromkeys(plain) if form.lstrip("-")[15:].isdigit()]
    digits = [form.lstrip("-") for form in long]
    if sum(len(d) - 15 for d in digits) >= 6 and max(len(d.rstrip("0")) for d in digits) == 15:
        return column.at(column.cells[plain.index(long[0])]) + N_(
            "All the long IDs end in zeros after 15 digits, as if a spreadsheet had rounded them."
        )
    large = [v for v, form in zip(values, plain, strict=True) if abs(v) > 2**24 and "." in form]
    bits = [f"{abs(value):b}" for value in set(large)]
    zeros = sum(len(b) - 24 for b in bits) if len(bits) >= 3 else 0
    is_round = all(value % 100 == 0 for value in large)
    if zeros >= 12 and not is_round and 22 <= max(len(b.rstrip("0")) for b in bits) <= 24:
        return column.at(column.cells[values.index(large[0])]) + N_(
            "No ID has more than 24 significant bits, as if float32 had rounded the large ones."
        )
    return None
