"""Lesson 90, which only the tests have: its solution, its exercise, and answers to it."""

import shutil
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from notebook_files import exercise_from

from tests.support.solutions import ROOT

ID, NAME = "90.1", "90_rows_in_cpp.ipynb"
SETUP = "%load_ext ascend_sim.cpp\nfrom ascend_sim.course import check"
CHECK = 'check("90.1", below_maximum)'
VECTOR_WORK = """ReduceMax(top, row, top, WIDTH);
        Adds(result, row, -top.GetValue(0), WIDTH);"""
RIGHT = f"""%%ascendc
#include "kernel_operator.h"
using namespace AscendC;
#define WIDTH tiling.width

struct Tiling {{ uint32_t rows, width; }};

extern "C" __global__ __aicore__ void below_maximum(GM_ADDR x, GM_ADDR out, Tiling tiling)
{{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> rows;
    TQue<TPosition::VECOUT, 1> results;
    TBuf<TPosition::VECCALC> scratch;
    pipe.InitBuffer(rows, 2, WIDTH * 4);
    pipe.InitBuffer(results, 2, WIDTH * 4);
    pipe.InitBuffer(scratch, 256);
    GlobalTensor<float> xGm, outGm;
    xGm.SetGlobalBuffer((__gm__ float *)x);
    outGm.SetGlobalBuffer((__gm__ float *)out);
    for (uint32_t r = GetBlockIdx(); r < tiling.rows; r += GetBlockNum()) {{
        LocalTensor<float> row = rows.AllocTensor<float>(), top = scratch.Get<float>();
        DataCopy(row, xGm[r * WIDTH], WIDTH);
        rows.EnQue(row);
        row = rows.DeQue<float>();
        LocalTensor<float> result = results.AllocTensor<float>();
        // BEGIN SOLUTION
        {VECTOR_WORK}
        // END SOLUTION
        rows.FreeTensor(row);
        results.EnQue(result);
        result = results.DeQue<float>();
        DataCopy(outGm[r * WIDTH], result, WIDTH);
        results.FreeTensor(result);
    }}
}}"""


def answer(work):
    return RIGHT.replace(VECTOR_WORK, work)


WRONG = RIGHT.replace("-top.GetValue", "top.GetValue")
UNCOMPILED = RIGHT.replace("ReduceMax", "ReduceMaximum")
CRASHING = answer("Adds(result, row, float(1 / r), WIDTH);")
ENDLESS = answer("while (r < tiling.rows) {}")
SCALAR = answer(
    """float values[64], most = -1000;
        for (int i = 0; i < WIDTH; i++) values[i] = row.GetValue(i);
        for (int i = 0; i < WIDTH; i++) most = values[i] > most ? values[i] : most;
        for (int i = 0; i < WIDTH; i++) result.SetValue(i, values[i] - most);"""
)


def notebook(*cells):
    """The lesson's notebook, with these as its answer."""
    made = [
        new_code_cell(SETUP),
        new_markdown_cell("## 90.1 Subtract each row's maximum"),
        *(new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells),
        new_code_cell(CHECK, metadata={"tags": ["check"]}),
    ]
    return new_notebook(cells=made)


def saved(*cells):
    return nbformat.writes(notebook(*cells)).encode()


EXERCISE = exercise_from(notebook(RIGHT))
STUB = EXERCISE.cells[2].source


def install(folder):
    """A copy of the package, with lesson 00 and this lesson added as an author would add it."""
    shutil.copytree(ROOT / "ascend_sim", folder / "ascend_sim")
    judge = Path(__file__).with_name("cpp_exercises.py")
    shutil.copy(judge, folder / "ascend_sim" / "course" / "exercises" / "lesson90.py")
    for part in ("notebooks", "exercises", "solutions"):
        (folder / part).mkdir()
        shutil.copy(ROOT / part / "00_tour.ipynb", folder / part)
    nbformat.write(notebook(RIGHT), folder / "solutions" / NAME)
    nbformat.write(EXERCISE, folder / "exercises" / NAME)
    return folder
