"""What a learner sees of an uncaught KernelError, in a real IPython kernel."""

import re

import nbformat
import pytest

nbclient = pytest.importorskip("nbclient")

CELLS = [
    "import numpy as np\nimport ascend_sim as asc",
    """def load(tile, x):
    source = asc.GlobalTensor()
    source.set_global_buffer(x)
    asc.data_copy(tile, source, 8)""",
    """@asc.jit
def kernel(x):
    tile = asc.LocalTensor(asc.int32, asc.TPosition.VECIN, 0, 8)
    load(tile, x)
    asc.adds(tile, tile, 1, 8)""",
    "kernel[1](np.zeros(8, np.int32))",
    "kernel[1](np.zeros(4, np.int32))",
    "asc.jit(lambda: asc.get_block_idx() or asc.sync_all())[2]()",
]
EXPECTED = [
    ["[race]", "cell 2, line 4", "cell 3, line 5", "asc.adds(tile, tile, 1, 8)"],
    ["[bounds]", "cell 2, line 4", "cell 3, line 4 (called from)"],
    ["[deadlock]", "cell 6, line 1"],
]


def test_an_error_names_cells_and_shows_no_frames_or_paths():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in CELLS])
    nbclient.NotebookClient(notebook, kernel_name="python3", allow_errors=True).execute()
    for cell, phrases in zip(notebook.cells[3:], EXPECTED, strict=True):
        (output,) = cell.outputs
        shown = "\n".join(output.traceback)
        assert output.ename == "KernelError"
        assert all(phrase in shown for phrase in phrases), shown
        assert not re.search(r"\.py|Traceback|ascend_sim|[/\\]", shown + output.evalue), shown
