"""A table from code addresses to the learner's lines, made from the compiler's assembly.

Each system keeps debug information in a format of its own, but the assembler's `.loc` lines are
the same for all. A label after each of those gives its address. `native/lines.h` reads the table.
"""

import re
from typing import NamedTuple

_FILE = re.compile(r'^\s*\.(?:cv_)?file\s+(\d+)\s.*?\blearner_(\d+)"', re.MULTILINE)
_PLACE = re.compile(
    r"^\s*\.(?:(?:loc|cv_loc\s+\d+)\s+(\d+)\s+(\d+)(?:\s+(\d+))?|cfi_endproc|seh_endproc)\b.*$",
    re.MULTILINE,
)
# Only clang sends these through a hook by itself.
_MOVES = re.compile(r"^(\s*(?:callq?|bl)\s+_?)(?=mem(?:cpy|move|set)\b)", re.MULTILINE)
# Clang has no hook just before these, so their line would not be known.
_ENDINGS = re.compile(r"^(\s*(?:callq?|bl)\s+_?)(?=(?:abort|exit)\b)", re.MULTILINE)
# g++ puts no hook into a loop with nothing in it, such as `while (true) {}`.
_EMPTY_LOOP = re.compile(
    r"^(?P<head>(?P<label>\.?L\d+):\n(?:\s*(?:nop|\.loc .*|\.?L\w+:)\n)*)"
    r"(?P<jump>\s*(?P<op>jmp|b)\s+(?P=label))$",
    re.MULTILINE,
)


class Position(NamedTuple):
    source: int
    line: int
    column: int


def with_line_table(assembly: str) -> tuple[str, list[Position]]:
    """The new assembly, and the positions that the table numbers from 1 on."""
    sources = {file: int(source) for file, source in _FILE.findall(assembly)}
    numbers: dict[Position, int] = {}
    entries: list[int] = []
    # Apple's assembler marks C's names with "_", and has other labels for its own use.
    is_apple = ".subsections_via_symbols" in assembly
    symbol, label = ("_", "Lascend_sim_") if is_apple else ("", ".Lascend_sim_")

    def labelled(directive: re.Match[str]) -> str:
        file, line, column = directive.groups()
        if line == "0":  # code of the compiler's own, which belongs to the line before
            return directive[0]
        number = 0
        if file in sources:
            position = Position(sources[file], int(line), int(column or 0))
            number = numbers.setdefault(position, len(numbers) + 1)
        if number == (entries[-1] if entries else 0):
            return directive[0]
        entries.append(number)
        return f"{label}{len(entries)}:\n{directive[0]}"

    def hooked(loop: re.Match[str]) -> str:
        call = "call" if loop["op"] == "jmp" else "bl"
        return f"{loop['head']}{call} {symbol}__sanitizer_cov_trace_pc\n{loop['jump']}"

    code = _MOVES.sub(r"\1__tsan_", _PLACE.sub(labelled, _EMPTY_LOOP.sub(hooked, assembly)))
    code = _ENDINGS.sub(r"\1ascend_sim_", code)
    table = [
        ".data",
        ".p2align 3",
        f".globl {symbol}ascend_sim_line_count",
        f"{symbol}ascend_sim_line_count: .quad {len(entries)}",
        f".globl {symbol}ascend_sim_lines",
        f"{symbol}ascend_sim_lines:",
        *(f".quad {label}{index}, {number}" for index, number in enumerate(entries, 1)),
        ".quad 0, 0",
    ]
    return "\n".join([code, *table, ""]), list(numbers)
