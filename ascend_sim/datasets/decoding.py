"""From a file's bytes to its lines of text."""

import codecs
import re

MAX_LINES = 5_000_000

_SAVE_AS_CSV = "Save the sheet as 'CSV UTF-8' and load that."
_UNPACK = "Unpack it and load the file inside."
_BINARY_FORMATS = {
    b"PK\x03\x04": f"a zip archive (.xlsx, .ods, .npz or .zip). {_SAVE_AS_CSV} Or unpack it.",
    b"\xd0\xcf\x11\xe0": f"an Excel .xls or other Office file. {_SAVE_AS_CSV}",
    b"\x1f\x8b": f"a gzip archive. {_UNPACK}",
    b"BZh91AY": f"a bzip2 archive. {_UNPACK}",
    b"\xfd7zXZ": f"an xz archive. {_UNPACK}",
    b"PAR1\x15": "a Parquet file. Export the ID column as CSV.",
    b"%PDF-": "a PDF document. Export the IDs as CSV from their source.",
    b"{\\rtf": "rich text (RTF). Save it as plain text.",
}
# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_WIDE_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROL = re.compile("[\x00-\x08]")
_WEB_PAGE = re.compile(r"\s*<(!doctype|html|\?xml)", re.IGNORECASE)


def decode_lines(data: bytes) -> tuple[list[str], bool]:
    """Return the lines, and whether their encoding is a doubtful guess.

    Bytes of no known encoding become lone surrogates: they matter only in the column that is read.
    """
    for magic, description in _BINARY_FORMATS.items():
        if data.startswith(magic):
            raise ValueError(f"this is not text but {description}")
    text, doubtful = _decode(data)
    # Joined files carry a byte-order mark each, and `copy` on Windows ends them with Ctrl-Z.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.lstrip("\ufeff").replace("\n\ufeff", "\n").removesuffix("\x1a").rstrip("\n")
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise ValueError(
            f"line {line} holds the control character {control[0]!r}, so the file is binary or "
            "damaged. Export the IDs again as CSV or plain text."
        )
    if _WEB_PAGE.match(text):
        raise ValueError("this is a web page or XML. Download the raw file, or export it as CSV.")
    if text.count("\n") >= MAX_LINES:
        raise ValueError(
            f"the file has more lines than the limit of {MAX_LINES:,}. "
            "Save its first rows as a smaller file."
        )
    lines = text.split("\n")
    if lines[0].startswith("```") and lines[-1].strip() == "```":  # pasted with its code fence
        lines[0] = lines[-1] = ""
    if not any(map(str.strip, lines)):
        raise ValueError("the file is empty. Save or export the IDs again.")
    return lines, doubtful


def _decode(data: bytes) -> tuple[str, bool]:
    if encoding := _wide_encoding(data):
        try:
            return data.decode(encoding), False
        except UnicodeDecodeError as error:
            raise ValueError(
                f"the file starts as {encoding.upper()} text but breaks off at byte "
                f"{error.start:,}, so it is binary or damaged. Save it again as UTF-8."
            ) from None
    try:
        return data.decode("utf-8"), False
    except UnicodeDecodeError:
        pass
    if not data.startswith(codecs.BOM_UTF8) and not _is_mostly_utf8(data):
        try:
            text = data.decode("gb18030")
        except UnicodeDecodeError:
            pass
        else:
            # Other code pages often decode as GBK too, but into characters that nobody writes.
            rare = _share_of_rare_characters(text)
            if rare < 0.7:
                return text, rare > 0.25
    return data.decode("utf-8", "surrogateescape"), False


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _WIDE_MARKS.items():
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero byte of each digit, separator and line end.
    head = data[:4096]
    if head.count(0) * 100 < len(head):
        return None
    readings = {name: head.decode(name, "ignore") for name in ("utf-16-le", "utf-16-be")}
    plain = {name: len(re.findall("[\t\n\r -~]", text)) for name, text in readings.items()}
    best = max(plain, key=plain.__getitem__)
    if plain[best] * 2 <= head.count(0) or _CONTROL.search(readings[best]):
        return None
    # Stray zeros in ordinary text are few, and leave most of its line ends one byte wide.
    line_ends = len(re.findall("[\r\n]", readings[best]))
    has_wide_lines = line_ends > 1 and line_ends * 2 > head.count(b"\n") + head.count(b"\r")
    return best if has_wide_lines or head.count(0) * 5 >= len(head) else None


def _is_mostly_utf8(data: bytes) -> bool:
    """Whether this is UTF-8 with a few broken bytes, which GBK would garble from end to end."""
    text = _non_ascii_sample(data.decode("utf-8", "replace"))
    broken = text.count("\ufffd")
    return sum(character >= "\u0800" for character in text) - broken > broken or (
        len(text) > 10 * broken
    )


def _share_of_rare_characters(text: str) -> float:
    sample = _non_ascii_sample(text)
    codes = [character.encode("gb18030") for character in sample]
    # GB2312's symbols and everyday characters; four-byte codes hardly ever arise by accident.
    common = sum(len(code) == 4 or (0xA1 <= code[0] <= 0xD7 and code[1] >= 0xA1) for code in codes)
    return 1 - common / len(sample)


def _non_ascii_sample(text: str) -> str:
    return re.sub("[\x00-\x7f]+", "", text)[:20_000]
