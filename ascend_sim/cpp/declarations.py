"""The names that only the source has: of kernels, their parameters and the fields of structs.

This matches brackets, and parses nothing. What each name means is left to the compiler.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass


def any_word(*words: str) -> str:
    """A pattern. One that starts with `\\b` takes 20 times as long over megabytes of headers."""
    return "(?:" + "|".join(rf"{word}(?<!\w{word})" for word in words) + r")\b"


KERNEL_MARK = re.compile(any_word("__ascend_sim_kernel__"))  # what `__global__` stands for

# The names of attributes, which may stand before a kernel's own, start with two underscores.
_NAME = re.compile(
    r"(?:__attribute__\s*\(\([^;{}]*?\)\)|[^;{}])*?\b(?!__)(\w+)\s*(<[^;{}()]*>\s*)?\("
)
_TEMPLATE = re.compile(r"\btemplate\s*<")
_STRUCT = re.compile(any_word("struct", "class", "union") + r"[^;{}]*\{")
_FIELD = re.compile(r"\b([A-Za-z_]\w*)\s*(?=[;,=\[{])")
_DECLARED = re.compile(r"[\w>*&]\s*\b([A-Za-z_]\w*)\s*(?:\[[^\]]*\]\s*)*$")
_MAIN = re.compile(r"main(?<![\w.>:]main)\s*\([^;{}]*\{")
_CLOSERS = {"(": ")", "{": "}", "<": ">", "[": "]"}
# None of these can be a name, though each may stand where one could.
_KEYWORDS = frozenset(  # not prose
    """
    auto bool break char const constexpr continue default delete do double else enum false final
    float int long noexcept nullptr operator override private protected public return short signed
    struct this true try union unsigned void volatile
    """.split()  # noqa: SIM905
)


@dataclass(frozen=True)
class KernelDeclaration:
    name: str
    parameters: dict[str, str]  # the text of each, by its name
    template_parameters: dict[str, str] | None
    start: int
    stop: int  # just after its body


def kernels_in(code: str) -> Iterator[KernelDeclaration]:
    """Those that are defined, without any specialisation of a template."""
    for mark in KERNEL_MARK.finditer(code):
        if not (name := _NAME.match(code, mark.end())):
            continue
        after = closing(code, name.end() - 1)
        body = re.compile(r"[^;{]*\{").match(code, after + 1)
        head = max(code.rfind(end, 0, mark.start()) for end in ";{}") + 1
        template = None
        if opening := _TEMPLATE.search(code, head, mark.start()):
            template = _named_parts(code[opening.end() : closing(code, opening.end() - 1)])
        if body and template != {}:
            parameters = _named_parts(code[name.end() : after])
            stop = closing(code, body.end() - 1) + 1
            yield KernelDeclaration(name[1], parameters, template, mark.start(), stop)


def field_names(code: str) -> list[str]:
    """Every word that may name a field of some struct. The compiler finds out which do."""
    names: dict[str, None] = {}
    for struct in _STRUCT.finditer(code):
        body = _without_nested(code[struct.end() : closing(code, struct.end() - 1)])
        names |= dict.fromkeys(_FIELD.findall(body))
    return [name for name in names if name not in _KEYWORDS and not name.startswith("__")]


def has_main(code: str) -> bool:
    return _MAIN.search(code) is not None


def closing(code: str, opening: int) -> int:
    """Where the bracket at `opening` is closed, or the end of the code if it never is."""
    pair, depth = code[opening] + _CLOSERS[code[opening]], 0
    for bracket in re.compile(f"[{re.escape(pair)}]").finditer(code, opening):
        depth += 1 if bracket[0] == pair[0] else -1
        if not depth:
            return bracket.start()
    return len(code)


def split_arguments(text: str) -> list[str]:
    """At the commas that lie in no brackets."""
    parts, start, depth = [], 0, 0
    for mark in re.finditer(r"->|<<|<=|>=| [<>] |[,()\[\]{}<>]", text):
        depth += (mark[0] in _CLOSERS) - (mark[0] in _CLOSERS.values())
        if mark[0] == "," and depth <= 0:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [part.strip() for part in [*parts, text[start:]]]


def _named_parts(text: str) -> dict[str, str]:
    parts = [] if text.strip() in ("", "void") else split_arguments(text)
    named = {}
    for number, part in enumerate(parts, 1):
        declared = _DECLARED.search(re.sub(r"__attribute__\s*\(\(.*?\)\)", "", part).split("=")[0])
        is_named = declared and declared[1] not in _KEYWORDS
        named[declared[1] if declared and is_named else f"argument_{number}"] = part
    return named


def _without_nested(body: str) -> str:
    parts, done = [], 0
    while opening := re.compile(r"[({]").search(body, done):
        parts.append(body[done : opening.end()])
        done = closing(body, opening.start())
    return "".join([*parts, body[done:]])
