"""ziglang whatever else is installed, and stand-ins for compilers that go wrong."""

import shlex
import sys

from ascend_sim.cpp.discovery import ziglang
from tests.support.rig import require


def zig_for(target=None):
    found = ziglang(target)
    require(found, 'there is no ziglang; pip install -e ".[cpp]"')
    return found


def stand_in(path, body):
    """A program that runs this shell code."""
    require(sys.platform != "win32", "a stand-in for a compiler needs a POSIX shell")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n", "utf-8")
    path.chmod(0o700)
    return shlex.quote(str(path))
