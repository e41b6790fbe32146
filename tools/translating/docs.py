"""The Chinese pages of the manual. Each section stands under the digest of its English."""

import re
from pathlib import Path

from translating.pieces import digests, faults_of_markdown, opening, read_pieces

ROOT = Path(__file__).resolve().parents[2]
ONLY_IN_ENGLISH = ("architecture.md", "fidelity.md", "performance.md", "translating.md")

_HEADING = re.compile(r"^```.*?^```|^(#+ )", re.MULTILINE | re.DOTALL)


def pages() -> list[Path]:
    manual = sorted(ROOT.glob("docs/*.md"))
    return [ROOT / "README.md", *(page for page in manual if page.name not in ONLY_IN_ENGLISH)]


def translation_of(page: Path) -> Path:
    return (
        page.with_suffix(".zh.md") if page.name == "README.md" else page.parent / "zh" / page.name
    )


def keyed_sections(page: Path) -> dict[str, str]:
    text = page.read_text(encoding="utf-8-sig")
    starts = [found.start() for found in _HEADING.finditer(text) if found[1]]
    ends = [*starts[1:], len(text)]
    sections = [text[start:end].strip() for start, end in zip(starts, ends, strict=True)]
    return dict(zip(digests(sections), sections, strict=True))


def faults_of(page: Path) -> list[str]:
    """Each names its section."""
    pieces, faults = read_pieces(translation_of(page)), []
    for key, english in keyed_sections(page).items():
        stale = ["it is new or has changed, and its translation has not"]
        found = faults_of_markdown(english, pieces.pop(key)) if key in pieces else stale
        faults += [f"{page.name}, {opening(english)} ({key}): {fault}" for fault in found]
    return faults + [
        f"{page.name}: the English of {key} ({opening(piece)}) has changed or gone"
        for key, piece in pieces.items()
    ]


def anchor_of(section: str) -> str:
    """As GitHub makes it from a heading."""
    heading = section.partition("\n")[0].lstrip("# ")
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def chinese_anchor(page: Path, anchor: str) -> str:
    pieces = read_pieces(translation_of(page))
    sections = keyed_sections(page).items()
    found = (pieces[key] for key, text in sections if anchor_of(text) == anchor and key in pieces)
    return next(map(anchor_of, found), anchor)
