"""Run lessons and solutions, save their outputs, and generate exercises/ from solutions/.

A notebook that fails is left as it was. With nothing changed, no file is written.
"""

from __future__ import annotations

import argparse
import os
import re
import sys
import time
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from notebook_files import exercise_from, read, tidied

ROOT = Path(__file__).resolve().parents[1]
CELL_SECONDS = 120


def lessons_and_solutions() -> list[Path]:
    return [*sorted(ROOT.glob("notebooks/*.ipynb")), *sorted(ROOT.glob("solutions/*.ipynb"))]


def refresh(path: Path) -> list[Path]:
    """Run one notebook and return the files that changed."""
    if path.parent.name == "exercises":
        raise ValueError(f"exercises are generated: refresh solutions/{path.name} instead")
    before = path.read_bytes()
    notebook = tidied(read(path))
    exercise = exercise_from(notebook) if path.parent.name == "solutions" else None
    execute(notebook, path.parent)
    if path.read_bytes() != before:
        raise ValueError("it was edited while it ran; refresh it again")
    results = {path: tidied(notebook)}
    if exercise is not None:
        results[path.parent.parent / "exercises" / path.name] = exercise
    return [target for target, result in results.items() if _save(result, target)]


def execute(notebook: NotebookNode, folder: Path) -> None:
    # With no folders to search, `python3` can only mean the Python that runs this tool.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, km=manager, timeout=CELL_SECONDS, record_timing=False)
    client.execute(cwd=str(folder), env={**os.environ, "PYTHONHASHSEED": "0"}, cleanup_kc=True)


def _save(notebook: NotebookNode, path: Path) -> bool:
    nbformat.validate(notebook)
    content = (nbformat.writes(notebook) + "\n").encode()
    if path.exists() and path.read_bytes() == content:
        return False
    path.parent.mkdir(exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return True


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="default: every lesson and solution")
    paths = parser.parse_args(argv).files or lessons_and_solutions()
    failed = False
    for path in paths:
        name, start = f"{path.resolve().parent.name}/{path.name}", time.perf_counter()
        try:
            changed = refresh(path.resolve())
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
            written = ", ".join(f"{file.parent.name}/{file.name}" for file in changed)
            outcome = f"wrote {written}" if changed else "unchanged"
            print(f"{name}: ran in {time.perf_counter() - start:.0f} s, {outcome}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
