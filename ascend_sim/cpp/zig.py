"""ziglang: clang with its own headers and linker, which builds each library when first asked."""

import platform
import re
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import inf
from pathlib import Path

from ascend_sim.cpp.cache import Shelf, key_of, scratch
from ascend_sim.cpp.steps import Limits, run_step
from ascend_sim.cpp.toolchain import Toolchain
from ascend_sim.i18n import N_

_BUILDING = Limits(seconds=1800, memory_mb=inf)  # it runs a compiler on every core
# Each entry is a whole cache in zig's own format. Its records, outside `o`, change with use.
_LIBRARIES = Shelf("libraries", 8, 400, patience=_BUILDING.seconds, unchanging="o/*/*")
_NOTICES = {
    "cc": N_(
        "The compiler must first build C's library. This happens once, and takes some seconds, or "
        "some minutes on Windows."
    ),
    "c++": N_(
        "This code uses C++'s standard library, which the compiler must build first. This happens "
        "once, and takes a few minutes at most."
    ),
}
# Unoptimized, a link would also build the library of a sanitizer, which takes longest.
_LINK = ("-Os", "-s", "-fno-sanitize=all", "-pthread")

_TEXT = re.compile(r'"(?:[^"\\\n]|\\.)*"')
_DEFINED = re.compile(r"^([\w$]+):", re.MULTILINE)
# The mangled names of what is in `std`, of the built-in types' typeinfo, and of the ABI's calls.
_OF_LIBRARY = re.compile(
    r"\b_?(?:_Z(?:T[VIST])?(?:N[KR]*)?(?:S[tabsiod]|10__cxxabiv1)|_ZTI(?:PK?)?[a-zD]"
    r"|_Z(?:n[wa]|d[la])|__cxa_(?!atexit)|__gxx_personality|_Unwind_|__dynamic_cast)[\w$]*"
)
_OF_SMALL_LIBRARY = re.compile(
    r"_?(?:_Z(?:n[wa]|d[la]Pv)[my]?(?:St11align_val_t)?|__cxa_pure_virtual|\w+verbose_abort\w+)"
)


def own_target() -> str:
    """Named in full, so that zig uses its own headers, and nothing special to this processor."""
    machine = platform.machine().lower()
    machine = {"amd64": "x86_64", "arm64": "aarch64"}.get(machine, machine)
    if sys.platform == "linux":
        is_glibc = platform.libc_ver()[0] == "glibc"
        return f"{machine}-linux-{'gnu.2.17' if is_glibc else 'musl'}"
    systems = {"win32": "windows-gnu", "darwin": "macos"}
    return f"{machine}-{systems[sys.platform]}" if sys.platform in systems else "native"


@dataclass(frozen=True)
class Zig(Toolchain):
    """`command` starts zig itself, without the `c++`."""

    target: str
    _PREPROCESSED = "c++"  # zig would hand the proper kind to clang unseen, for another target

    @cached_property
    def version(self) -> str:
        with scratch() as folder:
            return f"ziglang {run_step([*self.command, 'version'], folder).strip()}"

    @property
    def is_clang(self) -> bool:
        return True

    @property
    def _fills_variables(self) -> bool:
        return True

    @property
    def is_for_windows(self) -> bool:
        return "windows" in self.target

    def prepare(self, with_library: bool) -> None:
        super().prepare(with_library)
        for driver in ("cc", "c++")[: 1 + with_library]:
            self._libraries(driver)

    def _make_runtime(self, folder: Path) -> None:
        super()._make_runtime(folder)
        self._make_object("small_library", folder)

    def _link(self, assembly: Path, runtime: Path, output: Path) -> None:
        driver = "c++" if needs_library(assembly.read_text("latin-1")) else "cc"
        objects = ["runtime.o", *["small_library.o"] * (driver == "cc")]
        files = [assembly.name, *(str(runtime / each) for each in objects), "-o", str(output)]
        self._zig(driver, [*_LINK, *files], assembly.parent, self._libraries(driver), _BUILDING)

    def _libraries(self, driver: str) -> Path:
        key = key_of(repr(self), self.version, driver, *_LINK)
        return _LIBRARIES.entry(key, partial(self._build_libraries, driver), _NOTICES[driver])

    def _build_libraries(self, driver: str, libraries: Path) -> None:
        with scratch() as folder:
            (folder / "empty.c").write_text("int main(void) { return 0; }\n", "ascii")  # not prose
            self._zig(driver, [*_LINK, "empty.c", "-o", "empty"], folder, libraries, _BUILDING)
        shutil.rmtree(libraries / "z", ignore_errors=True)  # zig's own sources, parsed: 45 MB

    def _compile(self, arguments: Sequence[str], folder: Path) -> str:
        return self._zig("c++", arguments, folder, folder / "zig")

    def _zig(
        self,
        driver: str,
        arguments: Sequence[str],
        folder: Path,
        libraries: Path,
        limits: Limits | None = None,
    ) -> str:
        # In the user's home, zig would keep a copy of every step's output for ever.
        caches = {
            "ZIG_GLOBAL_CACHE_DIR": str(libraries),
            "ZIG_LOCAL_CACHE_DIR": str(folder / "zig"),
        }
        command = [*self.command, driver, "-target", self.target, "-Qunused-arguments", *arguments]
        return run_step(command, folder, caches, limits)


def needs_library(assembly: str) -> bool:
    """Whether it uses more of C++'s library than headers and `native/small_library.cpp` have."""
    code = _TEXT.sub("", assembly)
    undefined = set(_OF_LIBRARY.findall(code)) - set(_DEFINED.findall(code))
    return not all(map(_OF_SMALL_LIBRARY.fullmatch, undefined))
