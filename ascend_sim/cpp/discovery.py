"""Which compiler builds: that of `CXX`, or the first of g++, clang++ and ziglang that works."""

import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PureWindowsPath

from ascend_sim.cpp.cache import Shelf, scratch, unusable
from ascend_sim.cpp.compile_errors.glosses import gloss
from ascend_sim.cpp.setup_errors import CannotStart, NoCompiler, SetupError
from ascend_sim.cpp.steps import OverLimit, Refused, run_step
from ascend_sim.cpp.toolchain import Toolchain
from ascend_sim.cpp.zig import Zig, own_target
from ascend_sim.i18n import N_, Message

_TRIALS = Shelf("trials", most_entries=20, most_mb=20, patience=600)
# It ends before the runtime starts. A compiler may accept the flags for hooks, and emit none.
_TRIAL = """
#include <stdio.h>
#include <stdlib.h>
static_assert(sizeof(void *) == 8, "the compiler must make 64-bit programs");
static struct First { First() { fputs("started", stdout); exit(0); } } first;
#include <ascend_sim/prelude.h>
#include <kernel_operator.h>
#line 1 "learner_0"
int main() {}
"""  # not prose
_NEEDED = N_("The simulator needs g++ 9 or newer, or clang++ 13 or newer.")


def find_toolchain() -> Toolchain:
    """A failure is not remembered, so a compiler that is installed later is found."""
    return _find(os.environ.get("CXX", "").strip(), os.environ.get("PATH"))


@cache
def _find(chosen: str, path: str | None) -> Toolchain:
    if chosen:
        return _chosen(chosen)
    faults, has_ziglang = Message(), False
    for toolchain in _installed():
        if not (fault := _fault_of(toolchain)):
            return toolchain
        faults, has_ziglang = faults + fault, isinstance(toolchain, Zig)
    if not faults:
        raise NoCompiler(N_("Ascend C needs a C++ compiler, and this computer has none."))
    problem = N_("Ascend C needs a C++ compiler, and none on this computer works.")
    raise NoCompiler(problem + faults, reinstall=has_ziglang)


def _installed() -> Iterator[Toolchain]:
    for name in ("g++", "clang++"):
        if (found := shutil.which(name)) and not _is_apples_stub(found):
            yield Toolchain((os.path.abspath(found),))
    if last_resort := ziglang():
        yield last_resort


def ziglang(target: str | None = None) -> Zig | None:
    """That of this Python's package, if it is installed now."""
    importlib.invalidate_caches()
    package = importlib.util.find_spec("ziglang")
    if not package or not package.submodule_search_locations:
        return None
    folder = next(iter(package.submodule_search_locations))
    program = os.path.join(folder, "zig.exe" if sys.platform == "win32" else "zig")
    return Zig((os.path.abspath(program),), target or own_target())


def _is_apples_stub(program: str) -> bool:
    """Without the developer tools, macOS has a g++ that only opens a window to offer them."""
    if sys.platform != "darwin" or not program.startswith("/usr/bin/"):
        return False
    asked = subprocess.run(["/usr/bin/xcode-select", "-p"], capture_output=True, check=False)
    return asked.returncode != 0


def _chosen(text: str) -> Toolchain:
    command = command_in(text, is_windows=sys.platform == "win32")
    if PureWindowsPath(command[0]).stem.lower() in ("cl", "clang-cl"):
        fault = N_("The simulator cannot use Microsoft's compiler, or one with its options.")
    elif not (program := shutil.which(command[0])):
        fault = N_("There is no program called {name}.", name=command[0])
    elif os.path.dirname(command[0]) and not os.path.isabs(command[0]):
        fault = N_("It must be a full path, because notebooks run in different folders.")
    else:
        command = (os.path.abspath(program), *command[1:])
        toolchain = Toolchain(command)
        if command[-1] == "c++" and PureWindowsPath(command[-2]).stem.endswith(("zig", "ziglang")):
            toolchain = Zig(command[:-1], own_target())
        if not (fault := _fault_of(toolchain)):
            return toolchain
    problem = N_("The environment variable CXX is {text}, which cannot be used.", text=text)
    cure = N_("Correct CXX, or unset it, so that the simulator looks for a compiler by itself.")
    raise SetupError(problem + fault, _NEEDED + cure)


def command_in(text: str, is_windows: bool) -> tuple[str, ...]:
    """A program and its arguments. A path with spaces needs no quotes if the program is there."""
    ends = [index for index, character in enumerate(text + " ") if character == " "]
    end = next((end for end in reversed(ends) if shutil.which(os.path.expanduser(text[:end]))), 0)
    words = shlex.shlex(text[end:], posix=True)
    words.whitespace_split, words.commenters = True, ""
    if is_windows:
        words.escape, words.quotes = "", '"'
    try:
        program, *arguments = [text[:end], *words] if end else words
    except ValueError:  # a quote is not closed
        return (text,)
    return os.path.expanduser(program), *arguments


def _fault_of(toolchain: Toolchain) -> Message:
    """Why it cannot build a program that runs, if it cannot. A success is kept in the cache."""
    try:
        _TRIALS.entry(toolchain.key(_TRIAL), lambda into: _try_out(toolchain, into))
    except CannotStart as failure:
        return failure.problem
    except (Refused, OverLimit) as refusal:
        lines = str(refusal).strip().splitlines() or [""]
        said = next((line for line in lines if "error" in line), lines[0])
        problem = N_('{program} fails on the simulator\'s own code, and says: "{said}".')
        return problem.given(program=toolchain.command[0], said=said[:300]) + gloss(said)
    return Message()


def _try_out(toolchain: Toolchain, folder: Path) -> None:
    if not toolchain.version.strip():
        raise CannotStart(N_("{program} is not a C++ compiler.", program=toolchain.command[0]))
    with scratch() as spare:
        (spare / "trial.cpp").write_text(_TRIAL, "ascii")
        text = toolchain.preprocess(spare / "trial.cpp", ["-D__NPU_ARCH__=2201"], False)
        program = folder / toolchain.program_name
        positions = toolchain.make_program(text, False, folder)
        if program.is_file() and not os.access(program, os.X_OK):
            raise unusable(N_("its file system lets no program run"))
        if not positions or run_step([str(program)], spare) != "started":
            problem = N_("{program} makes programs that the simulator cannot follow.")
            raise CannotStart(problem.given(program=toolchain.command[0]))
