"""Run the code of a solution or exercise notebook, so that tests can check what it defines."""

import ast
import atexit
import json
import linecache
from contextlib import chdir, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from ascend_sim.course import cpp_cells
from ascend_sim.course.originals import PROJECTS

ROOT = Path(__file__).resolve().parents[2]
OWN_FOLDER = "__folder__"  # in a namespace: where its cells keep their operator projects


def solution(name):
    """The namespace left by `solutions/NAME.ipynb`, without running its `check` cells."""
    return _run_notebook("solutions", name)


def exercise(name):
    """The same for `exercises/NAME.ipynb`: the stubs and given code, as a learner finds them."""
    return _run_notebook("exercises", name)


def run_source(source, namespace, filename):
    """Execute `source` as a cell would be, and return the value that Jupyter would show."""
    with chdir(_own_folder(namespace)) if f"{PROJECTS}/" in source else nullcontext():
        return _run_cell(source, namespace, filename)


def _own_folder(namespace):
    """So that tests share no files, and leave none behind."""
    if OWN_FOLDER not in namespace:
        namespace[OWN_FOLDER] = TemporaryDirectory(prefix="ascend-sim-test-")
        atexit.register(namespace[OWN_FOLDER].cleanup)  # or garbage collection warns in some test
    return namespace[OWN_FOLDER].name


def _run_cell(source, namespace, filename):
    if cpp_cells.is_compiled(source):
        return _run_cpp(source, namespace)
    if source.startswith(f"%%writefile {PROJECTS}/"):
        head, _, text = source.partition("\n")
        Path(head.split()[1]).write_text(f"{text}\n", encoding="utf-8")
        return None
    source = source.replace("%load_ext ascend_sim.cpp", "")
    # With no modification time, `linecache.checkcache` leaves the entry alone.
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    tree = ast.parse(source, filename)
    last = tree.body.pop().value if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, filename, "exec"), namespace)
    return last and eval(compile(ast.Expression(last), filename, "eval"), namespace)


def _run_cpp(source, namespace):
    """With as much of IPython's shell as the magic needs."""
    from ascend_sim.cpp.magic import AscendCMagic

    no_cells = SimpleNamespace(format_code_name=lambda _: None)
    shell = SimpleNamespace(
        user_ns=namespace, push=namespace.update, compile=no_cells, starting_dir=Path.cwd()
    )
    head, _, code = source.lstrip().partition("\n")
    AscendCMagic(shell).ascendc(head.removeprefix("%%ascendc").strip(), code)


def _run_notebook(folder, name):
    path = ROOT / folder / f"{name.removesuffix('.ipynb')}.ipynb"
    namespace = {"__name__": "__main__"}
    for number, cell in enumerate(json.loads(path.read_text(encoding="utf-8"))["cells"], 1):
        if cell["cell_type"] == "code" and "check" not in cell["metadata"].get("tags", []):
            run_source("".join(cell["source"]), namespace, f"<{folder}/{path.stem} cell {number}>")
    return namespace
