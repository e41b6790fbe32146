"""A Chinese notebook, made from the English one and the translation that is kept beside it."""

import copy
import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from ascend_sim.course import cpp_cells
from translating import code
from translating.chinese import faults_of_style
from translating.docs import chinese_anchor
from translating.pieces import digests, faults_of_markdown, opening, read_pieces

SET_LANGUAGE = 'asc.set_language("zh")  # 提示、报错和图片都用中文'

_PAIR = re.compile(r"^- (.*)\n\+ (.*)$", re.MULTILINE)
_LINK = re.compile(r"(?<=\]\()[\w./-]+\.(?:ipynb|md|png)(?:#[\w-]+)?(?=\))")
_IMPORT = re.compile(r"^(?:import .*|from \S+ import (?:\([^)]*\)|.*))$", re.MULTILINE)


def translation_of(english: Path) -> Path:
    return english.parents[1] / "translations" / "zh" / english.parent.name / f"{english.stem}.md"


def chinese_path(english: Path) -> Path:
    return english.parent / "zh" / english.name


def keyed_cells(notebook: NotebookNode) -> Iterator[tuple[str, NotebookNode]]:
    return zip(digests(cell.source for cell in notebook.cells), notebook.cells, strict=True)


def phrases_of(cell: NotebookNode) -> list[str]:
    return code.phrases(cell.source, cpp_cells.holds_cpp(cell.source))


def pairs_in(piece: str) -> dict[str, str]:
    return {english.strip(): chinese.strip() for english, chinese in _PAIR.findall(piece)}


def faults_of(english: Path, notebook: NotebookNode) -> list[str]:
    """Each names its cell. `notebook` is what the file `english` holds."""
    pieces, faults = read_pieces(translation_of(english)), []
    name = f"{english.parent.name}/{english.name}"
    for number, (key, cell) in enumerate(keyed_cells(notebook), 1):
        place = f"{name}, cell {number} ({key}, {opening(cell.source)})"
        faults += [f"{place}: {fault}" for fault in _faults_of_cell(cell, pieces.pop(key, None))]
    return faults + [
        f"{name}: the English of {key} ({opening(piece)}) has changed or gone"
        for key, piece in pieces.items()
    ]


def _faults_of_cell(cell: NotebookNode, piece: str | None) -> list[str]:
    is_code = cell.cell_type == "code"
    needed = list(filter(code.needs_a_translation, phrases_of(cell))) if is_code else [cell.source]
    if piece is None:
        return ["it is new or has changed, and its translation has not"] if needed else []
    if not is_code:
        faults = faults_of_markdown(cell.source, piece)
        if sorted(_links(cell.source)) != sorted(_links(piece)):
            faults.append(f"it must link to {_links(cell.source)}, as the English does")
        return faults
    pairs, cpp = pairs_in(piece), cpp_cells.holds_cpp(cell.source)
    faults = [f"{phrase} has no translation" for phrase in needed if phrase not in pairs]
    faults += [f"the cell has no {phrase}" for phrase in pairs if phrase not in phrases_of(cell)]
    for old, new in pairs.items():
        if old != new:  # a pair of equals says that the phrase is a name
            faults += faults_of_style(
                *(re.sub(r"\{[^{}]*\}|\\n", "□", each) for each in (old, new))
            )
    if code.skeleton(code.with_phrases(cell.source, cpp, pairs), cpp) != code.skeleton(
        cell.source, cpp
    ):
        faults.append("the translation changes its code")
    return faults


def _links(text: str) -> list[str]:
    return [link for link in _LINK.findall(text) if not link.startswith("zh/")]


def in_chinese(english: Path, notebook: NotebookNode) -> NotebookNode:
    """Without outputs."""
    if faults := faults_of(english, notebook):
        raise ValueError("\n".join([f"update {translation_of(english)}:", *faults]))
    pieces, notebook = read_pieces(translation_of(english)), copy.deepcopy(notebook)
    for key, cell in list(keyed_cells(notebook)):
        if cell.cell_type == "code":
            pairs = pairs_in(pieces.get(key, ""))
            cell.source = code.with_phrases(cell.source, cpp_cells.holds_cpp(cell.source), pairs)
            cell.outputs, cell.execution_count = [], None
        else:
            cell.source = _LINK.sub(lambda link: _from_zh(link[0], english.parent), pieces[key])
    first = next(cell for cell in notebook.cells if cell.cell_type == "code")
    first.source = _speaking_chinese(first.source)
    return notebook


def _from_zh(link: str, folder: Path) -> str:
    """A translation has the English links. They lead to the Chinese edition, where there is one."""
    if not link.startswith("../"):
        return link
    name, _, anchor = link.partition("#")
    target = folder / name
    if target.suffix == ".ipynb" or chinese_path(target).exists():
        name = chinese_path(Path(name)).as_posix()
        anchor = anchor and chinese_anchor(target, anchor)
    return f"../{name}#{anchor}".removesuffix("#")


def _speaking_chinese(source: str) -> str:
    """So that the notebook speaks Chinese wherever it is opened."""
    if "import ascend_sim as asc" not in source:
        source = source.replace("from ascend_sim", "import ascend_sim as asc\nfrom ascend_sim", 1)
    *_, last = _IMPORT.finditer(source)
    return f"{source[: last.end()]}\n\n{SET_LANGUAGE}{source[last.end() :]}"
