"""Record the digests of a released commit's files, by which later releases recognise them."""

import argparse
import io
import json
import subprocess
import tempfile
import zipfile
from pathlib import Path

from ascend_sim.course.grading.cells import code_of, read_cells
from ascend_sim.course.originals import PARTS, course_files, fresh_copy
from ascend_sim.course.origins import RELEASES, Release, file_digest

ROOT = Path(__file__).resolve().parents[1]


def digests(source: Path) -> Release:
    return {
        "files": {
            name: sorted({file_digest(name, fresh_copy(source / name, s)) for s in (True, False)})
            for name in course_files(source)
        },
        "code": {
            path.stem: list(code_of(read_cells(path.read_bytes())))
            for path in sorted(source.glob("exercises/*.ipynb"))
        },
    }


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
