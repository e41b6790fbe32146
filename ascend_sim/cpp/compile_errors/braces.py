"""A brace that lacks its partner or its `;`. Compilers complain far from it, often of our code."""

import re
from typing import NamedTuple

from ascend_sim.cpp.declarations import any_word, closing
from ascend_sim.cpp.preprocessed import Preprocessed
from ascend_sim.trace.sites import Site

_CLASS = re.compile(any_word("class", "struct") + r"\s+\w+\s*(?:final\s*)?(?::[^;{}()]*)?\{")
# The semicolon, or a variable of the class, or an attribute.
_AFTER_A_CLASS = re.compile(r"\s*(?:;|__attribute__|(?:const\s+)?[*&]*\w+\s*[;,=\[{(])")


class Brace(NamedTuple):
    opens: bool
    site: Site
    indent: int | None  # of its statement, if its line shows that


def lone_brace(source: Preprocessed) -> Brace | None:
    """Where the indentation shows which it is, that one."""
    if not (surplus := source.code.count("{") - source.code.count("}")):
        return None
    opened: list[Brace] = []
    for found in re.finditer("[{}]", source.code):
        brace = _brace(source, found)
        if brace.opens:
            opened.append(brace)
        elif not opened:
            return brace
        elif (start := opened.pop()).indent is not None and brace.indent is not None:
            if surplus > 0 and start.indent > brace.indent:
                return start
            if surplus < 0 and start.indent < brace.indent:
                return brace
    return opened[-1]


def unended_class(source: Preprocessed) -> Site | None:
    """The first line that ends with the closing brace of a class, where no `;` follows."""
    for found in _CLASS.finditer(source.code):
        end = closing(source.code, found.end() - 1)
        if end < len(source.code) and not _AFTER_A_CLASS.match(source.code, end + 1):
            number, line = source.line_at(end)
            site = source.sources[number].site(line)
            if site.text.partition("//")[0].rstrip().endswith("}"):
                return site
    return None


def _brace(source: Preprocessed, found: re.Match[str]) -> Brace:
    number, line = source.line_at(found.start())
    file, opens = source.sources[number], found[0] == "{"
    site, text = file.site(line), "".join(file.lines[line - 1 : line]).expandtabs(4)
    if opens:
        is_whole = text.count("(") == text.count(")")
        starts = is_whole and re.match(r"\w|\{|\} *else", site.text) is not None
    else:
        starts = site.text.startswith("}")
    return Brace(opens, site, len(text) - len(text.lstrip()) if starts else None)
