"""The functions that a kernel calls although they lack `__aicore__`, and so belong to the host.

This goes by names, as `declarations.py` does. Where a name may mean something else, it is silent.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ascend_sim.cpp.declarations import KernelDeclaration, closing
from ascend_sim.cpp.line_table import Position
from ascend_sim.cpp.preprocessed import Preprocessed

_END_OF_HEAD = re.compile(r"[;{}]")
_CLASS = re.compile(r"\b(?:class|struct)\s+(\w+)\s*(?:final\s*)?(?::[^()]*)?$")
_NAMESPACE = re.compile(r"\s*(?:namespace\b[\w\s:]*|extern\s*)$")
_FUNCTION = re.compile(r"(?:\b(\w+)\s*(?:<[^<>()]*>)?::)?\b(\w+)\s*\(")
_ARGUMENTS = r"\s*(?:<[^;{}()]*>\s*)?\("
_NO_CODE = re.compile(r"//[^\n]*|/\*.*?\*/|^\s*#[^\n]*", re.DOTALL | re.MULTILINE)
_ADDRESS_MACROS = frozenset({"__gm__", "__ubuf__", "GM_ADDR"})


@dataclass(frozen=True)
class HostFunction:
    name: str
    position: Position


@dataclass(frozen=True)
class _Function:
    owner: str  # its class, if it has one
    name: str
    start: int  # of its name
    body: str  # empty if it is only declared
    for_the_core: bool


class HostFunctions:
    def __init__(self, source: Preprocessed) -> None:
        self._source = source
        self._functions = list(self._in_scope(source.start_of_code, len(source.code), ""))
        marked = {(each.owner, each.name) for each in self._functions if each.for_the_core}
        self._unmarked = {
            each for each in self._functions if each.body and (each.owner, each.name) not in marked
        }

    def called_by(self, kernel: KernelDeclaration) -> list[HostFunction]:
        """Directly, or through other functions."""
        if not self._unmarked:
            return []
        reached = [each for each in self._functions if kernel.start <= each.start < kernel.stop]
        for caller in reached:  # it grows
            reached += [f for f in self._functions if f not in reached and self._calls(caller, f)]
        return [
            HostFunction(each.name, Position(*self._source.line_at(each.start), 0))
            for each in reached
            if each in self._unmarked
        ]

    def _calls(self, caller: _Function, callee: _Function) -> bool:
        name, owner, body = callee.name, callee.owner, caller.body
        if name not in body or name == owner:
            return False
        objects = re.findall(rf"(\w+)\s*(?:\.|->)\s*(?:template\s+)?{name}{_ARGUMENTS}", body)
        if owner and owner != caller.owner:
            declared = rf"\b{owner}\s*(?:<[^;{{}}]*>)?[\s&*]*\b"
            return any(re.search(rf"{declared}{each}\b", body) for each in objects)
        bare = re.findall(rf"(?:[^\w\s.>:]|\breturn|\belse)\s*\b{name}{_ARGUMENTS}", body)
        if owner:
            return bool(bare) or "this" in objects
        # Any other use of the name may declare a variable that hides the function.
        if len(bare) != len(re.findall(rf"\b{name}\b", body)) or not bare:
            return False
        if any(each.name == name and each.owner for each in self._functions):
            return False
        return callee not in self._unmarked or not self._is_in_a_header(name)

    def _is_in_a_header(self, name: str) -> bool:
        call = re.compile(rf"{name}(?<!\w{name})\s*\(")
        code = self._source.code
        return any(code[each.start()] == " " for each in call.finditer(self._source.text))

    def _in_scope(self, at: int, stop: int, owner: str) -> Iterator[_Function]:
        code = self._source.code
        while end := _END_OF_HEAD.search(code, at, stop):
            head = code[at : end.start()].lstrip()
            last = closing(code, end.start()) if end[0] == "{" else end.start()
            is_class = _CLASS.search(head)
            if end[0] == "{" and (is_class or _NAMESPACE.match(head)):
                yield from self._in_scope(end.end(), last, is_class[1] if is_class else owner)
            elif (found := _FUNCTION.search(head)) and "=" not in head[: found.start()]:
                start = end.start() - len(head) + found.start(2)
                marked = self._may_be_marked(found[2], start, head[: found.start(2)])
                yield _Function(
                    found[1] or owner, found[2], start, code[end.start() : last], marked
                )
            at = last + 1

    def _may_be_marked(self, name: str, start: int, before: str) -> bool:
        """The preprocessor has removed `__aicore__`, and any macro that stands for it."""
        words = set(re.findall(r"\w+", before))
        if words & {"constexpr", "consteval", "operator"}:  # the first two serve both sides
            return True
        number, line = self._source.line_at(start)
        lines = self._source.sources[number].lines
        own = "".join(lines[line - 1 : line])
        if not (found := re.search(rf"\b{name}\s*\(", own)) or "__aicore__" in own:
            return True
        written = _NO_CODE.sub(" ", "\n".join([*lines[: line - 1], own[: found.start()]]))
        head = written[max(map(written.rfind, ";{}")) + 1 :]
        return not set(re.findall(r"\w+", head)) <= words | _ADDRESS_MACROS
