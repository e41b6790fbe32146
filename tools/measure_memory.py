"""Run notebooks, each in a kernel of its own, and print that kernel's peak memory (Linux)."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).resolve().parent.parent
_REPORT = "print(open('/proc/self/status', encoding='utf-8').read())"


def peak_megabytes(path: Path) -> int:
    notebook = nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
    notebook.cells.append(nbformat.v4.new_code_cell(_REPORT))  # type: ignore[no-untyped-call]
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": path.parent}}).execute()
    status = notebook.cells[-1].outputs[0].text
    return int(status.partition("VmHWM:")[2].split()[0]) // 1024


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as on the hub
    course = [*sorted(ROOT.glob("notebooks/*.ipynb")), *sorted(ROOT.glob("solutions/*.ipynb"))]
    for path in [Path(word).resolve() for word in sys.argv[1:]] or course:
        if not path.is_file():
            sys.exit(f"There is no {path}. Name notebooks, or nothing for the whole course.")
        print(f"{peak_megabytes(path):5} MB  {path.parent.name}/{path.name}", flush=True)


if __name__ == "__main__":
    main()
