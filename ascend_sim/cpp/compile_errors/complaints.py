"""The errors in the output of g++, clang and their linkers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_LINE = re.compile(
    r"(?P<file>\S.*?):(?P<line>\d+)(?::(?P<column>\d+))?: +"
    r"(?:(?P<level>error|fatal error|sorry, unimplemented|warning|note): +)?(?P<text>.*)"
)
_INCLUDED = re.compile(r"(?:In file included| +) from (learner_\d+):(\d+)")
_INSTANTIATED = re.compile(
    r"(?:recursively )?required (?:from|by)|in instantiation of|in .constexpr"
)
_MISSING_HEADER = re.compile(r"([^:\n]+): No such file or directory|'(.+)' file not found")
# GNU's linker, LLVM's and Apple's.
_UNDEFINED = re.compile(
    r"(?:(learner_\d+):(\d+)(?::\S*)?: )?undefined reference to [`'](?P<gnu>.*)'"
    r"|undefined symbol: (?P<llvm>.*)(?:\n.*?\b(learner_\d+):(\d+))?"
    r'|^ +"_?(?P<apple>.*)", referenced from',
    re.MULTILINE,
)
# The learner knows our types by other names, and the rest is noise.
_TIDYING = {
    r"ascend_sim::Amount": "int32_t",
    r"ascend_sim::Mask": "uint64_t",
    r"ascend_sim::|(?<!mean ')AscendC::| \[with .*?\](?=')| \{aka '.*?'\}| \(aka '.*?'\)": "",
    r" \[-[fW][\w=+,-]*\]$| due to requirement '.*'(?=: )": "",  # not prose
    r"(?<=\w) >": ">",
    r"> >": ">>",
    r"\bPRINTF\b": "printf",
}


class Place(NamedTuple):
    file: str
    line: int
    column: int


class Note(NamedTuple):
    place: Place
    text: str


@dataclass
class Complaint:
    """One error. `places` are its own, and then those that instantiated it, innermost first."""

    text: str
    places: list[Place]
    notes: list[Note] = field(default_factory=list)
    undefined: str | None = None  # what the linker misses
    included_at: list[Place] = field(default_factory=list)  # for one in a header


def complaints_in(output: str) -> list[Complaint]:
    output = output.replace("\r\n", "\n")
    return [*_of_the_compiler(output)] or [*_of_the_linker(output)]


def missing_header(text: str) -> str | None:
    found = _MISSING_HEADER.search(text)
    return (found[1] or found[2]).strip() if found else None


def tidied(text: str) -> str:
    for pattern, replacement in _TIDYING.items():
        text = re.sub(pattern, replacement, text)
    return text


def _of_the_compiler(output: str) -> Iterator[Complaint]:
    """g++ says before an error what instantiated it, and clang after it."""
    context: list[Place] = []
    included_at: list[Place] = []
    latest = Complaint("", [])  # a warning's notes go nowhere
    for line in output.split("\n"):
        if re.match(r"\S.*: (?:In|At) (?!substitution)", line):
            context = []
        if include := _INCLUDED.match(line):
            included_at = [Place(include[1], int(include[2]), 0)]
            continue
        if not (found := _LINE.fullmatch(line)):
            continue
        place = Place(found["file"], int(found["line"]), int(found["column"] or 0))
        level, text = found["level"], tidied(found["text"])
        if level in (None, "note"):
            if _INSTANTIATED.match(text):
                (latest.places if level else context).append(place)
            elif level:
                latest.notes.append(Note(place, text))
        elif latest.notes and latest.notes[-1].text.endswith("substitution failed:"):  # not prose
            latest.notes.append(Note(place, text))  # only the reason for one candidate
        else:
            latest = Complaint(text, [place, *context], included_at=included_at)
            included_at = []
            if level != "warning":
                yield latest


def _of_the_linker(output: str) -> Iterator[Complaint]:
    for found in _UNDEFINED.finditer(output):
        file, line = found.group(1, 2) if found[1] else found.group(5, 6)
        symbol = tidied(found["gnu"] or found["llvm"] or found["apple"])
        yield Complaint("", [Place(file, int(line), 0)] if file else [], undefined=symbol)
