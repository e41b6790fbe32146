"""From a source to a program that the simulator can drive, and the cache of those programs."""

import hashlib
import json
import os
import re
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import platformdirs

from ascend_sim.cpp import declarations, rewriting
from ascend_sim.cpp.compile_errors import explained
from ascend_sim.cpp.declarations import KernelDeclaration
from ascend_sim.cpp.line_table import Position, with_line_table
from ascend_sim.cpp.names import Names
from ascend_sim.cpp.preprocessed import MAIN, WRAPPER, Preprocessed
from ascend_sim.cpp.sources import Source
from ascend_sim.cpp.toolchain import INCLUDE, NATIVE, Refused, Toolchain, find_toolchain
from ascend_sim.machine.chips import Chip

_PROGRAM = "program.exe" if sys.platform == "win32" else "program"
_CHIP_MACROS = re.compile(r"__NPU_ARCH__|__CCE_AICORE__|__DAV_")
_NEEDS_EXCEPTIONS = re.compile(r"\b(?:try|throw|typeid|dynamic_cast)\b")


@dataclass(frozen=True)
class Recipe:
    """All that a build is made from, but the chip."""

    source: Source
    defines: Mapping[str, str] = field(default_factory=dict)
    include_dirs: Sequence[Path] = ()
    headers: Sequence[str] = ()  # included before the source, each as <name> or "path"
    instances: Mapping[str, str] = field(default_factory=dict)  # template arguments, by kernel


@dataclass(frozen=True)
class Build:
    program: Path
    sources: Sequence[Source]
    positions: Sequence[Position]  # the process numbers them from 1
    kernels: Sequence[KernelDeclaration]
    kernel_lines: Sequence[tuple[Position, Position]]  # the first and the last of each
    has_main: bool
    names: Names

    @property
    def depends_on_chip(self) -> bool:
        return any(_CHIP_MACROS.search(source.text) for source in self.sources)


def build(recipe: Recipe, chip: Chip) -> Build:
    toolchain = find_toolchain()
    with tempfile.TemporaryDirectory(prefix="ascend-sim-") as temporary:
        wrapper = Path(temporary, WRAPPER)
        includes = [f"#include {name}" for name in ("<ascend_sim/prelude.h>", *recipe.headers)]
        lines = [*includes, f'#line 1 "{MAIN}"', *recipe.source.lines, ""]
        wrapper.write_text("\n".join(lines), "utf-8", "surrogateescape")
        options, sources = _options(recipe, chip), [recipe.source]
        try:
            # A chip has no exceptions, and they would need C++'s library. Host code may use them.
            source = Preprocessed(toolchain.preprocess(wrapper, options, False), recipe.source)
            if exceptions := _NEEDS_EXCEPTIONS.search(source.code) is not None:
                source = Preprocessed(toolchain.preprocess(wrapper, options, True), recipe.source)
            sources, kernels = source.sources, list(declarations.kernels_in(source.code))
            text = rewriting.launchable(source, kernels, recipe.instances)
            folder = _cached(
                _key(toolchain, text), lambda into: _compile(toolchain, text, exceptions, into)
            )
        except Refused as refusal:
            named = {f"learner_{number}": each for number, each in enumerate(sources)}
            raise explained(str(refusal), named) from None
    positions = [Position(*each) for each in json.loads((folder / "positions.json").read_bytes())]
    ends = [
        (Position(*source.line_at(each.start), 0), Position(*source.line_at(each.stop - 1), 0))
        for each in kernels
    ]
    has_main = declarations.has_main(source.code)
    return Build(folder / _PROGRAM, sources, positions, kernels, ends, has_main, Names(source))


def _options(recipe: Recipe, chip: Chip) -> list[str]:
    # The older macro has the first three digits, as in 220 for 2201.
    macros = {"__NPU_ARCH__": chip.npu_arch, "__CCE_AICORE__": chip.npu_arch // 10}
    options = [f"-D{name}={value}" for name, value in (macros | dict(recipe.defines)).items()]
    if recipe.source.folder:
        options += ["-iquote", str(recipe.source.folder)]
    return options + [f"-I{folder}" for folder in recipe.include_dirs]


def _compile(toolchain: Toolchain, text: str, exceptions: bool, folder: Path) -> None:
    runtime = _cached(_key(toolchain, ""), lambda into: toolchain.compile_runtime(into / "rt.o"))
    preprocessed, assembly = folder / "source.ii", folder / "source.s"
    preprocessed.write_text(text, "latin-1")
    code, positions = with_line_table(toolchain.to_assembly(preprocessed, exceptions))
    assembly.write_text(code, "latin-1")
    toolchain.link(assembly, runtime / "rt.o", folder / _PROGRAM)
    (folder / "positions.json").write_text(json.dumps(positions), "ascii")
    preprocessed.unlink()
    assembly.unlink()


def _key(toolchain: Toolchain, text: str) -> str:
    parts = [*toolchain.command, toolchain.version, _own_code(), text]
    return hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()[:32]


@cache
def _own_code() -> str:
    """What of ours goes into a program, besides the headers that its text includes."""
    steps = [NATIVE.with_name(name) for name in ("builds.py", "line_table.py", "toolchain.py")]
    shared = [INCLUDE / "ascend_sim" / name for name in ("wire.h", "entry.h", "half.h")]
    files = [*steps, *shared, *sorted(NATIVE.iterdir())]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _cached(key: str, make: Callable[[Path], None]) -> Path:
    """A folder that `make` has filled. It appears whole or not at all."""
    root = Path(os.environ.get("ASCEND_SIM_CACHE") or platformdirs.user_cache_dir("ascend-sim"))
    if not (folder := root / key).is_dir():
        root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=root) as temporary:
            (fresh := Path(temporary, key)).mkdir()
            make(fresh)
            try:
                fresh.rename(folder)
            except OSError:
                if not folder.is_dir():  # or else another process has just made the same
                    raise
    return folder
