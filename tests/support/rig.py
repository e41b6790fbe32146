"""What the slow tests share: missing tools, commands, fresh environments and grades."""

import csv
import os
import platform
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXERCISES = "exercises/00_tour.ipynb"
SOLVED = ROOT / "solutions" / "00_tour.ipynb"


def require(present, reason):
    if present:
        return
    if os.environ.get("ASCEND_SIM_REQUIRE_ALL"):
        pytest.fail(f"make test-full runs every test, but {reason}", pytrace=False)
    pytest.skip(reason)


def outside():
    """The environment, less what would lead Python back to the checkout."""
    return {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "VIRTUAL_ENV")}


def no_index():
    """The same, less every setting that gives pip or uv somewhere else to look."""
    env = {k: v for k, v in outside().items() if not k.startswith(("PIP_", "UV_"))}
    return {**env, "PIP_CONFIG_FILE": os.devnull, "PIP_NO_CACHE_DIR": "1"}


def run(*command, ok=True, env=None, **options):
    """Run a command, which must succeed or fail as `ok` says, and return all that it printed."""
    done = subprocess.run(
        [str(word) for word in command],
        env=env or outside(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        timeout=900,
        **options,
    )
    assert (done.returncode == 0) == ok, done.stdout
    return done.stdout


def marks(grades_csv):
    """For each learner, the set of values in the `passed` column."""
    found = {}
    for row in csv.DictReader(grades_csv.lstrip("\ufeff").splitlines()):
        found.setdefault(row["learner"], set()).add(row["passed"])
    return found


def linux():
    """This machine, as `wheel_folder.py --system` names it."""
    require(platform.system() == "Linux", "this is not Linux")
    return "linux-arm" if platform.machine() == "aarch64" else "linux"
