"""The lines of a text file, and the refusal of what is not one."""

import re
from typing import NamedTuple

from ascend_sim.decoding import decode_text, detect_encoding
from ascend_sim.i18n import N_, tr

MAX_LINES = 5_000_000

_GARBLED = 0.7
_UNDECODED = re.compile("[\udc80-\udcff]")
_OTHER_FORMATS = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": N_(
        "this is not text but a workbook (.xlsx, .xls) or a zip. Save it as 'CSV UTF-8'."
    ),
    rb"\x1f\x8b|BZh91AY|\xfd7zXZ": N_(
        "this is not text but a gzip, bzip2 or xz archive. Unpack it first."
    ),
    rb"PAR1\x15|%PDF-|\{\\rtf": N_(
        "this is not text but a Parquet, PDF or RTF file. Export it as CSV or plain text."
    ),
}


class Text(NamedTuple):
    """`oddness` is the share of characters that nobody writes, if the text was taken for GBK."""

    lines: list[str]
    oddness: float

    def is_garbled(self, cell: str) -> bool:
        return not cell.isascii() and (self.oddness >= _GARBLED or bool(_UNDECODED.search(cell)))


def read_text(data: bytes, encoding: str | None) -> Text:
    for start, problem in _OTHER_FORMATS.items():
        if re.match(start, data):
            raise ValueError(str(problem))
    codec = encoding or detect_encoding(data)
    text = decode_text(data, codec)
    oddness = _oddness(text) if codec == "gb18030" and not encoding else 0
    if oddness >= _GARBLED and text.count("|") != data.count(b"|"):
        # Read as GBK, a foreign letter swallows the bar after it, and the columns shift.
        raise ValueError(tr("its encoding is unknown. Save it as UTF-8; load_ids takes encoding=."))
    # Joined files carry a byte-order mark each, and `copy` on Windows ends them with Ctrl-Z.
    text = re.sub("\r\r?\n|\r", "\n", text).replace("\n\ufeff", "\n")
    text = text.lstrip("\ufeff").removesuffix("\x1a").rstrip("\n")
    if control := re.search("[\x00-\x08]", text):
        line = text.count("\n", 0, control.start()) + 1
        raise ValueError(
            tr(
                "line {line} holds the control character {character!r}, so the file is binary or "
                "damaged, or is UTF-16 without a byte-order mark. Save it again as UTF-8; "
                "load_ids also takes encoding='utf-16-le'.",
                line=line,
                character=control[0],
            )
        )
    if re.match(r"(?i)\s*<(!doctype|html|\?xml)", text):
        raise ValueError(
            tr("this is a web page or XML. Download the raw file, or export it as CSV.")
        )
    if text.count("\n") >= MAX_LINES:
        raise ValueError(
            tr("it has more lines than the limit of {most:,}. Save fewer rows.", most=MAX_LINES)
        )
    lines = text.split("\n")
    if lines[0].startswith("```") and lines[-1].strip() == "```":  # pasted with its code fence
        lines[0] = lines[-1] = ""
    if not any(map(str.strip, lines)):
        raise ValueError(tr("the file is empty. Save or export it again."))
    return Text(lines, oddness)


def _oddness(text: str) -> float:
    sample = re.sub("[\x00-\x7f]+", "", text)[:20_000]
    if not sample or _UNDECODED.search(sample):
        return 1
    codes = [character.encode("gb18030") for character in sample]
    # GB2312's symbols and everyday characters; four-byte codes hardly ever arise by accident.
    common = sum(len(code) == 4 or (0xA1 <= code[0] <= 0xD7 and code[1] >= 0xA1) for code in codes)
    return 1 - common / len(sample)


def shown(text: str) -> str:
    """The text as a message quotes it."""
    text = _UNDECODED.sub("\ufffd", text)
    return repr(text if len(text) <= 60 else text[:57] + "...")
