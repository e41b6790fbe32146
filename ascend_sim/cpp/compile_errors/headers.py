"""What the included headers declare, as far as an error's cure needs it."""

import re
from functools import cached_property
from pathlib import Path

from ascend_sim.cpp.compile_errors.complaints import Place, tidied
from ascend_sim.cpp.names import after_brackets, split_at_commas
from ascend_sim.cpp.preprocessed import Preprocessed

_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"|[(){}]|\b[A-Z]\w{2,}')
_ONLY_REFUSES = re.compile(r'\s*\{\s*ascend_sim::tell\("(?:not_simulated|scalar_in_tensor)"')


class Headers:
    def __init__(self, source: Preprocessed) -> None:
        self._source = source

    def includes(self, name: str) -> bool:
        return re.search(rf'^# \d+ ".*\b{re.escape(name)}"', self._source.text, re.M) is not None

    @cached_property
    def names(self) -> tuple[set[str], set[str]]:
        """The capitalised names in the namespace AscendC, and those inside its classes."""
        text, found = self._source.text, (set[str](), set[str]())
        for namespace in re.finditer(r"^namespace AscendC \{", text, re.MULTILINE):
            depth = 0
            if self._source.code[namespace.start()] != " ":  # the learner's own part of it
                continue
            for token in _TOKEN.finditer(text, namespace.end()):
                if (depth := depth + (token[0] in "({") - (token[0] in ")}")) < 0:
                    break
                if token[0][0].isupper() and depth < 2:
                    found[depth].add(token[0])
        return found

    def words_at(self, header: Path, line: int) -> set[str]:
        """Those of a line as it was written, with the bodies of our macros that it uses."""
        code = "\n".join(each.read_text("utf-8") for each in header.parent.glob("*.h"))
        bodies = dict(re.findall(r"^#define (\w+)((?:.*\\\n)*.*)", code, re.MULTILINE))
        words = re.findall(r"\w+", header.read_text("utf-8").splitlines()[line - 1])
        for word in words:  # it grows
            words += re.findall(r"\w+", bodies.pop(word, ""))
        return set(words)

    def form(self, name: str, place: Place) -> str | None:
        """The function that is declared there, with its parameters."""
        text = self._source.text
        declared = [
            (abs(found.start() + 1 - line.start - place.column), found)
            for line in self._source.spans_of(place.file, place.line)
            for found in re.compile(rf"\b{name}\s*\(").finditer(text, line.start, line.stop)
        ]
        if not declared:
            return None
        _, found = min(declared, key=lambda each: each[0])
        stop = after_brackets(text, found.end() - 1)
        if _ONLY_REFUSES.match(text, stop):
            return None
        listed = text[found.end() : stop - 1]
        parameters = re.sub(r"\s+", " ", re.sub(r"\bconst\b|&", " ", tidied(listed))).strip()
        head = text[max(text.rfind(end, 0, found.start()) for end in ";{}") : found.start()]
        return f"{name}{_not_deduced(head, parameters)}({parameters})"


def _not_deduced(head: str, parameters: str) -> str:
    """The template arguments that a call must give itself."""
    template = re.search(r"\btemplate\s*<([^<>]*)", head)
    declared = split_at_commas(template[1]) if template else []
    names = [each.split()[-1] for each in declared if each and not re.search("=|::", each)]
    needed = any(not re.search(rf"\b{re.escape(name)}\b", parameters) for name in names)
    return f"<{', '.join(names)}>" if needed else ""
