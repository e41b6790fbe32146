"""From bytes to text, for every file that a user hands in. docs/id-files.md has the reasons."""

import json

from ascend_sim.i18n import tr

# GB18030 holds GBK. Each further candidate makes chardet misread some Chinese files.
_CANDIDATES = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "gb18030")


def detect_encoding(data: bytes) -> str:
    """The name of the codec that `decode_text` uses unless it is given one."""
    import chardet  # here, as `doctor` must start with no library installed

    found = chardet.detect(
        data,
        max_bytes=len(data) or 1,
        include_encodings=_CANDIDATES,
        no_match_encoding="gb18030",
        compat_names=False,
    )
    # chardet names none for what looks binary: UTF-16 with no mark, or a list from `ID3001` on.
    return found["encoding"] or json.detect_encoding(data)


def decode_text(data: bytes, encoding: str | None = None) -> str:
    """The text of UTF-8, GBK, UTF-16 or UTF-32; or of `encoding`.

    A byte that does not fit becomes a lone surrogate, as in `os.fsdecode`, so that it matters only
    where it is used. Broken UTF-16 or UTF-32, or an unknown `encoding`, raises `ValueError`.
    """
    encoding = encoding or detect_encoding(data)
    try:
        return data.decode(encoding, "surrogateescape").removeprefix("\ufeff")
    except LookupError:
        raise ValueError(
            tr(
                "there is no text encoding called {encoding!r}. "
                "Usual ones are 'utf-8', 'gbk', 'utf-16-le' and 'cp1252'.",
                encoding=encoding,
            )
        ) from None
    except UnicodeDecodeError as error:
        raise ValueError(
            tr(
                "the file starts as {encoding} text but breaks off at byte {byte:,}, "
                "so it is binary or damaged. Save it again as UTF-8.",
                encoding=encoding.upper(),
                byte=error.start,
            )
        ) from None
