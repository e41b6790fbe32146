import functools
import sys

import pytest

from tests.support.rig import ROOT, run


@pytest.fixture(scope="session")
def wheels(tmp_path_factory):
    """Makes a folder of wheels, once for each set of arguments."""

    @functools.cache
    def make(system, python, *flags):
        out = tmp_path_factory.mktemp(system) / "离线 wheels"
        tool = ROOT / "tools" / "wheel_folder.py"
        print(run(sys.executable, tool, out, "--system", system, "--python", python, *flags))
        return out

    return make
