"""Make an account for each login name in a file, and print the new passwords. Run it as root."""

import argparse
import os
import re
import secrets
import subprocess
import sys
from pathlib import Path

import accounts

from ascend_sim.decoding import decode_text

_LOGIN = re.compile(r"[a-z][a-z0-9_-]{0,30}")  # the hub lowers the case of what is typed
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is mistaken for another on paper


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roster", type=Path, help="a text file with one login name a line")
    names = _read_names(parser.parse_args().roster)
    if os.geteuid() != 0:
        sys.exit("Only root can make accounts. Run this with sudo.")
    known = {account.pw_name for account in accounts.learners()}
    if taken := [name for name in names if name not in known and accounts.find(name)]:
        sys.exit(
            f"Already accounts, but not learners: {', '.join(taken)}. Choose other names, "
            f"or let one in as it is: usermod -aG {accounts.GROUP} NAME"
        )
    _run("groupadd", "--force", accounts.GROUP)
    for name in names:
        if name in known:
            print(f"{name} is already a learner, and keeps their password.", file=sys.stderr)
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
        sys.exit(f"Cannot read {roster}: {error}. Give a UTF-8 file with one login name a line.")
    names = [line.strip() for line in lines if line.strip()]
    if not names:
        sys.exit(f"{roster} is empty. Write one login name a line.")
    for name in names:
        if not _LOGIN.fullmatch(name):
            sys.exit(
                f"{name!r} cannot be a login name. Use up to 31 of a-z, 0-9, _ and -, "
                "starting with a letter, such as s2024001."
            )
        if names.count(name) > 1:
            sys.exit(f"{name} is listed twice. Give each learner a name of their own.")
    return names


def _run(*command: str, given: str = "") -> None:
    try:
        subprocess.run(command, input=given.encode(), check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{command[0]} failed: {error} Fix that and run this again.")


if __name__ == "__main__":
    main()
