"""The words in code: its comments and strings, which a translation may replace line by line."""

import re
from collections.abc import Iterator, Mapping

_QUOTED = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_IN_PYTHON = re.compile(rf"""#[^\n]*|(?:\b[rbf]+)?(?:\"{{3}}.*?\"{{3}}|{_QUOTED})""", re.DOTALL)
_IN_CPP = re.compile(rf"//[^\n]*|/\*.*?\*/|{_QUOTED}", re.DOTALL)
_FIELD = re.compile(r"\{\{|\}\}|(\{(?:[^{}]|\{[^{}]*\})*\})")
_NOT_WORDS = re.compile(r"(###|//) (BEGIN|END) SOLUTION|# (hint|check)\(.*|# (noqa|fmt)\b.*")


def phrases(code: str, cpp: bool) -> list[str]:
    """Each line of a comment or a string that has a letter or punctuation in it."""
    lines = (line.strip() for token in _tokens(cpp).findall(code) for line in token.split("\n"))
    kept = (line for line in lines if not _NOT_WORDS.fullmatch(line))
    return list(dict.fromkeys(line for line in kept if re.search("[A-Za-z,:;]", _words_of(line))))


def needs_a_translation(phrase: str) -> bool:
    """A string of one word may be a label or a name, which only a translator can tell."""
    if phrase.startswith(("#", "//", "/*")):
        return bool(re.search(r"(?<![\w.])[A-Za-z][a-z]+(?![\w(\[])", phrase))
    return bool(re.search(r"[A-Za-z]{2}.* |\s.*[A-Za-z]{2}", _words_of(phrase)))


def with_phrases(code: str, cpp: bool, translations: Mapping[str, str]) -> str:
    def line_of(line: str) -> str:
        return line.replace(line.strip(), translations.get(line.strip(), line.strip()), 1)

    return _tokens(cpp).sub(lambda token: "\n".join(map(line_of, token[0].split("\n"))), code)


def skeleton(code: str, cpp: bool) -> str:
    """What a translation must leave as it is: the code, its lines, and what its f-strings show."""

    def bare(token: re.Match[str]) -> str:
        text = token[0]
        kind = "#" if text[0] in "#/" else '"'
        fields = sorted(_fields(text)) if re.match(r"r?f", text) else []
        return kind + "".join(fields) + "\n" * text.count("\n")

    return _tokens(cpp).sub(bare, code)


def _tokens(cpp: bool) -> re.Pattern[str]:
    return _IN_CPP if cpp else _IN_PYTHON


def _fields(text: str) -> Iterator[str]:
    """A field's width may change with the words around it, and so may a string inside it."""
    for field in filter(None, _FIELD.findall(text)):
        yield re.sub(r"[<>^]\d+|(?<=:)\d+(?=\}$)", "", re.sub(_QUOTED, "''", field)).replace(
            ":", ""
        )


def _words_of(phrase: str) -> str:
    """Of an f-string's fields, only the strings inside them are words."""
    if not re.match(r"""r?f["']""", phrase):
        return phrase
    return _FIELD.sub(lambda field: "".join(re.findall(_QUOTED, field[0])), phrase.lstrip("rf"))
