"""Learners read English as a second language, so no text of theirs has these words."""

import ast
import json
import re

import pytest

from tests.support.solutions import ROOT

# Each with the word to use.
AVOIDED = {
    r"dear(er|est)?": "expensive",
    r"mend(s|ed|ing)?|cur(es?|ed|ing)|remed(y|ies)": "fix",
    r"spoil(s|t|ed)?": "damage, or make wrong",
    r"rubbish|garbage(?! collect)": "junk",
    r"granules?": "sector",
    r"(64|128) B lines?": "cache line, or sector",
    r"(stands?|waits?|are|is) in (one |a single |a )?line for": "wait in turn",
    r"ragged": "short, or unaligned",
    r"seams?": "boundary",
    r"thousand million": "billion",
    r"commonest": "most common",
    r"afresh|anew": "again",
    r"whilst|lest|amiss|whence|hitherto|fortnight": "an everyday word",
    r"cuts both ways|flat out|crossed wires|knock-out|by decree|premium": "plain words",
}


def avoided_in(text):
    found = (
        (re.search(rf"(?ia)(?<![\w`.-])(?:{words})(?![\w`-])", text), better)
        for words, better in AVOIDED.items()
    )
    return [f"{match[0]!r}: write {better}" for match, better in found if match]


def notebook_text(path):
    cells = json.loads(path.read_bytes())["cells"]
    outputs = (output for cell in cells for output in cell.get("outputs", ()))
    shown = (o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)
    return "\n".join(map("".join, [*(cell["source"] for cell in cells), *shown]))


def messages(path):
    """Its strings of several words, apart from docstrings."""
    nodes = list(ast.walk(ast.parse(path.read_bytes())))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    strings = (n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
    return "\n".join(text for text in strings if isinstance(text, str) and " " in text)


def page_text(path):
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("pattern", "text_of"),
    [
        ("notebooks/*.ipynb", notebook_text),
        ("solutions/*.ipynb", notebook_text),
        ("ascend_sim/**/*.py", messages),
        ("ascend_sim/**/*.html", page_text),
        ("docs/*.md", page_text),
        ("README.md", page_text),
    ],
)
def test_only_plain_words_are_used(pattern, text_of):
    found = {path.name: avoided_in(text_of(path)) for path in ROOT.glob(pattern)}
    assert found and {name: words for name, words in found.items() if words} == {}


def test_a_word_is_found_only_as_a_whole_word_of_prose():
    assert avoided_in("Dearest lines. Mend them.") == [
        "'Dearest': write expensive",
        "'Mend': write fix",
    ]
    assert avoided_in("We recommend `cure` and error.cure, to be secure.") == []
