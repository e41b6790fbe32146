"""English prose in the source that is not marked for translation."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from translating.messages import marked_arguments

EXEMPTION = "# not prose"  # on a line of a statement whose strings are code, patterns or data
_PROSE = re.compile(r"(?<![\w.%-])[A-Za-z][a-z]+[,:]? (?:\{\} )?[a-z]+\b|\{\} [a-z]{3,}\b")


def unmarked_in(path: Path) -> Iterator[tuple[int, str]]:
    source = path.read_text(encoding="utf-8")
    if path.suffix == ".html":
        yield from _in_a_page(source)
        return
    exempt = {n for n, line in enumerate(source.splitlines(), 1) if EXEMPTION in line}
    yield from _in_code(ast.parse(source), exempt)


def _in_code(node: ast.AST, exempt: set[int]) -> Iterator[tuple[int, str]]:
    if _is_not_for_users(node, exempt):
        return
    if text := _text_of(node):
        if _PROSE.search(text):
            yield node.lineno, text
        if isinstance(node, ast.JoinedStr):
            for part in node.values:
                yield from _in_code(part, exempt) if isinstance(part, ast.FormattedValue) else ()
        return
    marked = [each for each in marked_arguments(node) if isinstance(each, ast.Constant)]
    context = node.args[:1] if marked and node.func.id == "Np_" else []
    for child in ast.iter_child_nodes(node):
        if child not in marked + context:
            yield from _in_code(child, exempt)


def _text_of(node: ast.AST) -> str:
    if isinstance(node, ast.JoinedStr):
        return "".join(_text_of(part) or "{}" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _is_not_for_users(node: ast.AST, exempt: set[int]) -> bool:
    match node:
        case ast.Expr(value=ast.Constant()) | ast.Assert():
            return True
        case ast.Call(func=ast.Attribute(value=ast.Name(id="re"))):
            return True
        case ast.stmt() if not hasattr(node, "body"):
            return not exempt.isdisjoint(range(node.lineno, node.end_lineno + 1))
    return isinstance(node, ast.Constant | ast.JoinedStr) and node.lineno in exempt


def _in_a_page(source: str) -> Iterator[tuple[int, str]]:
    passed_over = (
        r"\{%[-+]? trans\b.*?endtrans [-+]?%\}|<(style|script)\b.*?</\1>|"
        r"\{#.*?#\}|\{%.*?%\}|\{\{.*?\}\}|<code>.*?</code>|&\w+;"
    )
    bare = re.sub(passed_over, lambda found: "\n" * found[0].count("\n"), source, flags=re.DOTALL)
    bare = re.sub(r"<[^>]*>", _what_a_tag_shows, bare)
    for number, line in enumerate(bare.splitlines(), 1):
        if re.search(r"[A-Za-z]{2}", line):
            yield number, line.strip()


def _what_a_tag_shows(tag: re.Match[str]) -> str:
    shown = re.findall(r'\b(?:title|alt|aria-label)="([^"\n]*)"', tag[0])
    return " ".join(shown) + "\n" * tag[0].count("\n")
