"""The table that takes a Chinese lesson's labels back to English, for a machine with no font."""

import ast
import json
import re
from collections.abc import Iterator
from pathlib import Path

from notebook_files import read

from ascend_sim.i18n import columns
from ascend_sim.i18n.languages import LOCALE
from translating.chinese import HAN
from translating.notebooks import keyed_cells, pairs_in, translation_of
from translating.pieces import read_pieces

ROOT = Path(__file__).resolve().parents[2]
LABELS = LOCALE / "zh" / "labels.json"
_WIDEST = 80
_NEVER_DRAWN = re.compile(r"\s*(print\(|raise )")  # `interleaving` quotes an assertion


def write_labels() -> bool:
    """Returns whether the file has changed."""
    content = as_json(labels()).encode()
    if LABELS.exists() and LABELS.read_bytes() == content:
        return False
    LABELS.write_bytes(content)
    return True


def as_json(table: dict[str, str]) -> str:
    return json.dumps(table, ensure_ascii=False, indent=0, sort_keys=True) + "\n"


def labels() -> dict[str, str]:
    """Templates for `str.format`. Where two labels share their Chinese, the first is kept."""
    table: dict[str, str] = {}
    for folder in ("notebooks", "solutions"):
        for notebook in sorted((ROOT / folder).glob("*.ipynb")):
            for english, chinese in _pairs_of(notebook):
                table = templates_of(english, chinese) | table
    return table


def _pairs_of(notebook: Path) -> Iterator[tuple[str, str]]:
    pieces = read_pieces(translation_of(notebook))
    for key, cell in keyed_cells(read(notebook)):
        if cell.cell_type == "code":
            lines = [line for line in cell.source.splitlines() if not _NEVER_DRAWN.match(line)]
            pairs = pairs_in(pieces.get(key, "")).items()
            yield from (pair for pair in pairs if any(pair[0] in line for line in lines))


def templates_of(english: str, chinese: str) -> dict[str, str]:
    """From two strings as the source has them. Empty for a comment, a docstring or a sentence."""
    fields: list[str] = []
    old, new = _template(english, fields), _template(chinese, fields)
    if '"""' in english or not re.search(f"[{HAN}]", new) or re.search("[\n。]", new):
        return {}
    same_fields = set(re.findall(r"\{f\d+\}", old)) == set(re.findall(r"\{f\d+\}", new))
    return {new: old} if old and same_fields and columns(new) <= _WIDEST else {}


def _template(source: str, fields: list[str]) -> str:
    """Fields are numbered by their place in `fields`, which grows with each new one."""
    try:
        node = ast.parse(source, mode="eval").body
    except SyntaxError:
        return ""
    template = ""
    for part in node.values if isinstance(node, ast.JoinedStr) else [node]:
        if isinstance(part, ast.FormattedValue):
            if (code := ast.unparse(part.value)) not in fields:
                fields.append(code)
            template += f"{{f{fields.index(code)}}}"
        elif isinstance(part, ast.Constant) and isinstance(part.value, str):
            template += part.value.replace("{", "{{").replace("}", "}}")
    return template
