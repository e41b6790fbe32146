"""`ascend-sim doctor`: try each thing that the course needs, and give a cure for what fails."""

import platform
import sys
from collections.abc import Callable
from importlib import metadata
from threading import Event

from ascend_sim.course.errors import CommandError
from ascend_sim.i18n import N_, Message, Np_, joined, listed, pad_right, tr
from ascend_sim.installing import pip_install

_START_AGAIN = N_("install ascend-sim again in a new virtual environment, as docs/install.md shows")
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
"""  # not prose
_CPP_KERNEL = """
#include "kernel_operator.h"
extern "C" __global__ __aicore__ void twice(__gm__ int32_t *x)
{
    for (int i = 0; i < 8; i++) x[i] *= 2;
}
"""  # not prose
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
"""  # not prose


class _Unwell(Exception):
    """What is wrong, and then its cure."""


class _Absent(Exception):
    """What is missing though most lessons can do without it, and then its cure."""


def run() -> None:
    examinations: list[tuple[Message | str, Callable[[], str]]] = [
        ("Python", _python),
        (Np_("doctor", "Packages"), _packages),
        (Np_("doctor", "Course"), _course),
        (Np_("doctor", "Widgets"), _widgets),
        (Np_("doctor", "Simulator"), _simulator),
        ("Notebook", _notebook),
        (Np_("doctor", "Font"), _font),
        (Np_("doctor", "Compiler"), _compiler),
    ]
    failed = []
    for name, examine in examinations:
        try:
            _report(Np_("doctor", "ok"), name, examine())
        except _Absent as absent:
            _report(Np_("doctor", "note"), name, *absent.args)
        except Exception as error:  # a broken install can raise anything
            unknown = f"{type(error).__name__}: {error}", str(_START_AGAIN)
            problem, cure = error.args if isinstance(error, _Unwell) else unknown
            _report(Np_("doctor", "FAIL"), name, problem, cure)
            failed.append(name)
    if failed:
        raise CommandError(
            tr("{parts} failed. Start with the first fix above.", parts=listed(failed))
        )
    print(tr("Everything works. Open the course with: ascend-sim lab"))


def _report(state: Message, name: Message | str, finding: object, cure: object = "") -> None:
    print(pad_right(str(state), 6) + pad_right(str(name), 11) + str(finding), flush=True)
    if cure:
        print(" " * 17 + tr("Fix: {text}", text=cure), flush=True)


def _python() -> str:
    if sys.maxsize < 2**32:
        raise _Unwell(tr("this is a 32-bit Python"), tr("install a 64-bit Python 3.11 or newer"))
    return tr(
        "{version} on {system}, {path}",
        version=platform.python_version(),
        system=platform.system(),
        path=sys.executable,
    )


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
            lacking[wanted] = tr("{package} is missing", package=needed.name)
            continue
        found.append(f"{needed.name} {installed}")
        if not needed.specifier.contains(installed, prereleases=True):
            lacking[wanted] = tr(
                "{package} {version} is not {range}",
                package=needed.name,
                version=installed,
                range=needed.specifier,
            )
    if lacking:
        raise _Unwell(listed(lacking.values()), pip_install(" ".join(f'"{r}"' for r in lacking)))
    return listed(found)


def _course() -> str:
    from ascend_sim.course.grading.syllabus import lessons

    exercises = sum(len(each.tasks) for each in lessons())
    return tr(
        "{lessons} lessons, {exercises} exercises", lessons=len(lessons()), exercises=exercises
    )


def _widgets() -> str:
    from jupyter_core.paths import jupyter_path
    from jupyterlab_server.config import get_federated_extensions, get_page_config
    from packaging.version import Version

    name, folders = "@jupyter-widgets/jupyterlab-manager", jupyter_path("labextensions")
    extension = get_federated_extensions(folders).get(name)
    if not extension:
        cure = pip_install("--force-reinstall jupyterlab_widgets")
        raise _Unwell(tr("JupyterLab lacks the extension that draws widgets"), cure)
    if name in get_page_config(folders).get("disabledExtensions", ()):
        cure = f"jupyter labextension enable {name}"  # not prose
        raise _Unwell(tr("JupyterLab's extension for widgets is switched off"), cure)
    if Version(extension["version"]).major < 5:
        upgrade = pip_install("-U jupyterlab_widgets")
        cure = tr(
            "remove the folder {folder}, then {command}",
            folder=extension["ext_path"],
            command=upgrade,
        )
        problem = N_("JupyterLab's extension for widgets, {version}, is old")
        raise _Unwell(problem.text(extension), cure)
    return tr("JupyterLab has their extension, version {version}", version=extension["version"])


def _simulator() -> str:
    exec(compile(_KERNEL, "<doctor>", "exec"), {"__name__": "doctor"})
    return tr("a small kernel gives the right numbers")


def _notebook() -> str:
    from ascend_sim.course.grading.kernel import CannotStart, NotebookKernel, Stopped
    from ascend_sim.course.grading.limits import Limits

    reinstall = pip_install("--force-reinstall ipykernel")
    cure = tr("let Python use 127.0.0.1 in your firewall, or {command}", command=reinstall)
    try:
        # Matplotlib's first import can take minutes, to list the fonts.
        with NotebookKernel(Limits(seconds=300), Event()) as kernel:
            kernel.begin()
            error = kernel.run(_KERNEL + _WIDGET, 1)
    except CannotStart as failure:
        raise _Unwell(failure.problem, cure) from failure
    except Stopped as stopped:
        raise _Unwell(
            tr("a Python kernel was stopped ({cause})", cause=stopped.cause), cure
        ) from stopped
    if error:
        cure = pip_install("--force-reinstall ipywidgets matplotlib")  # not prose
        raise _Unwell(f"{error.raised}: {error.text}", cure)
    return tr("a Jupyter kernel starts, runs the simulator, moves a slider and draws")


def _font() -> str:
    from ascend_sim.viz.drawing.fonts import chinese_font

    if font := chinese_font():
        return tr("pictures draw Chinese in {font}", font=font)
    raise _Absent(
        tr(
            "no font has Chinese characters, so pictures are in English and cannot show Chinese IDs"
        ),
        tr(
            "install one, and restart the Jupyter kernel. On Debian or Ubuntu: sudo apt install "
            "fonts-noto-cjk. Elsewhere, download and install Noto Sans SC"
        ),
    )


def _compiler() -> str:
    import numpy as np

    from ascend_sim import cpp
    from ascend_sim.cpp.discovery import find_toolchain
    from ascend_sim.cpp.setup_errors import NoCompiler, SetupError

    x = np.arange(8, dtype=np.int32)
    try:
        cpp.compile(_CPP_KERNEL).twice[1](x)
    except NoCompiler as missing:
        problem = joined(missing.problem, tr("Lessons 00 to 16 need none."))
        raise _Absent(problem, missing.cure) from missing
    except SetupError as error:
        raise _Unwell(error.problem, error.cure) from error
    assert x.tolist() == list(range(0, 16, 2)), "the C++ kernel's results are wrong"
    return tr(
        "{compiler} builds a small Ascend C kernel, which gives the right numbers",
        compiler=find_toolchain().name,
    )
