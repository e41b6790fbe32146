"""Make an account for each login name in a file, and print the new passwords. Run it as root."""

import argparse
import os
import re
import secrets
import subprocess
import sys
from pathlib import Path

import accounts

from ascend_sim.course.choosing_language import for_a_command
from ascend_sim.decoding import decode_text
from ascend_sim.i18n import listed, set_language, tr

_LOGIN = re.compile(r"[a-z][a-z0-9_-]{0,30}")  # the hub lowers the case of what is typed
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is mistaken for another on paper


def main() -> None:
    set_language(for_a_command(None, None))
    parser = argparse.ArgumentParser(
        description=tr("Make an account for each login name, and print the new passwords.")
    )
    parser.add_argument("roster", type=Path, help=tr("a text file with one login name a line"))
    names = _read_names(parser.parse_args().roster)
    if os.geteuid() != 0:
        sys.exit(tr("Only root can make accounts. Run this with sudo."))
    known = {account.pw_name for account in accounts.learners()}
    if taken := [name for name in names if name not in known and accounts.find(name)]:
        sys.exit(
            tr(
                "Already accounts, but not learners: {names}. Choose other names, "
                "or let one in as it is: usermod -aG {group} NAME",
                names=listed(taken),
                group=accounts.GROUP,
            )
        )
    _run("groupadd", "--force", accounts.GROUP)
    for name in names:
        if name in known:
            print(
                tr("{name} is already a learner, and keeps their password.", name=name),
                file=sys.stderr,
            )
            continue
        password = "".join(secrets.choice(_LETTERS) for _ in range(12))
        private = ("--create-home", "--key", "HOME_MODE=0700")
        _run("useradd", *private, "--shell", "/bin/bash", "--groups", accounts.GROUP, name)
        _run("chpasswd", given=f"{name}:{password}\n")
        print(name, password, flush=True)


def _read_names(roster: Path) -> list[str]:
    try:
        lines = decode_text(roster.read_bytes()).splitlines()
    except (OSError, ValueError) as error:
        sys.exit(
            tr(
                "Cannot read {roster}: {error}. Give a UTF-8 file with one login name a line.",
                roster=roster,
                error=error,
            )
        )
    names = [line.strip() for line in lines if line.strip()]
    if not names:
        sys.exit(tr("{roster} is empty. Write one login name a line.", roster=roster))
    for name in names:
        if not _LOGIN.fullmatch(name):
            sys.exit(
                tr(
                    "{name!r} cannot be a login name. Use up to 31 of a-z, 0-9, _ and -, "
                    "starting with a letter, such as s2024001.",
                    name=name,
                )
            )
        if names.count(name) > 1:
            sys.exit(
                tr("{name} is listed twice. Give each learner a name of their own.", name=name)
            )
    return names


def _run(*command: str, given: str = "") -> None:
    try:
        subprocess.run(command, input=given.encode(), check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(
            tr(
                "{program} failed: {error} Fix that and run this again.",
                program=command[0],
                error=error,
            )
        )


if __name__ == "__main__":
    main()
