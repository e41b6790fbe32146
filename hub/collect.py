"""Pack each learner's saved exercises into a new folder, for `ascend-sim grade`. Run it as root."""

import argparse
import os
import pwd
import subprocess
import sys
from pathlib import Path

import accounts

from ascend_sim.course import workfolder
from ascend_sim.course.choosing_language import for_a_command
from ascend_sim.course.errors import os_reason
from ascend_sim.i18n import set_language, tr

_PATIENCE_SECONDS = 120
# Root opens nothing that a learner controls: a link could lead it to someone else's work.
_PACK = """
spare=$(mktemp -d) || exit
trap 'rm -rf "$spare"' EXIT
"$1" -I -m ascend_sim submit "$2" --name "$3" --out "$spare/work.zip" >/dev/null &&
    cat "$spare/work.zip"
"""  # not prose


def main() -> None:
    set_language(for_a_command(None, None))
    parser = argparse.ArgumentParser(
        description=tr("Pack each learner's saved exercises into a new folder.")
    )
    parser.add_argument("out", type=Path, help=tr("the folder to make"))
    parser.add_argument("--owner", required=True, help=tr("the account that will grade"))
    args = parser.parse_args()
    if os.geteuid() != 0:
        sys.exit(tr("Only root can collect from every learner. Run this with sudo."))
    learners, owner = accounts.learners(), accounts.find(args.owner)
    if not learners:
        sys.exit(
            tr(
                "Nobody is in the group {group}. Add the class with add_learners.py.",
                group=accounts.GROUP,
            )
        )
    if owner is None or owner.pw_uid == 0 or owner in learners:
        sys.exit(
            tr(
                "Grading runs the learners' code, so --owner must be an account that is neither "
                "root nor a learner. Make one: useradd --create-home grader"
            )
        )
    try:
        args.out.mkdir(mode=0o700)
    except OSError as error:
        sys.exit(
            tr(
                "Cannot make {folder}: {reason}. Name a new folder in an existing one.",
                folder=args.out,
                reason=os_reason(error),
            )
        )

    collected = 0
    for learner in learners:
        try:
            work = _pack(learner)
        except (OSError, subprocess.TimeoutExpired) as error:
            print(tr("{name}: not collected: {error}", name=learner.pw_name, error=error))
            continue
        with (args.out / f"{learner.pw_name}.zip").open("xb") as file:
            file.write(work)
            os.fchown(file.fileno(), owner.pw_uid, owner.pw_gid)
        collected += 1
    os.chown(args.out, owner.pw_uid, owner.pw_gid, follow_symlinks=False)
    print(
        tr(
            "Collected {count} of {total} learners in {folder}",
            count=collected,
            total=len(learners),
            folder=args.out,
        )
    )


def _pack(learner: pwd.struct_passwd) -> bytes:
    folder = Path(learner.pw_dir, workfolder.DEFAULT)
    if not os.path.lexists(folder):
        raise OSError(tr("there is no {folder}; it is made at their first login", folder=folder))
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
