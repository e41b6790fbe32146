"""The simulator's messages with Ascend C's names, for a run from C++.

Only a sentence's template is respelled, and those of its fields that hold names of ours. So the
learner's own text never changes. No rule depends on the words around a name, which may be Chinese.
"""

import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from string import Formatter
from typing import Any

import ascend_sim as asc
from ascend_sim.i18n import Message, Spelling
from ascend_sim.machine import dtypes
from ascend_sim.machine.dtypes import DataType

# The fields that hold a call's name, and those that hold other code, such as a type or a parameter.
_CALL_FIELDS = frozenset({"op", "call", "form", "earlier", "later", "read", "write"})
_CODE_FIELDS = frozenset(
    {
        "parameter",
        "arguments",
        "sizes",
        "dtype",
        "types",
        "to",
        "signed",
        "middle",
        "wanted",
        "calls",
    }
)

# Those that are more than a change of case.
_CALLS = {
    "enque": "EnQue",
    "deque": "DeQue",
    "bitwise_and": "And",
    "bitwise_or": "Or",
    "bitwise_not": "Not",
    "alloc_event_id": "AllocEventID",
    "fetch_event_id": "FetchEventID",
    "release_event_id": "ReleaseEventID",
    "get_tpipe_ptr": "GetTPipePtr",
    "atomic_max": "AtomicMax",
    "atomic_min": "AtomicMin",
    "ceildiv": "CeilDivision",
    "printf": "printf",
}
_WORDS = {
    "SelMode": "SELMODE",
    "True": "true",
    "False": "false",
    "temp_buffer": "sharedTmpBuffer",
    "src_base": "srcBaseAddr",
    "dst_base": "dstBaseAddr",
    "event_id": "eventID",
    "bytes_per_buffer": "bytesPerBuffer",
    "size_in_bytes": "sizeInBytes",
}
_FLOATS = {"float16": "half", "bfloat16": "bfloat16_t", "float32": "float", "float64": "double"}
_NO_ENGLISH_WORDS = ("enque", "deque", "sort32")
_ONLY_IN_PYTHON = ("lang.simt", "lang.memory.ub_arrays")

# Code whose shape differs. Each pattern sees the result of those before it.
_FORMS = {
    r"asc\.PipeID\.": "",
    r"(?:asc\.adv\.)?\bReducePattern\.": "Pattern::Reduce::",
    r"(?<![\w.])(?:asc\.)?([A-Z]\w+)\.(?=[A-Z]{2}|\{)": r"\1::",
    r"(set_flag|wait_flag|pipe_barrier)\(([^,()]+)(?:, )?": r"\1<\2>(",
    r"(data_cache_clean_and_invalid)\(([^()]+)\)": r"\1<T, \2>(tensor)",
    r"\(asc\.(\{\w+\}|\w*(?:int|float)\d+)\)": r"<\1>()",
    r"\(dtype(?:, |(?=\)))": "<T>(",
    r"asc\.(?=\{)": "",
    r" // (?=\d)": " / ",
    r"\[(\w+):\]": r"[\1]",
    r"\[(\{\w+\}), 0\]": r"{{\1, 0}}",
}
# A field is matched only to be passed over, as are NumPy's names and C++'s own cast.
_WORD = re.compile(
    r"\{\w[^{}]*\}|\bnp\.\w+|\breinterpret_cast(?=<\w+ ?\*)|\b(asc\.(?:adv\.)?)?(\w+)", re.ASCII
)


class AscendC(Spelling):
    is_cpp = True

    def call(self, op: str) -> str:
        return _calls().get(op) or respelled(op)

    def has(self, name: str) -> bool:
        return name in _calls().values()

    def constant(self, name: str) -> str | None:
        """With its scope, as TPosition::VECIN for VECIN."""
        scopes = (
            scope for scope, value in _language() if name in getattr(value, "__members__", ())
        )
        return next((respelled(f"asc.{scope}.{name}") for scope in scopes), None)

    def worded(self, template: str, fields: Mapping[str, object]) -> str:
        template = respelled(template)
        return _Fields(template).vformat(template, (), fields)


ASCEND_C = AscendC()


class _Fields(Formatter):
    def __init__(self, template: str) -> None:
        self._quoted = re.findall(r"`\{(\w+)\}`", template)  # that marks a name of the learner's

    def get_field(self, field_name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        value, key = super().get_field(field_name, args, kwargs)
        if field_name in self._quoted:
            return value, key
        if isinstance(value, Message):
            value = value.text({}, ASCEND_C)
        elif isinstance(value, DataType):
            value = cpp_name(value)
        elif isinstance(value, bool):
            value = "true" if value else "false"
        elif isinstance(value, str) and field_name in _CALL_FIELDS:
            value = ASCEND_C.call(value)
        elif isinstance(value, str) and field_name in _CODE_FIELDS:
            value = respelled(value)
        return value, key


def cpp_name(dtype: DataType) -> str:
    return _FLOATS.get(dtype.name, f"{dtype.name}_t")


@cache
def respelled(template: str) -> str:
    for pattern, form in _FORMS.items():
        template = re.sub(pattern, form, template, flags=re.ASCII)
    return _WORD.sub(_word, template)


def _word(found: re.Match[str]) -> str:
    namespace, word = found.groups()
    # Alone, "add" or "select" is English. What the language lacks, as asc.simulate, is the host's.
    return (namespace and _calls().get(word)) or _unmistakable().get(word) or found[0]


@cache
def _calls() -> dict[str, str]:
    """The kernel language's functions, classes and methods."""
    names = {name: name if name[0].isupper() else _camel_case(name) for name, _ in _language()}
    return names | _CALLS


@cache
def _unmistakable() -> dict[str, str]:
    """The names that are code wherever they stand."""
    parameters = {
        name: name[0] + _camel_case(name)[1:]
        for _, value in _language()
        for name in inspect.signature(value).parameters
        if "_" in name.strip("_")
    }
    calls = {name: to for name, to in _calls().items() if "_" in name or name in _NO_ENGLISH_WORDS}
    types = {name: cpp_name(to) for name, to in vars(dtypes).items() if isinstance(to, DataType)}
    return parameters | calls | types | _WORDS


def _language() -> Iterator[tuple[str, Any]]:
    for namespace in (asc, asc.adv):
        for name in namespace.__all__:
            value = getattr(namespace, name)
            home = getattr(value, "__module__", "").removeprefix("ascend_sim.")
            if callable(value) and home.startswith("lang") and not home.startswith(_ONLY_IN_PYTHON):
                yield name, value
                if isinstance(value, type):
                    methods = inspect.getmembers(value, inspect.isfunction)
                    yield from (method for method in methods if method[0][0] != "_")


def _camel_case(name: str) -> str:
    return "".join(part.capitalize() for part in name.split("_"))
