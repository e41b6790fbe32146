"""Print the English that has no translation yet, each piece under the marker for its Chinese."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from notebook_files import read
from translating import code, docs, notebooks
from translating.pieces import marker, read_pieces


def english_pieces(path: Path) -> Iterator[tuple[str, str]]:
    if path.suffix == ".md":
        yield from docs.keyed_sections(path).items()
        return
    for key, cell in notebooks.keyed_cells(read(path)):
        if cell.cell_type != "code":
            yield key, cell.source
        elif phrases := notebooks.phrases_of(cell):
            notes = (" " if code.needs_a_translation(p) else " (if it is a label)" for p in phrases)
            yield key, "\n".join(f"- {p}\n+{note}" for p, note in zip(phrases, notes, strict=True))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="English notebooks or pages")
    parser.add_argument("--check", action="store_true", help="list the faults instead")
    arguments, faults = parser.parse_args(), []
    for path in map(Path.resolve, arguments.files):
        is_page = path.suffix == ".md"
        target = (docs if is_page else notebooks).translation_of(path)
        if arguments.check:
            faults += docs.faults_of(path) if is_page else notebooks.faults_of(path, read(path))
            continue
        done = read_pieces(target)
        print(f"For {target.relative_to(docs.ROOT)}:\n")
        for key, text in english_pieces(path):
            print(f"{marker(key)}\n{text}\n\n" * (key not in done), end="")
    print(*faults, sep="\n", end="\n" * bool(faults))
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
