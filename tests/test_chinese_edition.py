"""The Chinese is complete and current: the catalogue, the notebooks and the manual."""

import gettext
import io
import re
from urllib.parse import unquote

import pytest
from notebook_files import read, tidied
from translating import docs, messages, notebooks
from translating.unmarked import unmarked_in

from ascend_sim.course.exercises import catalogue
from ascend_sim.i18n import speaking, translated
from tests.support.solutions import ROOT

SOURCES = sorted([*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("solutions/*.ipynb")])
LINK = re.compile(r"(?<=\]\()(?!https?:)([\w./-]+\.\w+)?(?:#([^)\s]+))?(?=\))")


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: p.relative_to(ROOT).as_posix())


def test_no_prose_in_the_source_bypasses_translation():
    found = [
        f"{path.relative_to(ROOT)}, line {line}: {text!r}"
        for path in messages.sources()
        for line, text in unmarked_in(path)
    ]
    assert found == []


def test_every_message_has_a_current_translation_with_the_same_fields():
    template = messages.extracted()
    assert len(template) > 3000
    assert messages.faults_of(messages.read_catalogue(), template) == [], "run `make messages`"


def test_the_compiled_catalogue_is_current():
    def entries(compiled):
        found = gettext.GNUTranslations(io.BytesIO(compiled))._catalog
        return {key: text for key, text in found.items() if key}  # the header names Babel's version

    fresh = messages.as_mo(messages.read_catalogue())
    assert entries(messages.MO.read_bytes()) == entries(fresh), "run `make messages`"


@each(SOURCES)
def test_a_chinese_notebook_is_what_its_translation_generates(path):
    english = read(path)
    assert notebooks.faults_of(path, english) == [], "see docs/translating.md"
    made, saved = tidied(notebooks.in_chinese(path, english)), read(notebooks.chinese_path(path))
    assert [c.source for c in saved.cells] == [c.source for c in made.cells], "run `make notebooks`"


@each(sorted(ROOT.glob("exercises/zh/*.ipynb")))
def test_a_chinese_statement_matches_the_catalogue(path):
    levels = {"drill": "小练习", "core": "必做", "extra": "选做", "project": "项目"}
    text = "\n".join(cell.source for cell in read(path).cells)
    entries = [entry for entry in catalogue().values() if entry.id.startswith(path.name[:2])]
    with speaking("zh"):
        openings = [
            f"## {e.id} {translated(e.title)}\n\n*{levels[e.level]} · {e.minutes} 分钟 · "
            for e in entries
        ]
    assert openings and [opening for opening in openings if opening not in text] == []


@each(docs.pages())
def test_a_chinese_page_is_current(path):
    assert docs.faults_of(path) == [], "see docs/translating.md"


@each(
    sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("*/zh/*.ipynb")])
    + SOURCES
)
def test_links_lead_to_a_heading_of_the_same_edition(path):
    if path.suffix == ".md":
        text = path.read_text(encoding="utf-8")
    else:
        text = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    in_chinese = path.parent.name == "zh" or path.name == "README.zh.md"
    broken = []
    for name, anchor in LINK.findall(re.sub(r"(?ms)^```.*?^```|`[^`\n]+`", "", text)):
        target = path.parent / name if name else path
        if not target.exists() or (in_chinese and notebooks.chinese_path(target).exists()):
            broken.append(name)
        elif anchor and target.suffix == ".md":
            anchors = map(docs.anchor_of, docs.keyed_sections(target).values())
            broken += [f"{name}#{anchor}"] * (unquote(anchor) not in anchors)
    assert broken == []
