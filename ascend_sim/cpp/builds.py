"""From a source to a program that the simulator can drive."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ascend_sim.cpp import cache, declarations, header_parts, rewriting, unsimulated
from ascend_sim.cpp.compile_errors import CompileError, explained
from ascend_sim.cpp.compile_errors.complaints import missing_header
from ascend_sim.cpp.compile_errors.explaining import Explanation
from ascend_sim.cpp.declarations import KernelDeclaration
from ascend_sim.cpp.discovery import find_toolchain
from ascend_sim.cpp.host_functions import HostFunction, HostFunctions
from ascend_sim.cpp.line_table import Position
from ascend_sim.cpp.names import Names
from ascend_sim.cpp.preprocessed import MAIN, WRAPPER, Preprocessed, Unreadable, alias_of
from ascend_sim.cpp.sources import Source
from ascend_sim.cpp.steps import OverLimit, Refused
from ascend_sim.cpp.toolchain import Toolchain
from ascend_sim.i18n import N_, Message
from ascend_sim.machine.chips import Chip

PROGRAMS = cache.Shelf("programs", most_entries=500, most_mb=250)
LONGEST_SOURCE = 4_000_000  # characters

_CHIP_MACROS = re.compile(r"__NPU_ARCH__|__CCE_AICORE__|__DAV_|(?:TOTAL|ASC)_UB_SIZE|GetUBSize")
_NEEDS_EXCEPTIONS = re.compile(declarations.any_word("try", "throw", "typeid", "dynamic_cast"))


@dataclass(frozen=True)
class Recipe:
    """All that a build is made from, but the chip."""

    source: Source
    defines: Mapping[str, str] = field(default_factory=dict)
    include_dirs: Sequence[Path] = ()
    headers: Sequence[str] = ()  # included before the source, each as <name> or "path"
    instances: Mapping[str, str] = field(default_factory=dict)  # template arguments, by kernel


@dataclass(frozen=True, eq=False)
class Build:
    program: Path
    sources: Sequence[Source]
    positions: Sequence[Position]  # the process numbers them from 1
    kernels: Sequence[KernelDeclaration]
    kernel_lines: Sequence[tuple[Position, Position]]  # the first and the last of each
    has_main: bool
    names: Names
    host_functions: Mapping[str, Sequence[HostFunction]]  # that each kernel calls, by its name

    @cached_property
    def depends_on_chip(self) -> bool:
        return any(_CHIP_MACROS.search(source.text) for source in self.sources)

    @property
    def is_whole(self) -> bool:
        return cache.is_whole(self.program.parent)


def build(recipe: Recipe, chip: Chip, toolchain: Toolchain | None = None) -> Build:
    if len(recipe.source.text) > LONGEST_SOURCE:
        problem = N_(
            "{place} is longer than the limit of {most:,} characters. Pass large data to the "
            "kernel as an array."
        )
        raise CompileError(str(problem.given(place=recipe.source.place, most=LONGEST_SOURCE)))
    toolchain = toolchain or find_toolchain()
    with cache.scratch() as spare:
        wrapper = spare / WRAPPER
        includes = [f"#include {name}" for name in ("<ascend_sim/prelude.h>", *recipe.headers)]
        lines = [*includes, f'#line 1 "{MAIN}"', *recipe.source.lines, ""]
        wrapper.write_text("\n".join(lines), "utf-8", "surrogateescape")
        options, source = _options(recipe, chip), None
        try:
            # A chip has no exceptions, and they would need C++'s library. Host code may use them.
            source = Preprocessed(_preprocess(toolchain, wrapper, options, False), recipe.source)
            if exceptions := _NEEDS_EXCEPTIONS.search(source.code) is not None:
                source = Preprocessed(_preprocess(toolchain, wrapper, options, True), recipe.source)
            sources, kernels = source.sources, list(declarations.kernels_in(source.code))
            text = rewriting.launchable(source, kernels, recipe.instances)
            folder = PROGRAMS.entry(
                toolchain.key(text), lambda into: _compile(toolchain, text, exceptions, into)
            )
        except Refused as refusal:
            raise explained(str(refusal), recipe.source, source, recipe.defines) from None
        except (OverLimit, Unreadable) as stop:
            raise CompileError(str(stop)) from None
    _refuse_unseen_code(source)
    positions = [Position(*each) for each in json.loads((folder / "positions.json").read_bytes())]
    ends = [
        (Position(*source.line_at(each.start), 0), Position(*source.line_at(each.stop - 1), 0))
        for each in kernels
    ]
    has_main = declarations.has_main(source.code)
    program = folder / toolchain.program_name
    functions = HostFunctions(source)
    on_the_host = {each.name: functions.called_by(each) for each in kernels}
    return Build(program, sources, positions, kernels, ends, has_main, Names(source), on_the_host)


def _preprocess(toolchain: Toolchain, wrapper: Path, options: list[str], exceptions: bool) -> str:
    parts = wrapper.parent / header_parts.FOLDER
    while True:
        try:
            return toolchain.preprocess(wrapper, [*options, f"-I{parts}"], exceptions)
        except Refused as refusal:
            header = missing_header(str(refusal))
            if not header or unsimulated.for_header(header):
                raise
            if not header_parts.supply(header, parts):
                raise


def _refuse_unseen_code(source: Preprocessed) -> None:
    for index, file in enumerate(source.sources):
        for number, line in enumerate(file.lines, 1):
            reason = unsimulated.for_accepted_line(line)
            if reason and any(source.spans_of(alias_of(index), number)):  # no #if hides it
                raise CompileError(
                    Explanation(reason, lines=[(Message(), file.site(number))]).text()
                )


def _options(recipe: Recipe, chip: Chip) -> list[str]:
    # The older macro has the first three digits, as in 220 for 2201.
    macros = {"__NPU_ARCH__": chip.npu_arch, "__CCE_AICORE__": chip.npu_arch // 10}
    macros["ASCEND_SIM_UB_BYTES"] = chip.ub_bytes
    options = [f"-D{name}={value}" for name, value in (macros | dict(recipe.defines)).items()]
    if recipe.source.folder:
        options += ["-iquote", str(recipe.source.folder)]
    return options + [f"-I{folder}" for folder in recipe.include_dirs]


def _compile(toolchain: Toolchain, text: str, exceptions: bool, folder: Path) -> None:
    positions = toolchain.make_program(text, exceptions, folder)
    (folder / "positions.json").write_text(json.dumps(positions), "ascii")
