"""The messages in the source, and the gettext catalogue of their translations."""

import ast
import io
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from babel.messages import Catalog, Message, mofile, pofile
from babel.messages.extract import extract_from_file

from ascend_sim.course.figures.lesson19 import COMMENT, HEADER
from ascend_sim.i18n.languages import DOMAIN, LOCALE
from translating.chinese import faults_of_style

PACKAGE, ROOT = LOCALE.parent, LOCALE.parents[1]
PO = LOCALE / "zh" / "LC_MESSAGES" / f"{DOMAIN}.po"
MO = PO.with_suffix(".mo")

# By a function's name, which of its arguments are messages.
WITH_FIELDS = {"N_": [0], "tr": [0], "Nn_": [0, 1], "trn": [0, 1], "Np_": [1]}
WITHOUT_FIELDS = {
    "translated": [0],
    "exercise": [1],
    "hints": [0, 1, 2],
    "Question": [0],
    "Option": [0, 1],
}
_BRACES = "python-brace-format"
_PERCENT_FIELD = re.compile(r"%(?:\(\w+\))?[sdr]")
_HEADER = "# The Chinese of ascend-sim's messages. `make messages` updates and compiles this file."


class Marked(NamedTuple):
    id: str | tuple[str, ...]
    context: str | None = None
    has_fields: bool = False


def marked_arguments(node: ast.AST) -> list[ast.expr]:
    name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
    places = (WITH_FIELDS | WITHOUT_FIELDS).get(name, [])
    return [node.args[place] for place in places if place < len(node.args)]


def marked_in(path: Path) -> Iterator[Marked]:
    if path == HEADER:
        yield from map(Marked, COMMENT.findall(path.read_text(encoding="utf-8")))
        return
    if path.suffix == ".html":
        options = {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}
        for _, text, _, context in extract_from_file(
            "jinja2.ext:babel_extract", path, options=options
        ):
            yield Marked(text, context)
        return
    # Babel's own reader of Python takes only one message from a call, and `hints` has three.
    calls = filter(marked_arguments, ast.walk(ast.parse(path.read_bytes())))
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        name = call.func.id
        texts = [each.value for each in marked_arguments(call) if isinstance(each, ast.Constant)]
        if name in WITHOUT_FIELDS:
            yield from map(Marked, texts)
        elif texts:
            context = call.args[0].value if name == "Np_" else None
            yield Marked(tuple(texts) if texts[1:] else texts[0], context, has_fields=True)


def sources() -> list[Path]:
    package = (path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".html"))
    return sorted([*package, *ROOT.glob("hub/*.py"), ROOT / "tools" / "get_compiler.py"])


def new_catalogue(locale: str | None = None) -> Catalog:
    day = datetime(2026, 12, 31, tzinfo=UTC)  # fixed, so that only a change of text changes a file
    return Catalog(
        locale,
        project="ascend-sim",
        version="",
        header_comment=_HEADER,
        msgid_bugs_address=" ",
        last_translator=" ",
        language_team=" ",
        creation_date=day,
        revision_date=day,
        fuzzy=False,
    )


def extracted() -> Catalog:
    template = new_catalogue()
    for path in (*sources(), HEADER):
        place = (path.relative_to(ROOT).as_posix(), None)
        for each in marked_in(path):
            entry = template.add(each.id, locations=[place], context=each.context)
            entry.flags -= {"python-format", _BRACES}  # Babel guesses these from the text
            entry.flags |= {_BRACES} if each.has_fields else set()
    return template


def read_catalogue() -> Catalog:
    return pofile.read_po(io.BytesIO(PO.read_bytes()), abort_invalid=True)


def as_po(catalogue: Catalog) -> bytes:
    out = io.BytesIO()
    pofile.write_po(out, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
    return out.getvalue()


def as_mo(catalogue: Catalog) -> bytes:
    out = io.BytesIO()
    mofile.write_mo(out, catalogue)
    return out.getvalue()


def texts_of(entry: Message) -> tuple[str, str]:
    """English and Chinese. Chinese has one form, which stands for the English plural too."""
    if entry.pluralizable:
        return entry.id[1], entry.string[0] if entry.string else ""
    return entry.id, entry.string or ""


def faults_of_entry(entry: Message, has_fields: bool) -> list[str]:
    english, chinese = texts_of(entry)
    if not chinese or entry.fuzzy:
        return ["its English has changed" if chinese else "it has no translation"]
    try:
        wanted, given = (_fields(text, has_fields) for text in (english, chinese))
    except ValueError as error:
        return [f"a brace is wrong: {error}"]
    counts = {f for f in given | wanted if entry.pluralizable and f.startswith("{count")}
    if not wanted <= given <= wanted | counts:
        return [f"the fields differ: {sorted(wanted ^ given)}"]
    if entry.pluralizable and _fields(entry.id[0], has_fields) - counts != wanted - counts:
        return ["its singular has other fields, so Chinese needs two messages"]
    lost = sorted(
        name for name in _code_in(english) if name not in _without_fields(chinese) + chinese
    )
    faults = [f"this code is missing: {lost}"] if lost else []
    return faults + faults_of_style(*(_without_fields(text) for text in (english, chinese)))


def has_fields(entry: Message) -> bool:
    return _BRACES in entry.flags


def _fields(text: str, in_braces: bool) -> set[str]:
    parts = Formatter().parse(text) if in_braces else ()
    named = {f"{{{name}!{how}:{spec}}}" for _, name, spec, how in parts if name is not None}
    return named.union(_PERCENT_FIELD.findall(text))


def _without_fields(text: str) -> str:
    return re.sub(r"\{\w[^{}]*\}|%(?:\(\w+\))?[sdr]", "0", text)


def _code_in(text: str) -> set[str]:
    """C++'s spelling is made from these, and it leaves a field between backticks as it is."""
    names = re.findall(r"\b(?:asc|np)\.\w[\w.]*\w|\b[A-Za-z]\w*_\w+", _without_fields(text))
    return {*re.findall(r"`[^`]+`", text), *names}


def faults_of(catalogue: Catalog, template: Catalog) -> list[str]:
    """Each names the file and the English of its message."""
    faults = []
    for wanted in filter(lambda entry: entry.id, template):
        entry = catalogue.get(wanted.id, wanted.context)
        entry = entry if entry and texts_of(entry)[0] == texts_of(wanted)[0] else wanted
        place = f"{wanted.locations[0][0]}: {texts_of(wanted)[0]!r}"
        faults += [f"{place}: {fault}" for fault in faults_of_entry(entry, has_fields(wanted))]
    gone = (entry for entry in catalogue if entry.id and not template.get(entry.id, entry.context))
    return faults + [f"{entry.id!r}: the source no longer has it" for entry in gone]
