"""Lesson 13 prints two probing loops, and says that the simulator accepts both."""

import json
import re
from pathlib import Path
from textwrap import indent

import numpy as np
import pytest

import ascend_sim as asc

LESSON = Path(__file__).parents[2] / "notebooks" / "13_cache_coherence.ipynb"
FUNCTION = """
def probe(table, keys, slots):
    key, slot, capacity = keys[simt.thread_idx()], 0, 2
{loop}
    slots[simt.thread_idx()] = slot
"""


@pytest.mark.parametrize("label", ["WRONG", "RIGHT"])
def test_both_loops_find_the_slots_under_every_schedule(label):
    cells = json.loads(LESSON.read_text(encoding="utf-8"))["cells"]
    text = "".join(line for cell in cells for line in cell["source"])
    (loop,) = re.findall(rf"```python\n(# {label}.*?)```", text, re.DOTALL)
    loop = loop.replace("...", "simt.volatile(table)[slot] = key")
    names = {"simt": asc.simt, "EMPTY": -1, "LOCKED": -2}
    exec(FUNCTION.format(loop=indent(loop, "    ")), names)

    @asc.jit
    def kernel(table, keys, slots):
        asc.vf_call(asc.simt_vf(names["probe"]), 3, table, keys, slots)

    def scenario():
        table, keys, slots = np.full(2, -1), np.array([7, 8, 7]), np.zeros(3, np.int64)
        kernel[1](table, keys, slots)
        assert table[slots].tolist() == keys.tolist()

    assert asc.explore(scenario, preemptions=1).passed
