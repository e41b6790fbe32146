"""g++ or clang++, and the steps that it takes from a source to a program."""

import hashlib
import platform
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from ascend_sim.cpp.cache import Shelf, key_of, scratch
from ascend_sim.cpp.line_table import Position, with_line_table
from ascend_sim.cpp.steps import Refused, check_output, run_step

INCLUDE = Path(__file__).resolve().parent / "include"
NATIVE = INCLUDE.with_name("native")

_RUNTIMES = Shelf("runtimes", most_entries=20, most_mb=20, patience=60)

# With these, a source computes the same numbers on every processor.
_LANGUAGE = ("-std=c++17", "-fsigned-char", "-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off")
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
_MAY_NEED_NEWER_LOOKUP = re.compile(r"'[A-Z]\w+' was not declared in this scope")


@dataclass(frozen=True)
class Toolchain:
    command: tuple[str, ...]
    _PREPROCESSED = "c++-cpp-output"

    @cached_property
    def version(self) -> str:
        with scratch() as folder:
            return run_step([*self.command, "--version"], folder)

    @property
    def name(self) -> str:
        return self.version.strip().partition("\n")[0] or self.command[0]

    @property
    def is_clang(self) -> bool:
        return "clang" in self.version

    @property
    def _fills_variables(self) -> bool:
        major = re.search(r"(\d+)\.\d+", self.name)
        oldest = 12 if not self.is_clang else 17 if "Apple" in self.name else 18
        return int(major[1] if major else 0) >= oldest

    @property
    def is_for_windows(self) -> bool:
        return sys.platform == "win32"

    @property
    def program_name(self) -> str:
        return "program.exe" if self.is_for_windows else "program"

    def key(self, text: str) -> str:
        """Of what this compiler makes of the text. Unlike machines may share a home folder."""
        machine = sys.platform, platform.machine(), *_c_library()
        return key_of(repr(self), self.version, *machine, _own_code(), text)

    def prepare(self, with_library: bool) -> None:
        """Make now all that programs share, if the cache does not have it."""
        self._runtime()

    def preprocess(self, source: Path, options: Sequence[str], exceptions: bool) -> str:
        # Or g++ would break a line of the learner's at each macro from a system header.
        whole_lines = [] if self.is_clang else ["-ftrack-macro-expansion=0"]
        flags = [*self._language(exceptions), *whole_lines, *options, f"-I{INCLUDE}"]
        return self._compile(["-E", *flags, source.name], source.parent)

    def make_program(self, text: str, exceptions: bool, folder: Path) -> list[Position]:
        """Put the program of a preprocessed text in `folder`, and return its line table's lines."""
        with scratch() as spare:
            (spare / "source.ii").write_text(text, "latin-1")
            code, positions = with_line_table(self._to_assembly(spare / "source.ii", exceptions))
            (spare / "source.s").write_text(code, "latin-1")
            self._link(spare / "source.s", self._runtime(), folder / self.program_name)
        return positions

    def _to_assembly(self, preprocessed: Path, exceptions: bool) -> str:
        hooks: Sequence[str] = _GCC_HOOKS
        if self.is_clang:  # past the driver, which would want the sanitizers' libraries
            hooks = [word for flag in _CLANG_HOOKS for word in ("-Xclang", flag)]
            hooks += ["-gcolumn-info"]  # which is off for Windows
        flags = [*self._language(exceptions), "-g1", "-fno-builtin-memcpy", *hooks]
        flags += ["-fno-builtin-memmove", "-fno-builtin-memset", "-x", self._PREPROCESSED]
        if self._fills_variables:  # or their junk would differ from run to run
            flags.append("-ftrivial-auto-var-init=pattern")
            if self.is_clang:  # it would take minutes and gigabytes over a very large array
                flags.append("-ftrivial-auto-var-init-max-size=262144")
        assembly = preprocessed.with_suffix(".s")
        arguments = ["-S", *flags, preprocessed.name, "-o", assembly.name]
        try:
            self._compile(arguments, assembly.parent)
        except Refused as refusal:
            # Clang finds `Add<half>(...)` in its arguments' namespace. g++ does only from C++20 on.
            if self.is_clang or not _MAY_NEED_NEWER_LOOKUP.search(str(refusal)):
                raise
            try:
                self._compile([*arguments, "-std=c++2a"], assembly.parent)
            except Refused:
                raise refusal from None
        check_output(assembly.stat().st_size)
        code = assembly.read_text("latin-1")
        if self.is_for_windows:  # clang's hooks name a routine for unwinding that Windows lacks
            return code.replace("__gcc_personality_v0", "__gxx_personality_seh0")
        return code

    def _runtime(self) -> Path:
        return _RUNTIMES.entry(self.key(""), self._make_runtime)

    def _make_runtime(self, folder: Path) -> None:
        self._make_object("runtime", folder)

    def _make_object(self, name: str, folder: Path) -> None:
        flags = [*self._language(exceptions=False), "-O2", "-g0", f"-I{INCLUDE}"]
        with scratch() as spare:
            files = [str(NATIVE / f"{name}.cpp"), "-o", str(folder / f"{name}.o")]
            self._compile(["-c", *flags, *files], spare)

    def _link(self, assembly: Path, runtime: Path, output: Path) -> None:
        # MinGW's libraries are found at run time only if its folder is on the path.
        flags = ["-w", "-pthread", *["-static"] * self.is_for_windows]
        files = [assembly.name, str(runtime / "runtime.o"), "-o", str(output)]
        self._compile([*files, *flags], assembly.parent)

    def _language(self, exceptions: bool) -> list[str]:
        flags = [*_LANGUAGE, "-O0", "-U_FORTIFY_SOURCE", "-fno-stack-protector"]
        if self.is_clang:
            flags.append("-fno-sanitize=all")
        if not exceptions:
            flags += ["-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics"]
        return flags

    def _compile(self, arguments: Sequence[str], folder: Path) -> str:
        return run_step([*self.command, *arguments], folder)


@cache
def _c_library() -> tuple[str, ...]:
    return platform.libc_ver() if sys.platform == "linux" else ()


@cache
def _own_code() -> str:
    """What of ours goes into a program, besides its text."""
    steps = ("builds.py", "line_table.py", "toolchain.py", "zig.py")
    files = [*map(NATIVE.with_name, steps), *NATIVE.glob("*.*"), *INCLUDE.glob("ascend_sim/*.h")]
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()
