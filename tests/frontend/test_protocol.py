"""Only the front end looks at Python's frames and bytecode."""

import ast
from pathlib import Path

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim.frontend.python.front_end import PythonFrontEnd
from ascend_sim.runtime import launch
from ascend_sim.trace.sites import Expression, Site
from tests.support.kernel_parts import gm, placed

INSPECTION = {"dis", "_getframe", "currentframe", "settrace", "f_back", "f_code", "__code__"}


def test_no_other_package_inspects_frames_or_bytecode():
    root, found = Path(asc.__file__).parent, set()
    for path in root.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if {getattr(node, part, None) for part in ("id", "attr", "name")} & INSPECTION:
                found.add(path.relative_to(root).parent.as_posix())
    assert found == {"frontend/python"}


def test_another_front_end_gives_its_own_lines_and_names(monkeypatch):
    line = Site("add.cpp", 12, "DataCopy(tile, xGm, 3);")

    class Other(PythonFrontEnd):
        def __init__(self):
            self.site, self.stack = lambda: line, lambda: [line]
            self.expression, self.result_name = lambda: Expression(line, True), lambda: "xLocal"

    monkeypatch.setattr(launch, "PythonFrontEnd", Other)
    kernel = asc.jit(lambda x: asc.data_copy(placed(asc.int32, 0, 8), gm(x), 3))
    with pytest.raises(asc.KernelError) as caught:
        kernel[1](np.zeros(8, np.int32))
    assert "of `xLocal`" in caught.value.finding.problem
    assert caught.value.finding.lines == (("", line),)
