"""What can be checked of Chinese prose: the glossary's terms, punctuation and spaces."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

GLOSSARY = Path(__file__).resolve().parents[2] / "docs" / "glossary.md"
HAN = "\u4e00-\u9fff"

_NOT_PROSE = re.compile(
    r"^```.*?^```|`[^`\n]+`|\$\$.*?\$\$|\$[^$\n]+\$|(?<=\])\([^)\s]*\)|<!--.*?-->|https?://\S+",
    re.MULTILINE | re.DOTALL,
)
_MARKS = {
    rf"[{HAN}][,;:?!](?!\w)|[{HAN}]\.(?![\w.])|[,;?!] ?[{HAN}]": "use full-width punctuation",
    rf"[{HAN}] ?\([^()]*[{HAN}]|\([{HAN}][^()]*\)": "use full-width brackets",
    rf"[{HAN}][A-Za-z0-9]|[A-Za-z0-9%][{HAN}]": "put a space between Chinese and Latin or digits",
    rf"[{HAN}，。；：？！、] [{HAN}（]|[{HAN}] [，。；：？！、）]": "remove the space",
}
_BOLD = re.compile(r"(?<!\*)\*\*([^*\n]+)\*\*(?!\*)")


def prose(text: str) -> str:
    """With a mark in place of code, formulas and addresses."""
    return _NOT_PROSE.sub("□", text)


def faults_of_style(english: str, chinese: str) -> list[str]:
    english, chinese = prose(english), prose(chinese)
    found = ((re.search(pattern, chinese), fix) for pattern, fix in _MARKS.items())
    faults = [f"{match[0]!r}: {fix}" for match, fix in found if match]
    faults += [f"{span!r}: move the punctuation out of the bold" for span in _broken_bold(chinese)]
    faults += [f"{wrong!r}: write {right}" for wrong, right in avoided() if wrong in chinese]
    if len(re.findall(r"\b[a-z]{2,} (?=[a-z]{2,}\b)", english)) > 2 and not re.search(
        f"[{HAN}]", chinese
    ):
        faults.append("it is not in Chinese")
    for term, words in terms():
        if term.search(english) and not any(word in chinese for word in words):
            faults.append(f"{term.search(english)[0]!r} is {' or '.join(words)} in the glossary")
    return faults


@cache
def terms() -> list[tuple[re.Pattern[str], list[str]]]:
    """Those that the glossary prints in bold, each with the ways to write it."""
    held = []
    for english, chinese, *_ in _rows("Term"):
        for term, words in zip(english.split(", "), chinese.split(", "), strict=False):
            if bold := _BOLD.fullmatch(words):
                pattern = rf"(?<![\w.(-]){re.escape(term)}s?(?![\w(-]|\.\w| =)"
                held.append((re.compile(pattern, re.IGNORECASE), bold[1].split(" / ")))
    return held


@cache
def avoided() -> list[tuple[str, str]]:
    return [(wrong, right) for right, wrongs in _rows("Write") for wrong in wrongs.split(", ")]


def _rows(heading: str) -> Iterator[list[str]]:
    text = GLOSSARY.read_text(encoding="utf-8")
    for table in re.findall(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", text, re.MULTILINE):
        yield from ([cell.strip() for cell in row.split("|")[1:-1]] for row in table.splitlines())


def _broken_bold(text: str) -> Iterator[str]:
    """Markdown shows the stars of `**好。**然后`, where they stand between a mark and a word."""
    for span in _BOLD.finditer(text):
        before, after = text[span.start() - 1 : span.start()], text[span.end() : span.end() + 1]
        opens_badly = before.isalnum() and not span[1][0].isalnum()
        if opens_badly or (after.isalnum() and not span[1][-1].isalnum()):
            yield span[0]
