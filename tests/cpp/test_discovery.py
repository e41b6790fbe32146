"""Which compiler is chosen, and what is said when none can be."""

import shlex
import subprocess
import sys
import tomllib

import get_compiler
import numpy as np
import pytest

from ascend_sim import cpp
from ascend_sim.course.commands import doctor
from ascend_sim.cpp import discovery
from ascend_sim.cpp.discovery import command_in, find_toolchain
from ascend_sim.cpp.setup_errors import ZIGLANG, NoCompiler, SetupError
from ascend_sim.cpp.zig import Zig
from ascend_sim.installing import pip_install
from tests.support.compilers import stand_in, zig_for
from tests.support.rig import ROOT

KERNEL = 'extern "C" __global__ __aicore__ void found(__gm__ int *x) { x[0] = VALUE; }'
TOO_OLD = """[ "$1" = --version ] && echo 'g++ (GCC) 4.8.5' && exit
echo "g++: error: unrecognized command line option '-std=c++17'" >&2; exit 1"""


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """The only folder on the path of a machine with no compiler."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CXX", raising=False)
    monkeypatch.setattr(discovery, "ziglang", lambda: None)
    return tmp_path


def test_no_compiler_names_one_command_and_a_notebook_shows_only_that(bare):
    with pytest.raises(NoCompiler) as raised:
        cpp.compile(KERNEL)
    assert shlex.split(str(raised.value).splitlines()[-1], posix=False)[-1] == f'"{ZIGLANG}"'
    assert sys.executable in str(raised.value)
    shown = raised.value._render_traceback_()
    assert shown[0].startswith("Ascend C needs a C++ compiler")
    assert shown[-1].strip() == pip_install(f'"{ZIGLANG}"', in_notebook=True)


def test_the_command_installs_what_the_extra_does():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["optional-dependencies"]["cpp"] == [ZIGLANG]


def test_the_command_suits_a_python_with_spaces_or_without_pip(bare, monkeypatch):
    monkeypatch.setattr(sys, "executable", r"C:\My Course\python.exe")
    assert pip_install("x") == r'"C:\My Course\python.exe" -m pip install x'
    assert pip_install("x", in_notebook=True) == "%pip install x"
    stand_in(bare / "uv", "")
    monkeypatch.setitem(sys.modules, "pip", None)
    assert pip_install("x") == r'uv pip install --python "C:\My Course\python.exe" x'


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (TOO_OLD, "unrecognized command line option"),
        ("echo 'xcrun: error: invalid active developer path' >&2; exit 1", "xcrun: error"),
        ("exit 0", "not a C.. compiler"),
    ],
    ids=["old", "stub", "silent"],
)
def test_a_compiler_that_fails_is_named_with_its_words_and_the_command(body, said, bare):
    stand_in(bare / "g++", body)
    with pytest.raises(NoCompiler, match=rf"(?s)g\+\+ .*{said}.*pip install"):
        find_toolchain()


def test_a_compiler_that_fails_gives_way_to_ziglang_once_that_is_installed(bare, monkeypatch):
    zig = zig_for()
    stand_in(bare / "g++", TOO_OLD)
    with pytest.raises(NoCompiler):
        find_toolchain()
    monkeypatch.setattr(discovery, "ziglang", lambda: zig)
    assert find_toolchain() == zig


def test_a_damaged_ziglang_is_installed_again(bare, monkeypatch):
    monkeypatch.setattr(discovery, "ziglang", lambda: Zig((str(bare / "zig"),), "native"))
    with pytest.raises(NoCompiler, match="(?s)cannot be started.*install --force-reinstall"):
        find_toolchain()


def test_cxx_may_have_spaces_and_arguments(tmp_path, monkeypatch):
    real = find_toolchain()
    if isinstance(real, Zig):
        pytest.skip("ziglang would build its libraries again under a new name")
    stand_in(tmp_path / "my 编译器" / "cxx", f'exec {shlex.join(real.command)} "$@"')
    monkeypatch.setenv("CXX", f"{tmp_path}/my 编译器/cxx '-DVALUE=(3 + 4)'")
    x = np.zeros(1, np.int32)
    cpp.compile(KERNEL).found[1](x)
    assert x[0] == 7


def test_cxx_may_choose_ziglang(monkeypatch):
    zig = zig_for()
    monkeypatch.setenv("CXX", f"{zig.command[0]} c++")
    assert find_toolchain() == zig


@pytest.mark.parametrize(
    ("text", "is_windows", "words"),
    [
        (r"C:\mingw\bin\g++.exe -m64", True, (r"C:\mingw\bin\g++.exe", "-m64")),
        (r'"C:\Program Files\g++.exe" -m64', True, (r"C:\Program Files\g++.exe", "-m64")),
        (r"C:\Users\O'Neil\g++.exe", True, (r"C:\Users\O'Neil\g++.exe",)),
        (r"/my\ tools/absent++ -I#a", False, ("/my tools/absent++", "-I#a")),
        ('"/not closed', False, ('"/not closed',)),
    ],
)
def test_cxx_is_split_as_its_system_would(text, is_windows, words):
    assert command_in(text, is_windows) == words


@pytest.mark.parametrize(
    ("chosen", "said"),
    [
        ("absent++ -O2", "no program called absent"),
        ('""', "no program called"),
        ("cl.exe", "Microsoft"),
        (r'"C:\Program Files\LLVM\clang-cl.exe" /nologo', "Microsoft"),
        ("old", "unrecognized command line option"),
        ("./old", "full path"),
    ],
)
def test_a_cxx_that_cannot_be_used_is_an_error_and_nothing_takes_its_place(
    chosen, said, bare, monkeypatch
):
    stand_in(bare / "old", TOO_OLD)
    monkeypatch.chdir(bare)
    monkeypatch.setenv("CXX", chosen)
    with pytest.raises(SetupError, match=f"CXX is .*{said}.*or newer.*unset") as raised:
        cpp.compile(KERNEL)
    assert not isinstance(raised.value, NoCompiler)


@pytest.fixture
def compiler_line(monkeypatch, capsys):
    """What `doctor` says of the compiler, and whether it found all well."""
    monkeypatch.setattr(doctor, "_notebook", lambda: "")

    def said():
        try:
            doctor.run()
        except doctor.CommandError:
            print("unwell")
        out = capsys.readouterr().out
        return out[out.rindex("\n", 0, out.index("  Compiler")) :].strip()

    return said


def test_doctor_only_notes_a_missing_compiler_but_fails_a_wrong_cxx(
    bare, compiler_line, monkeypatch
):
    note, cure, verdict = compiler_line().splitlines()
    assert note.startswith("note  Compiler") and ZIGLANG in cure and "Everything works" in verdict
    monkeypatch.setenv("CXX", "absent++")
    failure, cure, verdict = compiler_line().splitlines()
    assert failure.startswith("FAIL  Compiler") and "unset" in cure and verdict == "unwell"


def test_make_installs_ziglang_only_when_there_is_no_compiler(request, monkeypatch):
    asked = []
    find_toolchain()
    monkeypatch.setattr(subprocess, "run", lambda command, **_: asked.append(command))
    get_compiler.main()
    assert asked == []
    request.getfixturevalue("bare")
    with pytest.raises(SystemExit, match="pip install"):  # as after a download that fails
        get_compiler.main()
    assert [(words[0], words[-1]) for words in asked] == [(sys.executable, ZIGLANG)]
