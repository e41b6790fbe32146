"""The ways in which programs and people write an integer, and which of them lose it."""

import re
from itertools import filterfalse

from ascend_sim.i18n import N_, Message

# `260.0` is how pandas writes an integer in a column with gaps; `260,0` where commas are decimal.
INTEGER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:[.,]00?)?")
DIGITS = re.compile(r"-?[0-9]+")
MISSING = frozenset(
    {"na", "n/a", "<na>", "nan", "null", "none", "\\n", "-", "?"}
    | {"#n/a", "#ref!", "#value!", "#name?", "#num!", "#div/0!"}  # Excel's errors
)
_INVISIBLE = "\u200b\u2060\ufeff\u200e\u200f\u202a\u202c\u202d"
EXPORT_AGAIN = N_("Export the IDs again from their source, with the column formatted as text.")

_TO_ASCII = (
    {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)}  # the full-width forms
    | str.maketrans("\u2212\u2018\u2019\u201c\u201d、。", "-''\"\",;")
    | dict.fromkeys(map(ord, _INVISIBLE))
)
_WRAPPED = re.compile(r"""(=?['"`] *)?(-?[0-9](?:[0-9.eE+]++|,(?=[0-9]))*+)(?(1)['"`]?) *[,;]?""")
_FLOAT = re.compile(r"(-?[1-9][0-9]*|-?0)[.,]([0-9]*)(?:[eE]\+?([0-9]{1,3}))?")
# A hexadecimal ID such as `15363e12` has neither a point nor a sign, and a float has one or both.
SCIENTIFIC = re.compile(r"-?[0-9]+(?:[.,][0-9]+[eE][+-]?|[eE]\+)[0-9]+")
_GROUPED = re.compile(
    r"-?[1-9][0-9]{0,2}([,.'\u2019 \u00a0\u202f])[0-9]{3}(?:\1[0-9]{3})*(?:[.,]00?)?"
    r"|-?[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
)
_IP_ADDRESS = re.compile(r"(?:[12][0-9]{2}\.){3}[12][0-9]{2}")


def plain_form(cell: str) -> str | None:
    """The integer that the cell spells, in ASCII digits; with `.0` if it has been a float.

    None if it spells none, or if some of its digits are in doubt.
    """
    wrapped = _WRAPPED.fullmatch(cell if cell.isascii() else cell.translate(_TO_ASCII))
    if not wrapped:
        return None
    number = wrapped[2]
    if DIGITS.fullmatch(number) or INTEGER.fullmatch(number):
        return number
    parts = _FLOAT.fullmatch(number)
    if not parts or _GROUPED.fullmatch(number) or ("," in number and not parts[3]):
        return None
    digits, point = parts[1] + parts[2], len(parts[1]) + int(parts[3] or 0)
    is_whole = point <= min(len(digits), 22) and not digits[point:].strip("0")
    # 2^53 itself is also what 2^53 + 1 is rounded to.
    is_exact = is_whole and (not parts[3] or abs(int(digits[:point])) < 2**53)
    return f"{int(digits[:point])}.0" if is_exact else None


def plain_forms(cells: list[str]) -> dict[str, str]:
    """Of those cells that have one. Words are passed over first, which is quicker."""
    unlettered = filterfalse(re.compile("[a-df-z]").search, cells)
    return {cell: form for cell in unlettered if (form := plain_form(cell))}


def is_number(cell: str) -> bool:
    """Whether the cell is a whole number, however it is written."""
    return bool(INTEGER.fullmatch(cell) or plain_form(cell) or damage(cell))


def damage(cell: str) -> Message | None:
    """What has been done to this number, and the fix; None if it is not such a cell."""
    if SCIENTIFIC.fullmatch(cell) and not plain_form(cell):
        if float(cell.replace(",", ".")) % 1 > 0:
            return N_("It is a fraction, not an ID. Check that this is the right column.")
        return (
            N_("It is in scientific notation, and a spreadsheet or a float may have lost digits.")
            + EXPORT_AGAIN
            + N_("With np.savetxt, pass fmt='%d'.")
        )
    if _GROUPED.fullmatch(cell) and not _IP_ADDRESS.fullmatch(cell):
        return N_(
            "It seems to have thousands separators. Save the column as plain digits; or, if the "
            "marks are part of the IDs, pass the cells to text_ids."
        )
    return None
