"""`%%ascendc` cells, in a real IPython kernel."""

import re
import subprocess
import sys

import pytest

from ascend_sim.cpp.warming import warm_up
from tests.support.live_notebook import live_notebook
from tests.support.no_compiler import without_a_compiler
from tests.support.solutions import ROOT

SETUP = "%load_ext ascend_sim.cpp\nimport numpy as np\nx = np.zeros(2, np.int32)"
STORE = """%%ascendc
extern "C" __global__ __aicore__ void store(__gm__ int32_t *x, int32_t at)
{
    x[at] = 7;
}
"""
LAUNCH = "store[1](x, 0)\nprint(x[0])"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("我的 notebooks")


@pytest.fixture(scope="module")
def run(folder):
    warm_up()  # or the first cell would show a notice
    with live_notebook(folder) as run:
        assert not run(SETUP).text
        yield run


def has_no_traceback(shown):
    return not re.search(r"\.py|Traceback|learner_0", shown.text)


def test_importing_the_package_does_not_import_ipython():
    code = "import sys, ascend_sim.cpp; sys.exit('IPython' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("start", ["", "\n  \n"])
def test_a_finding_names_the_cell_and_the_line_as_in_python(run, start):
    cell = run(start + STORE)
    assert not cell.text
    assert run(LAUNCH).text == "7\n"
    shown = run("store[1](x, 1000)")
    assert shown.raised == "KernelError" and has_no_traceback(shown)
    assert f"cell {cell.number}, line 4:  x[at] = 7;" in shown.text


def test_a_compile_error_names_the_cell_and_the_line(run):
    shown = run("\n" + STORE.replace("7;", "seven;"))
    assert shown.raised == "CompileError" and has_no_traceback(shown)
    assert f"cell {shown.number}, line 4" in shown.text and "x[at] = seven;" in shown.text


def test_an_interrupted_cell_leaves_no_old_kernel_in_use(run):
    run(STORE)
    run("import ascend_sim.cpp.magic as magic\nreal = magic.Builds")
    run("def interrupt(_): raise KeyboardInterrupt\nmagic.Builds = interrupt")
    assert run(STORE).raised == "KeyboardInterrupt"
    run("magic.Builds = real")
    assert "was interrupted" in run(LAUNCH).text


def test_macros_and_headers(run, folder):
    (folder / "more headers").mkdir()
    (folder / "more headers" / "hundreds.h").write_text("#define HUNDREDS 100\n")
    (folder / "tens.h").write_text("#define TENS 20\n")
    head = '%%ascendc -D UNITS=2 -DONE -I "more headers"\n#include "tens.h"\n#include <hundreds.h>'
    cell = STORE.replace("%%ascendc", head).replace("7", "HUNDREDS + TENS + UNITS + ONE")
    assert not run(cell).text
    assert run(LAUNCH).text == "123\n"

    run("%cd 'more headers'")
    assert not run(cell.replace('"more headers"', ".")).text
    run("%cd ..")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-O2", "'-O2' is not an option. %%ascendc takes only -D NAME=VALUE and -I FOLDER"),
        ("add.cpp", "'add.cpp' is not an option"),
        ("-D", "-D has no value"),
        ("-D 2X=1", "'2X' cannot be defined"),
        ('-I "open', "A quotation mark is not closed"),
        (r"-I no\such", r"-I names no\such, which is not a folder"),
    ],
)
def test_a_wrong_option_is_named(run, options, words):
    shown = run(STORE.replace("%%ascendc", f"%%ascendc {options}"))
    assert shown.raised == "UsageError" and words in shown.text and has_no_traceback(shown)
    assert run(LAUNCH).raised == "CompileError"


@pytest.mark.parametrize(
    ("broken", "cell_id", "reason"),
    [
        (STORE.replace("7;", "seven;"), None, "did not compile"),
        (STORE.replace("__global__", "__global"), None, "did not compile"),
        (STORE.replace("__global__", ""), None, "defines no kernel"),
        ('%%ascendc\n#include "moved.h"', "same", "did not compile"),
        (f"// Stores 7.\n{STORE}", None, "did not compile.\n%%ascendc must be the first line"),
    ],
    ids=["in the body", "in the head", "no kernel", "the name is gone", "under a comment"],
)
def test_a_failed_cell_leaves_no_old_kernel_in_use(run, broken, cell_id, reason):
    run(STORE, cell_id)
    failed = run(broken, cell_id)
    shown = run(LAUNCH)
    assert shown.raised == "CompileError"
    assert f"store cannot be launched, because cell {failed.number} {reason}" in shown.text
    run(STORE, cell_id)
    assert run(LAUNCH).text == "7\n"


def test_a_failed_cell_leaves_other_cells_kernels_alone(run):
    run(STORE, "first")
    other = STORE.replace("store", "other").replace("7;", "seven;  // unlike store")
    assert run(other, "second").raised == "CompileError"
    assert run(LAUNCH).text == "7\n"


def test_a_cell_with_no_kernel_says_so(run):
    shown = run(STORE.replace("__global__", ""))
    assert not shown.raised and "defines no kernel" in shown.text


def test_main_is_not_run(run):
    shown = run(STORE + "int main() { return 1; }")
    assert not shown.raised and shown.text.count("\n") == 1 and "ascend-sim run" in shown.text
    assert run(LAUNCH).text == "7\n"


def test_with_no_compiler_the_cell_and_its_kernel_name_the_cure(tmp_path):
    with live_notebook(tmp_path, env=without_a_compiler(tmp_path, ROOT)) as run:
        assert not run(SETUP).text
        for shown in (run(STORE), run(LAUNCH)):
            assert shown.raised == "NoCompiler" and "%pip install" in shown.text
            assert has_no_traceback(shown)


def test_the_example_of_the_manual(run):
    page = (ROOT / "docs" / "ascend-c.md").read_text("utf-8")
    load, kernel, launch = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)[:3]
    assert load in SETUP and not run(kernel).text
    assert "Error" not in run(launch).text
    assert run("print(run.name, run.chip.name, run.warnings)").text == "twice A2 []\n"
    run(SETUP)


def test_the_example_of_the_readme(run):
    page = (ROOT / "README.md").read_text("utf-8")
    kernel, shown = (re.search(rf"(?s)```{kind}\n(.*?)```", page)[1] for kind in ("cpp", "text"))
    launch, message = shown.removeprefix(">>> ").split("\n", 1)
    assert not run(kernel).text
    said = " ".join(re.sub(r"cell \d+", "cell 2", run(launch).text).split())
    assert [part for part in message.split("...") if " ".join(part.split()) not in said] == []
    run(SETUP)
