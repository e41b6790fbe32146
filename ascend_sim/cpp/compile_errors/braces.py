"""A brace that has no partner. Compilers complain far from it, often about the simulator's code."""

import re
from typing import NamedTuple

from ascend_sim.cpp.preprocessed import Preprocessed
from ascend_sim.trace.sites import Site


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
