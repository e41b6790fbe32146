"""A command as this user can type it, whether or not their environment is active."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig

_SCRIPTS = sysconfig.get_path("scripts")
_SHELLS_PATH = os.environ.get("PATH", "")  # before `put_on_the_path` changes it


def typed(*words: str) -> str:
    """`ascend-sim` and these words, quoted for the system's shell."""
    own = shutil.which("ascend-sim", path=_SCRIPTS)
    program = [own] if own else [sys.executable, "-m", "ascend_sim"]
    if own and shutil.which("ascend-sim", path=_SHELLS_PATH) == own:
        program = ["ascend-sim"]
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([*program, *words])


def put_on_the_path() -> None:
    """So that `!ascend-sim` works in the notebooks of a server that this process starts."""
    os.environ["PATH"] = os.pathsep.join(filter(None, [_SCRIPTS, _SHELLS_PATH]))
