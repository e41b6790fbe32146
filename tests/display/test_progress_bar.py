"""The progress bar that notebooks save."""

import subprocess
import sys

import numpy as np

import ascend_sim as asc
from ascend_sim import ops


def test_a_search_draws_every_step_on_stdout_and_no_time(capsys):
    asc.search(lambda n: ops.cumsum(np.arange(n)), n=[8, 16, 24])
    said = capsys.readouterr()
    drawn = [f"\r[{'#' * 10 * done:<30}] {done} of 3" for done in (0, 1, 2, 3, 3)]
    assert (said.out, said.err) == ("".join(drawn) + "\n", "")


def test_a_search_without_progress_prints_nothing(capsys):
    asc.search(lambda n: ops.cumsum(np.arange(n)), progress=False, n=[8])
    assert capsys.readouterr() == ("", "")


def test_importing_the_package_does_not_load_tqdm():
    script = "import sys, ascend_sim.course; sys.exit('tqdm' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
