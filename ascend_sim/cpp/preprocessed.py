"""A source after the preprocessor: which parts of it are the learner's, and from which files."""

import json
import os
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from ascend_sim.cpp import header_parts
from ascend_sim.cpp.sources import Source
from ascend_sim.cpp.toolchain import INCLUDE
from ascend_sim.decoding import decode_text
from ascend_sim.i18n import N_

MAIN = "learner_0"
WRAPPER = "ascend_sim_source.cpp"  # the file that the compiler is given

_MARKER = re.compile(r'^# (\d+) "((?:[^"\\\n]|\\.)*)"(.*)\n', re.MULTILINE)
_LITERAL = re.compile(
    r"""R"(\w*)\(.*?\)\1"|"(?:[^"\\\n]|\\.)*"|(?<!\d)'(?:[^'\\\n]|\\.){1,8}'|^#[^\n]*""",
    re.DOTALL | re.MULTILINE,
)


class Unreadable(Exception):
    """Its argument names the header and the cure."""


class Preprocessed:
    """The learner's files are renamed `learner_0` and so on, in the order of `sources`.

    So a build does not depend on where they lie, and a compiler's messages are easy to trace back.
    `code` is as long as `text`, with everything blank but the learner's code outside literals.
    """

    def __init__(self, output: str, main: Source) -> None:
        self.sources = [main]
        self._aliases: dict[str, str | None] = {MAIN: MAIN}
        self._starts: list[tuple[int, int, int]] = []  # offset, source and line of each part
        self._parts: defaultdict[str, list[tuple[int, int, int]]] = defaultdict(list)
        text, code, length = [], [], 0
        _, *pieces = _MARKER.split(output)
        for line, name, flags, body in zip(*[iter(pieces)] * 4, strict=True):
            if name not in self._aliases:
                self._aliases[name] = self._alias(name, is_system="3" in flags)
            alias = self._aliases[name]
            if alias and alias != MAIN:  # a compiler passes a header's bytes on as they are
                body = _in_utf8(body, self.sources[number_of(alias)])
            if alias:  # for __FILE__
                body = body.replace(f'"{MAIN}"', _as_literal(main.place))
            name = alias or (WRAPPER if _is_temporary(name) else name)
            marker = f'# {line} "{name}"{flags}\n'
            text += [marker, body]
            code += [_blank(marker), _LITERAL.sub(_blanked, body) if alias else _blank(body)]
            if alias:
                self._starts.append((length + len(marker), number_of(alias), int(line)))
            length += len(marker) + len(body)
            self._parts[_last_part(name)].append((int(line), length - len(body), length))
        self.text, self.code = "".join(text), "".join(code)

    def line_at(self, offset: int) -> tuple[int, int]:
        """The source and the line that a part of the learner's code comes from."""
        start, source, line = self._starts[bisect_right(self._starts, (offset + 1,)) - 1]
        return source, line + self.text.count("\n", start, offset)

    @cached_property
    def start_of_code(self) -> int:
        """All before this offset is blank."""
        return len(self.code) - len(self.code.lstrip())

    def spans_of(self, file: str, line: int) -> Iterator[range]:
        """The offsets of a line, by the compiler's name for its file. It may be included twice."""
        for first, start, stop in self._parts[_last_part(file)]:
            lines = self.text[start:stop].split("\n") if first <= line else []
            if 0 <= line - first < len(lines) and lines[line - first].strip():
                start += sum(len(before) + 1 for before in lines[: line - first])
                yield range(start, start + len(lines[line - first]))

    def edited(self, edits: Iterable[tuple[int, int, str]]) -> str:
        """The text, with each (start, stop, new) put in. The lines keep their numbers."""
        parts, done = [], 0
        for start, stop, new in sorted(edits):
            parts += [self.text[done:start], new]
            done = stop
        return "".join([*parts, self.text[done:]])

    def _alias(self, name: str, is_system: bool) -> str | None:
        if is_system or name.startswith("<") or _is_temporary(name):
            return None
        # The compiler writes a path as a C string, and its output is read as Latin-1.
        escaped = name.encode("latin-1").decode("unicode_escape")
        path = Path(os.fsdecode(escaped.encode("latin-1")))
        if path.is_relative_to(INCLUDE) or not path.is_file():
            return None
        self.sources.append(Source.read(path))
        return alias_of(len(self.sources) - 1)


def alias_of(number: int) -> str:
    return f"learner_{number}"


def number_of(alias: str) -> int:
    return int(alias.removeprefix("learner_"))


def _is_temporary(path: str) -> bool:
    """Its folder differs in each build, so it must not reach the cache's key."""
    return path.endswith(WRAPPER) or header_parts.FOLDER in path


def _in_utf8(body: str, header: Source) -> str:
    if header.encoding.startswith(("utf-16", "utf-32")):
        problem = N_(
            "{file} is saved as {encoding}, which a compiler cannot read. Save it as UTF-8."
        )
        raise Unreadable(problem.given(file=header.place, encoding=header.encoding[:6].upper()))
    text = decode_text(body.encode("latin-1"), header.encoding)
    return text.encode(errors="surrogateescape").decode("latin-1")


def _as_literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).encode(errors="replace").decode("latin-1")


def _last_part(path: str) -> str:
    """A line marker and a compiler's message escape the rest differently."""
    return re.split(r"[/\\]", path)[-1]


def _blank(text: str) -> str:
    return " " * len(text)


def _blanked(literal: re.Match[str]) -> str:
    return _blank(literal[0])
