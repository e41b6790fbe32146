"""Record the digests of a released commit's files, by which later releases recognise them."""

import argparse
import io
import json
import subprocess
import tempfile
import zipfile
from pathlib import Path

from ascend_sim.course.grading.cells import code_of, read_cells
from ascend_sim.course.originals import CHINESE, PARTS, course_files, fresh_copy, original
from ascend_sim.course.origins import RELEASES, Release, file_digest
from ascend_sim.i18n import LANGUAGES

ROOT = Path(__file__).resolve().parents[1]


def digests(source: Path) -> Release:
    """Of each edition. The code of a Chinese notebook goes under a name such as zh/00_tour."""
    exercises = source / "exercises"
    return {
        "files": {name: _forms_of(source, name) for name in course_files(source)},
        "code": {
            path.relative_to(exercises).with_suffix("").as_posix(): list(
                code_of(read_cells(path.read_bytes()))
            )
            for path in sorted([*exercises.glob("*.ipynb"), *exercises.glob(f"{CHINESE}/*.ipynb")])
        },
    }


def _forms_of(source: Path, name: str) -> list[str]:
    editions = {original(source, name, language) for language in LANGUAGES}
    copies = (fresh_copy(path, solutions) for path in editions for solutions in (True, False))
    return sorted({file_digest(name, copy) for copy in copies})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", help="its short hash")
    commit = parser.parse_args().commit
    packed = subprocess.check_output(["git", "archive", "--format=zip", commit, *PARTS], cwd=ROOT)
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(io.BytesIO(packed)) as archive:
        archive.extractall(scratch)
        record = json.dumps(digests(Path(scratch)), indent=1)
    (RELEASES / f"{commit}.json").write_text(f"{record}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
