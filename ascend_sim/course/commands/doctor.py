"""`ascend-sim doctor`: try each thing that the course needs, and give a cure for what fails."""

import platform
import sys
from collections.abc import Callable
from importlib import metadata
from threading import Event

from ascend_sim.course.errors import CommandError
from ascend_sim.installing import pip_install

_START_AGAIN = "install ascend-sim again in a new virtual environment, as docs/install.md shows"
_KERNEL = """
import numpy as np
import ascend_sim as asc

@asc.jit
def double(x):
    x_gm = asc.GlobalTensor()
    x_gm.set_global_buffer(x, 8)
    for i in range(8):
        x_gm.set_value(i, x_gm.get_value(i) * 2)

x = np.arange(8)
run = double[1](x)
assert x.tolist() == list(range(0, 16, 2)) and run.cycles > 0, "the kernel's results are wrong"
"""
_CPP_KERNEL = """
#include "kernel_operator.h"
extern "C" __global__ __aicore__ void twice(__gm__ int32_t *x)
{
    for (int i = 0; i < 8; i++) x[i] *= 2;
}
"""
_WIDGET = """
import io, ipywidgets, matplotlib.figure
from ascend_sim import viz

moves, slider = [], ipywidgets.IntSlider()
slider.observe(moves.append, "value")
slider.value = 5
assert moves, "a slider does not report its moves"
figure = matplotlib.figure.Figure()
figure.text(0, 0, "text")
figure.savefig(io.BytesIO(), format="png")
"""


class _Unwell(Exception):
    """What is wrong, and then its cure."""


class _Absent(Exception):
    """What is missing though most lessons can do without it, and then its cure."""


def run() -> None:
    examinations: dict[str, Callable[[], str]] = {
        "Python": _python,
        "Packages": _packages,
        "Course": _course,
        "Widgets": _widgets,
        "Simulator": _simulator,
        "Notebook": _notebook,
        "Compiler": _compiler,
    }
    failed = []
    for name, examine in examinations.items():
        try:
            print(f"ok    {name:<10} {examine()}", flush=True)
        except _Absent as absent:
            print(f"note  {name:<10} {absent.args[0]}\n{'':<17}Fix: {absent.args[1]}", flush=True)
        except Exception as error:  # a broken install can raise anything
            problem, cure = f"{type(error).__name__}: {error}", _START_AGAIN
            if isinstance(error, _Unwell):
                problem, cure = error.args
            print(f"FAIL  {name:<10} {problem}\n{'':<17}Fix: {cure}", flush=True)
            failed.append(name)
    if failed:
        raise CommandError(f"{', '.join(failed)} failed. Start with the first fix above.")
    print("Everything works. Open the course with: ascend-sim lab")


def _python() -> str:
    if sys.maxsize < 2**32:
        raise _Unwell("this is a 32-bit Python", "install a 64-bit Python 3.11 or newer")
    return f"{platform.python_version()} on {platform.system()}, {sys.executable}"


def _packages() -> str:
    from packaging.requirements import Requirement

    found, lacking = [f"ascend-sim {metadata.version('ascend-sim')}"], {}
    for needed in map(Requirement, metadata.requires("ascend-sim") or ()):
        if needed.marker and not needed.marker.evaluate({"extra": ""}):
            continue
        wanted = f"{needed.name}{needed.specifier}"
        try:
            installed = metadata.version(needed.name)
        except metadata.PackageNotFoundError:
            lacking[wanted] = f"{needed.name} is missing"
            continue
        found.append(f"{needed.name} {installed}")
        if not needed.specifier.contains(installed, prereleases=True):
            lacking[wanted] = f"{needed.name} {installed} is not {needed.specifier}"
    if lacking:
        raise _Unwell(", ".join(lacking.values()), pip_install(" ".join(f'"{r}"' for r in lacking)))
    return ", ".join(found)


def _course() -> str:
    from ascend_sim.course.grading.syllabus import lessons

    return f"{len(lessons())} lessons, {sum(len(each.tasks) for each in lessons())} exercises"


def _widgets() -> str:
    from jupyter_core.paths import jupyter_path
    from jupyterlab_server.config import get_federated_extensions, get_page_config
    from packaging.version import Version

    name, folders = "@jupyter-widgets/jupyterlab-manager", jupyter_path("labextensions")
    extension = get_federated_extensions(folders).get(name)
    if not extension:
        cure = pip_install("--force-reinstall jupyterlab_widgets")
        raise _Unwell("JupyterLab lacks the extension that draws widgets", cure)
    if name in get_page_config(folders).get("disabledExtensions", ()):
        cure = f"jupyter labextension enable {name}"
        raise _Unwell("JupyterLab's extension for widgets is switched off", cure)
    if Version(extension["version"]).major < 5:
        upgrade = pip_install("-U jupyterlab_widgets")
        cure = f"remove the folder {extension['ext_path']}, then {upgrade}"
        raise _Unwell(f"JupyterLab's extension for widgets, {extension['version']}, is old", cure)
    return f"JupyterLab has their extension, version {extension['version']}"


def _simulator() -> str:
    exec(compile(_KERNEL, "<doctor>", "exec"), {"__name__": "doctor"})
    return "a small kernel gives the right numbers"


def _notebook() -> str:
    from ascend_sim.course.grading.kernel import CannotStart, NotebookKernel, Stopped
    from ascend_sim.course.grading.limits import Limits

    reinstall = pip_install("--force-reinstall ipykernel")
    cure = f"let Python use 127.0.0.1 in your firewall, or {reinstall}"
    try:
        # Matplotlib's first import can take minutes, to list the fonts.
        with NotebookKernel(Limits(seconds=300), Event()) as kernel:
            kernel.begin()
            error = kernel.run(_KERNEL + _WIDGET, 1)
    except CannotStart as failure:
        raise _Unwell(failure.problem, cure) from failure
    except Stopped as stopped:
        raise _Unwell(f"a Python kernel was stopped ({stopped.cause})", cure) from stopped
    if error:
        cure = pip_install("--force-reinstall ipywidgets matplotlib")
        raise _Unwell(f"{error.raised}: {error.text}", cure)
    return "a Jupyter kernel starts, runs the simulator, moves a slider and draws"


def _compiler() -> str:
    import numpy as np

    from ascend_sim import cpp
    from ascend_sim.cpp.discovery import find_toolchain
    from ascend_sim.cpp.setup_errors import NoCompiler, SetupError

    x = np.arange(8, dtype=np.int32)
    try:
        cpp.compile(_CPP_KERNEL).twice[1](x)
    except NoCompiler as missing:
        problem = f"{missing.problem} Lessons 00 to 16 need none."
        raise _Absent(problem, missing.cure) from missing
    except SetupError as error:
        raise _Unwell(error.problem, error.cure) from error
    assert x.tolist() == list(range(0, 16, 2)), "the C++ kernel's results are wrong"
    return f"{find_toolchain().name} builds a small Ascend C kernel, which gives the right numbers"
