"""Run notebooks, each in a kernel of its own, and print that kernel's peak memory (Linux)."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import nbformat
from notebook_files import read
from refresh_notebooks import execute, lessons_and_solutions

_REPORT = "print(open('/proc/self/status', encoding='utf-8').read())"


def peak_mb(status: str) -> int:
    """The peak resident memory in the text of a /proc/PID/status."""
    return int(status.partition("VmHWM:")[2].split()[0]) // 1024


def measure(path: Path) -> int:
    notebook = read(path)
    notebook.cells.append(nbformat.v4.new_code_cell(_REPORT))  # type: ignore[no-untyped-call]
    execute(notebook, path.parent)
    return peak_mb(notebook.cells[-1].outputs[0].text)


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as on the hub
    for path in [Path(word).resolve() for word in sys.argv[1:]] or lessons_and_solutions():
        if not path.is_file():
            sys.exit(f"There is no {path}. Name notebooks, or nothing for the whole course.")
        print(f"{measure(path):5} MB  {path.parent.name}/{path.name}", flush=True)


if __name__ == "__main__":
    main()
