"""The C++ compiler of this machine, and the steps that it takes from a source to a program."""

import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from ascend_sim.cpp.setup_errors import NoCompiler
from ascend_sim.i18n import N_

INCLUDE = Path(__file__).resolve().parent / "include"
NATIVE = INCLUDE.with_name("native")

_LANGUAGE = ("-std=c++17", "-fsigned-char", "-fwrapv", "-fno-strict-aliasing")
_CHECKS = "integer-divide-by-zero,shift-exponent,return"
# Hooks before each load, store, call and basic block. `native/hooks.h` has what they call.
_GCC_HOOKS = (f"-fsanitize=thread,bounds,{_CHECKS}", "-fsanitize-coverage=trace-pc")
_CLANG_HOOKS = (
    f"-fsanitize=thread,array-bounds,{_CHECKS}",
    "-fsanitize-recover=array-bounds,integer-divide-by-zero,shift-exponent",
    "-fsanitize-coverage-type=2",
    "-fsanitize-coverage-trace-pc",
    "-fsanitize-coverage-no-prune",
    "-mllvm",
    "-tsan-instrument-read-before-write",
)


class Refused(Exception):
    """A step has failed. Its argument is all that the compiler said."""


@dataclass(frozen=True)
class Toolchain:
    command: tuple[str, ...]
    c_command: tuple[str, ...] | None = None  # to link without C++'s library, where that is slow

    @cached_property
    def version(self) -> str:
        return self._run([*self.command, "--version"], Path.cwd())

    @property
    def is_clang(self) -> bool:
        return "clang" in self.version

    def preprocess(self, source: Path, options: Sequence[str], exceptions: bool) -> str:
        # Or g++ would break a line of the learner's at each macro from a system header.
        whole_lines = [] if self.is_clang else ["-ftrack-macro-expansion=0"]
        flags = [*self._language(exceptions), *whole_lines, *options, f"-I{INCLUDE}"]
        return self._run([*self.command, "-E", *flags, source.name], source.parent)

    def to_assembly(self, preprocessed: Path, exceptions: bool) -> str:
        hooks: Sequence[str] = _GCC_HOOKS
        if self.is_clang:  # past the driver, which would want the sanitizers' libraries
            hooks = [word for flag in _CLANG_HOOKS for word in ("-Xclang", flag)]
        flags = [*self._language(exceptions), "-g1", "-fno-builtin-memcpy", *hooks]
        flags += ["-fno-builtin-memmove", "-fno-builtin-memset"]
        command = [*self.command, "-S", *flags, preprocessed.name, "-o", "source.s"]
        self._run(command, preprocessed.parent)
        return preprocessed.with_name("source.s").read_text("latin-1")

    def compile_runtime(self, output: Path) -> None:
        flags = [*self._language(exceptions=False), "-O2", f"-I{INCLUDE}"]
        source = str(NATIVE / "runtime.cpp")
        self._run([*self.command, "-c", *flags, source, "-o", output.name], output.parent)

    def link(self, assembly: Path, runtime: Path, output: Path) -> None:
        arguments = [assembly.name, str(runtime), "-pthread", "-o", output.name]
        if self.c_command:
            try:
                self._run([*self.c_command, *arguments], output.parent)
                return
            except Refused:
                pass
        self._run([*self.command, *arguments], output.parent)

    def _language(self, exceptions: bool) -> list[str]:
        flags = [*_LANGUAGE, "-O0", "-U_FORTIFY_SOURCE", "-fno-stack-protector"]
        if self.is_clang:
            flags.append("-fno-sanitize=all")
        if not exceptions:
            flags += ["-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics"]
        return flags

    def _run(self, command: Sequence[str], folder: Path) -> str:
        done = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | {"LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        if done.returncode:
            raise Refused(done.stderr.decode(errors="replace"))
        return done.stdout.decode("latin-1").replace("\r\n", "\n")


def find_toolchain() -> Toolchain:
    return _toolchain(os.environ.get("CXX"), os.environ.get("PATH"))


@cache
def _toolchain(chosen: str | None, path: str | None) -> Toolchain:
    if chosen:
        return Toolchain(tuple(shlex.split(chosen)))
    for name in ("g++", "clang++"):
        if found := shutil.which(name, path=path):
            return Toolchain((found,))
    importlib.invalidate_caches()  # it may have been installed a moment ago
    if importlib.util.find_spec("ziglang"):
        zig = (sys.executable, "-m", "ziglang")
        return Toolchain((*zig, "c++"), (*zig, "cc"))
    raise NoCompiler(N_("Ascend C needs a C++ compiler, and this computer has none."))
