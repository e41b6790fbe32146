"""Why the kernel language lacks a name: it is not simulated, has another spelling, or is a typo."""

import pkgutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache, partial
from types import ModuleType
from typing import NoReturn

from ascend_sim.frontend.python import real_names
from ascend_sim.i18n import N_, Message, tr

_NAMESPACES = ("asc", "asc.adv", "asc.simt")
_REASONS = (
    (
        real_names.CPP_ONLY,
        N_("{real} is real Ascend C, but belongs to C++ only: it is not simulated in Python."),
    ),
    (
        real_names.OF_THE_CUBE_UNIT,
        N_("{real} is real Ascend C, but is not simulated: it is for the cube unit."),
    ),
    (real_names.NOT_SIMULATED, N_("{real} is real Ascend C, but is not simulated.")),
)


def explain_missing_names() -> None:
    """Make the language's namespaces say why they lack a name, on the host and in a kernel."""
    for place in _NAMESPACES:
        vars(_module(place))["__getattr__"] = partial(_refuse, place)


def for_member(owner: object, name: str) -> Message | None:
    """For an attribute that an object, a class or an enumeration of the simulator's lacks."""
    kind = owner if isinstance(owner, type) else type(owner)
    members = _by_key(known for known in dir(owner) if known[0] != "_")
    if spelled := members.get(_key(name)):
        return N_("In Python it is `{name}`.", name=spelled)
    return _not_simulated([base.__name__ for base in kind.__mro__], _key(name))


def with_reason(error: object, reason: Message) -> str:
    return tr("{error}. {reason}", error=error, reason=reason)


def _refuse(place: str, name: str) -> NoReturn:
    module = _module(place)
    text = tr("module {module!r} has no attribute {name!r}", module=module.__name__, name=name)
    if not name.endswith("__") and (reason := _for_name(place, name)):
        text = with_reason(text, reason)
    # With no `name`, Python adds no guess of its own, which would make a real call look a typo.
    raise AttributeError(text, obj=module)


def _for_name(place: str, name: str) -> Message | None:
    key, elsewhere = _key(name), [other for other in _NAMESPACES if other != place]
    if place == "asc" and name in _subpackages():
        return N_("Import it first: from ascend_sim import {name}.", name=name)
    if spelled := _simulated(place).get(key) or _rekeyed(real_names.PYTHON_NAMES).get(key):
        return N_("In Python it is {name}.", name=spelled)
    # A thread's functions on floats end in f, as C's do.
    if reason := _not_simulated([place], key) or _not_simulated([place], f"{key}f"):
        return reason
    for other in elsewhere:
        if found := _simulated(other).get(key):
            moved = N_("It is in another namespace: write {name}.", name=found)
            return moved + N_("The 950 has asc.bitwise_xor too.") if key == "xor" else moved
    if method := _methods().get(key):
        return N_("It is a method: {name}.", name=method)
    return (
        _not_simulated([*elsewhere, "LocalTensor", "TPipe"], key)
        or _ways_round().get(key)
        or _nearest([place, *elsewhere], key)
    )


def _not_simulated(places: list[str], key: str) -> Message | None:
    for place in places:
        if found := _real(place).get(key):
            return found + _ways_round().get(key, Message())
    return None


def _nearest(places: list[str], key: str) -> Message | None:
    """A slip of the fingers may be on a name that is not simulated, too."""
    guesses: dict[str, Message] = {}
    for place in reversed(places):
        for known, reason in _real(place).items():
            guesses[known] = N_("The nearest name is one that you cannot use.") + reason
    simulated = {known: name for place in places[::-1] for known, name in _simulated(place).items()}
    guesses |= {known: N_("Did you mean {name}?", name=name) for known, name in simulated.items()}
    close = get_close_matches(key, guesses, 1, cutoff=0.85) or get_close_matches(key, simulated, 1)
    return guesses[close[0]] if close else None


def _key(name: str) -> str:
    """What the spellings of a name share: DataCopy and data_copy, or int32_t and int32."""
    return name.removeprefix("asc_").removesuffix("_t").replace("_", "").lower()


def _by_key(names: Iterable[str]) -> dict[str, str]:
    return {_key(name): name for name in names}


def _rekeyed(table: Mapping[str, str]) -> dict[str, str]:
    return {_key(name): value for name, value in table.items()}


def _module(place: str) -> ModuleType:
    """The language lies above the front end, so this cannot import it."""
    return sys.modules["ascend_sim" if place == "asc" else place.replace("asc", "ascend_sim.lang")]


def _subpackages() -> Iterator[str]:
    return (found.name for found in pkgutil.iter_modules(_module("asc").__path__) if found.ispkg)


def _simulated(place: str) -> dict[str, str]:
    return {_key(name): f"{place}.{name}" for name in _module(place).__all__}


def _methods() -> dict[str, str]:
    return {
        _key(name): f"{kind}.{name}"
        for kind in ("GlobalTensor", "LocalTensor", "TBuf", "TPipe", "TQue")
        for name in dir(getattr(_module("asc"), kind))
        if name[0] != "_" and ("_" in name or name.endswith("que"))
    }


@cache
def _real(place: str) -> dict[str, Message]:
    return {
        _key(name): reason.given(real=name)
        for names, reason in _REASONS
        for name in names.get(place, "").split()
    }


@cache
def _ways_round() -> dict[str, Message]:
    ways = real_names.WAYS_ROUND.items()
    return {_key(name): way for names, way in ways for name in names.split()}
