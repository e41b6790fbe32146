"""Pack each learner's saved exercises into a new folder, for `ascend-sim grade`. Run it as root."""

import argparse
import os
import pwd
import subprocess
import sys
from pathlib import Path

import accounts

from ascend_sim.course import workfolder

_PATIENCE_SECONDS = 120
# Root opens nothing that a learner controls: a link could lead it to someone else's work.
_PACK = """
spare=$(mktemp -d) || exit
trap 'rm -rf "$spare"' EXIT
"$1" -I -m ascend_sim submit "$2" --name "$3" --out "$spare/work.zip" >/dev/null &&
    cat "$spare/work.zip"
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the folder to make")
    parser.add_argument("--owner", required=True, help="the account that will grade")
    args = parser.parse_args()
    if os.geteuid() != 0:
        sys.exit("Only root can collect from every learner. Run this with sudo.")
    learners, owner = accounts.learners(), accounts.find(args.owner)
    if not learners:
        sys.exit(f"Nobody is in the group {accounts.GROUP}. Add the class with add_learners.py.")
    if owner is None or owner.pw_uid == 0 or owner in learners:
        sys.exit(
            "Grading runs the learners' code, so --owner must be an account that is neither root "
            "nor a learner. Make one: useradd --create-home grader"
        )
    try:
        args.out.mkdir(mode=0o700)
    except OSError as error:
        sys.exit(f"Cannot make {args.out}: {error.strerror}. Name a new folder in an existing one.")

    collected = 0
    for learner in learners:
        try:
            work = _pack(learner)
        except (OSError, subprocess.TimeoutExpired) as error:
            print(f"{learner.pw_name}: not collected: {error}")
            continue
        with (args.out / f"{learner.pw_name}.zip").open("xb") as file:
            file.write(work)
            os.fchown(file.fileno(), owner.pw_uid, owner.pw_gid)
        collected += 1
    os.chown(args.out, owner.pw_uid, owner.pw_gid, follow_symlinks=False)
    print(f"Collected {collected} of {len(learners)} learners in {args.out}")


def _pack(learner: pwd.struct_passwd) -> bytes:
    folder = Path(learner.pw_dir, workfolder.DEFAULT)
    if not os.path.lexists(folder):
        raise OSError(f"there is no {folder}; it is made at their first login")
    packed = subprocess.run(
        ["sh", "-c", _PACK, "sh", sys.executable, folder, learner.pw_name],
        user=learner.pw_uid,
        group=learner.pw_gid,
        extra_groups=[],
        env={"HOME": learner.pw_dir, "PATH": os.defpath, "LANG": "C.UTF-8"},
        cwd="/",
        start_new_session=True,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=_PATIENCE_SECONDS,
    )
    if packed.returncode:
        raise OSError(packed.stderr.decode(errors="replace").strip())
    return packed.stdout


if __name__ == "__main__":
    main()
