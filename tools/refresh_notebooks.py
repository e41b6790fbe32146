"""Run lessons and solutions, save their outputs, and generate exercises/ and the Chinese edition.

A notebook that fails is left as it was. With nothing changed, no file is written.
"""

from __future__ import annotations

import argparse
import os
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from notebook_files import exercise_from, read, tidied
from translating.labels import write_labels
from translating.notebooks import chinese_path, in_chinese, translation_of

from ascend_sim.viz.drawing.fonts import chinese_font

ROOT = Path(__file__).resolve().parents[1]
CELL_SECONDS = 120


def lessons_and_solutions() -> list[Path]:
    return [*sorted(ROOT.glob("notebooks/*.ipynb")), *sorted(ROOT.glob("solutions/*.ipynb"))]


def with_chinese(paths: list[Path]) -> Iterator[Path]:
    for path in map(Path.resolve, paths):
        yield path
        if translation_of(path).exists():
            yield chinese_path(path)


def refresh(path: Path) -> list[Path]:
    """Run one notebook and return the files that changed. One in zh/ is generated first."""
    language = "zh" if path.parent.name == "zh" else "en"
    english = path.parents[1] / path.name if language == "zh" else path
    if english.parent.name == "exercises":
        raise ValueError(f"exercises are generated: refresh solutions/{path.name} instead")
    before = english.read_bytes()
    notebook = tidied(read(english))
    exercises = english.parents[1] / "exercises" / path.name
    if language == "zh":
        if chinese_font() is None:
            raise ValueError("its pictures need a Chinese font; `ascend-sim doctor` names one")
        notebook, exercises = tidied(in_chinese(english, notebook)), chinese_path(exercises)
        path.parent.mkdir(exist_ok=True)
    exercise = exercise_from(notebook, language) if english.parent.name == "solutions" else None
    execute(notebook, path.parent)
    if english.read_bytes() != before:
        raise ValueError("it was edited while it ran; refresh it again")
    results = {path: tidied(notebook)}
    if exercise is not None:
        results[exercises] = exercise
    return [target for target, result in results.items() if _save(result, target)]


def execute(notebook: NotebookNode, folder: Path) -> None:
    # With no folders to search, `python3` can only mean the Python that runs this tool.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, km=manager, timeout=CELL_SECONDS, record_timing=False)
    environment = {**os.environ, "PYTHONHASHSEED": "0", "ASCEND_SIM_LANG": "en"}
    client.execute(cwd=str(folder), env=environment, cleanup_kc=True)


def _save(notebook: NotebookNode, path: Path) -> bool:
    nbformat.validate(notebook)
    content = (nbformat.writes(notebook) + "\n").encode()
    if path.exists() and path.read_bytes() == content:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return True


def _short_name(path: Path) -> str:
    return "/".join(path.parts[-3 if path.parent.name == "zh" else -2 :])


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="default: every lesson and solution")
    paths = parser.parse_args(argv).files or lessons_and_solutions()
    failed = False
    for path in with_chinese(paths):
        name, start = _short_name(path), time.perf_counter()
        try:
            changed = refresh(path)
        except (
            CellExecutionError,
            CellTimeoutError,
            DeadKernelError,
            OSError,
            ValueError,
            nbformat.ValidationError,
        ) as error:
            reason = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
            print(f"{name}: FAILED and left as it was: {reason}", file=sys.stderr)
            failed = True
        else:
            written = ", ".join(map(_short_name, changed))
            outcome = f"wrote {written}" if changed else "unchanged"
            print(f"{name}: ran in {time.perf_counter() - start:.0f} s, {outcome}")
    if any(path.resolve().is_relative_to(ROOT) for path in paths):
        write_labels()
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
