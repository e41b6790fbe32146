"""The learner's names for queues, buffers and tensors, read from the call that a position is in.

The text is the preprocessor's, so it has no macros and no comments. Whatever does not fit one of
these few patterns gets no name, as a wrong name is worse than none.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ascend_sim.cpp.line_table import Position
from ascend_sim.cpp.preprocessed import Preprocessed, alias_of

_REACH = 2000  # characters on each side of a line, within which its statements lie
_NAME = r"(?<![\w\\\x80-\xff])[A-Za-z_]\w*"
_PART = r"\w+(?:\s*\[[^\[\];]*\])*"
_VARIABLE = (
    rf"(?<![\w\\\x80-\xff.>])(?:\(\s*\*\s*this\s*\)\s*\.\s*)?{_PART}(?:\s*(?:\.|->)\s*{_PART})*"
)
_TYPES = r"(?:<[^;(){}]*>\s*)?"
_MEMBER = r"\s*(?:\.|->)\s*(?:template\s+)?"

_INIT_BUFFER = rf"\b(?P<callee>InitBuffer)\s*{_TYPES}(?P<open>\()"
_USE = (
    rf"(?P<owner>{_VARIABLE}){_MEMBER}(?P<callee>AllocTensor|EnQue|DeQue|FreeTensor|Get"
    rf"|GetWithOffset|HasIdleBuffer|HasTensorInQue|VacantInQue)\s*{_TYPES}(?P<open>\()"
)
_PLACING = rf"{_VARIABLE}{_MEMBER}(?P<callee>GetWithOffset|Alloc)\s*{_TYPES}(?P<open>\()"
_CONSTRUCTOR = (
    rf"(?:\w+::)*(?P<callee>{_NAME})\s*(?P<types>{_TYPES})(?P<open>[({{])"
    r"(?=\s*(?:(?:\w+::)*(?:T|Que)Position\s*::|pos(?:ition)?\s*,))"
)
_SUBSCRIPT = rf"(?:\w+(?:\.|->))*(?P<callee>{_NAME})\s*(?P<open>\[)"
_EMPTY_TENSORS = r"\bLocalTensor\s*<[^;(){}]*>([\w\s,]+);"
_ASSIGNED = rf"(?:^|(?<=[\s;{{}},)>&]))(?P<name>{_VARIABLE})\s*=\s*$"
_ONLY_VIEWS = r"(?:\s*\[[^\[\]]*\]|\s*\.\s*(?:template\s+)?ReinterpretCast\s*<[^;()]*>\s*\(\s*\))*"
_FUNCTION = rf"(?P<name>{_NAME})\s*(?:=\s*\[[^\]]*\]\s*)?(?P<open>\()"
_LOOP = r"\b(?:for|while|do)\b"
_COUNTED_LOOP = (
    r"\s*for\s*\([\w\s:]*\b(?P<counter>\w+)\s*=\s*(?P<first>0|[1-9]\d*)[uUlL]*\s*;[^;]*;"
    r"\s*(?:\+\+\s*(?P=counter)|(?P=counter)\s*(?:\+\+|\+=\s*1))\s*\)\s*"
)


class Owner(NamedTuple):
    """A queue or a TBuf. A simple loop over an array of them shows which element each is."""

    name: str
    first_index: int | None = None

    def in_round(self, number: int) -> str:
        if self.first_index is None:
            return self.name
        return f"{self.name.rpartition('[')[0]}[{self.first_index + number}]"


class Result(NamedTuple):
    name: str | None
    place: Position  # of the call whose result is not just returned


class _Call(NamedTuple):
    found: re.Match[str]
    stop: int

    @property
    def arguments(self) -> list[str]:
        return split_at_commas(self.found.string[self.found.end("open") : self.stop - 1])


class Names:
    """Each question takes the positions of the running calls, innermost first."""

    def __init__(self, source: Preprocessed) -> None:
        self._source, self._code = source, source.code
        # Each block asks again, and a loop may place a tensor in every round.
        self.initialised, self.result = cache(self._initialised), cache(self._result)

    def _initialised(self, stack: Sequence[Position]) -> Owner | None:
        """What InitBuffer is given."""
        if call := self._call(_INIT_BUFFER, stack[0]):
            return self._owner(call.arguments[0], call, stack)
        return None

    def used(self, stack: Sequence[Position]) -> str | None:
        """The queue or TBuf whose method is called."""
        call = self._call(_USE, stack[0])
        owner = call and self._owner(call.found["owner"], call, stack)
        return owner.name if owner else None

    def indexed(self, position: Position) -> str | None:
        """The array that is given an index."""
        call = self._call(_SUBSCRIPT, position)
        return call.found["callee"] if call else None

    def _result(self, stack: Sequence[Position]) -> Result:
        """Of a call that places a tensor by hand, out of any helpers that only return it."""
        call = self._call(_PLACING, stack[0]) or self._call(_CONSTRUCTOR, stack[0])
        if call is None:
            return Result(self._empty_tensor(stack[0]), stack[0])
        for depth, position in enumerate(stack):
            if call is None or not self._is_whole_value(call):
                break
            before = self._code[max(call.found.start() - 200, 0) : call.found.start()]
            if assigned := _compiled(_ASSIGNED).search(before):
                return Result(_plain(assigned["name"]), position)
            if not re.search(r"\breturn\s*$", before):
                is_declared = call.found.groupdict().get("types") == "" and not depth
                return Result(call.found["callee"] if is_declared else None, position)
            caller = self._caller(call, stack[depth:])
            call = caller[0] if caller else None
        return Result(None, position)

    def _empty_tensor(self, position: Position) -> str | None:
        """One that was declared with no buffer is first heard of in a call that uses it."""
        spans = self._source.spans_of(alias_of(position.source), position.line)
        line = " ".join(self._code[span.start : span.stop] for span in spans)
        declared = " ".join(_compiled(_EMPTY_TENSORS).findall(self._code)).replace(",", " ")
        used = set(declared.split()) & set(re.findall(r"\w+", line))
        is_one_use = line.count(";") == 1 and not re.search(r"=|LocalTensor|Offset|Alloc\b", line)
        return used.pop() if is_one_use and len(used) == 1 else None

    def _owner(self, text: str, call: _Call, stack: Sequence[Position]) -> Owner | None:
        if (name := _plain(text)) is None:
            return None
        if caller := self._caller(call, stack):
            outer, parameters = caller
            root = re.split(r"\W", name)[0]
            if root in parameters and not text.lstrip("( *").startswith("this"):
                given = outer.arguments[parameters.index(root) :] or [""]
                owner = self._owner(given[0], outer, stack[1:])
                if owner is None or name == root:
                    return owner
                name = owner.name + name.removeprefix(root)
        return Owner(name, self._first_index(name, call, stack))

    def _first_index(self, name: str, call: _Call, stack: Sequence[Position]) -> int | None:
        """If the name ends with the counter of the only loop, and each round makes the call."""
        if not name.endswith("]"):
            return None
        statement, *outer = self._headers(call.found.start())
        is_bare = not re.search(r"\b(?:for|if|else|case)\b|[?&|]", statement[0])
        (header, start), *others = outer if is_bare and outer else [statement, *outer]
        loop = _compiled(_COUNTED_LOOP + r"[\w\s.>-]*").fullmatch(header)
        if not loop or not name.endswith(f"[{loop['counter']}]"):
            return None
        for position in stack[1:]:
            for line in self._source.spans_of(alias_of(position.source), position.line):
                others += self._headers(min(line.start + position.column, line.stop))
        skips = re.search(r"\bcontinue\b", self._code[start : call.stop])
        if skips or any(re.search(_LOOP, text) for text, _ in others):
            return None
        return int(loop["first"])

    def _caller(self, call: _Call, stack: Sequence[Position]) -> tuple[_Call, list[str]] | None:
        """The call of the function that this call is in, and that function's parameters."""
        for header, _ in list(self._headers(call.found.start()))[1:] if stack[1:] else ():
            function = _compiled(_FUNCTION).search(
                re.sub(r"__attribute__\s*\(\(.*?\)\)", "", header)
            )
            if function and function["name"] not in ("if", "constexpr", "for", "while", "switch"):
                callee = rf"(?:{_VARIABLE}{_MEMBER}|(?:\w+::)+)?\b(?P<callee>{function['name']})"
                outer = self._call(rf"{callee}\s*{_TYPES}(?P<open>\()", stack[1])
                text, start = function.string, function.end()
                declared = split_at_commas(
                    text[start : after_brackets(text, start - 1) - 1], "<([{", ">)]}"
                )
                names = (re.search(r"(\w*)\s*\)?\s*(?:[\[=].*)?$", each) for each in declared)
                return outer and (outer, [name[1] if name else "" for name in names])
        return None

    def _call(self, pattern: str, position: Position) -> _Call | None:
        """The only call of this pattern on the line, or else the one that the column points at."""
        calls, exact = [], []
        for line in self._source.spans_of(alias_of(position.source), position.line):
            start = max(self._code.rfind(";", 0, line.start), line.start - _REACH, 0)
            for found in _compiled(pattern).finditer(self._code, start, line.stop + _REACH):
                if found.start() >= line.stop:
                    break
                call = _Call(found, after_brackets(self._code, found.start("open")))
                if call.stop > line.start:
                    calls.append(call)
                    # Compilers differ in which part of a call they name.
                    parts = found.start(), found.start("callee"), found.start("open"), call.stop - 1
                    exact += [call] * (line.start + position.column - 1 in parts)
        chosen = exact or calls
        return chosen[0] if len(chosen) == 1 else None

    def _is_whole_value(self, call: _Call) -> bool:
        return _compiled(_ONLY_VIEWS + r"\s*[;,{]").match(self._code, call.stop) is not None

    def _headers(self, offset: int) -> Iterator[tuple[str, int]]:
        """The statement up to here, then what stands before each open brace. Each with its end."""
        code, braces, brackets = self._code, 0, 0
        stop: int | None = offset
        marks = _compiled(r"[;{}()]").finditer(code, self._source.start_of_code, offset)
        for mark in reversed(list(marks)):
            if mark[0] in "()":
                brackets = max(brackets + (1 if mark[0] == ")" else -1), 0)
                continue
            if stop is not None and not brackets:
                yield code[mark.end() : stop], stop
                stop = None
            if mark[0] == "}":
                braces += 1
            elif mark[0] == "{" and braces:
                braces -= 1
            elif mark[0] == "{":
                stop = mark.start()
        if stop is not None:
            yield code[self._source.start_of_code : stop], stop


def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


def _plain(text: str) -> str | None:
    """A variable, a member or an element, without `this->`. Not any other expression."""
    text = re.sub(r"\s+", "", text)
    text = re.sub(r"^[*&]|^\((?!\*this\))[*&]?(.*)\)$", r"\1", text)
    if not _compiled(_VARIABLE).fullmatch(text):
        return None
    return re.sub(r"^(?:this->|\(\*this\)\.)", "", text)


def after_brackets(code: str, start: int) -> int:
    """The end of the brackets that open at `start`."""
    depth = 0
    for bracket in _compiled(r"[][(){}]").finditer(code, start):
        depth += 1 if bracket[0] in "({[" else -1
        if not depth:
            return bracket.end()
    return len(code)


def split_at_commas(text: str, opening: str = "([{", closing: str = ")]}") -> list[str]:
    """At the commas outside brackets."""
    depth, cuts = 0, [-1]
    for index, character in enumerate(text):
        depth += (character in opening) - (character in closing)
        if character == "," and not depth:
            cuts.append(index)
    return [text[start + 1 : stop].strip() for start, stop in pairwise([*cuts, len(text)])]
