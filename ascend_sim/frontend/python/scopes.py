"""What the names in a function's graph stand for in one call, and which helpers that call reaches.

Nothing here runs any of the learner's code: what a call or a property would give stays unknown.
"""

from __future__ import annotations

import builtins
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from types import CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from ascend_sim.frontend.python.dataflow import Graph, Node, Op, graph_of
from ascend_sim.frontend.python.frames import is_simulator, written_by_learner

UNKNOWN: Any = object()

_PLAIN = {int, float, bool, str, type(None), type(len), object}
_MOST_SCOPES = 200


@dataclass(eq=False)
class Scope:
    graph: Graph
    module: dict[str, Any]
    bound: dict[str, Any]  # its parameters and cells; for a running frame, all its variables
    running: bool = False
    captured: frozenset[str] = frozenset()  # the cells that are older than the call
    reaching_out: list[Node] = field(default_factory=list)  # references to the learner's objects
    callers: list[tuple[Scope, Node]] = field(default_factory=list)
    callees: dict[Node, Scope] = field(default_factory=dict)

    @classmethod
    def of(cls, frame: FrameType) -> Scope:
        graph = graph_of(frame.f_code, frame.f_code.co_filename)
        return cls(graph, frame.f_globals, dict(frame.f_locals), running=True)

    def value(self, node: Node) -> Any:
        op = node.op
        if op is Op.CONSTANT:
            return node.name
        if op is Op.GLOBAL:
            return self.module.get(node.name, vars(builtins).get(node.name, UNKNOWN))
        if op is Op.PARAMETER or op is Op.CELL:
            return self.bound.get(node.name, UNKNOWN)
        if op is Op.FUNCTION:
            return _InnerFunction(node.name, self)
        value = UNKNOWN
        if op is Op.ATTRIBUTE:
            value = _attribute(self.value(node.inputs[0]), node.name)
        elif op is Op.ITEM and node.inputs[-1].op is Op.CONSTANT:
            value = _item(self.value(node.inputs[0]), node.inputs[-1].name)
        if value is UNKNOWN and self.running and node.variable:
            return self.bound.get(node.variable, UNKNOWN)
        return value


@dataclass(eq=False)
class _InnerFunction:
    code: CodeType
    home: Scope


def is_ours(value: object) -> bool:
    """A call or a class of the kernel language, or an object of such a class."""
    if type(value) is _InnerFunction:
        return False
    named = isinstance(value, FunctionType | MethodType | type)
    return is_simulator((value if named else type(value)).__module__ or "")


def is_inert(value: object) -> bool:
    """It holds none of the learner's data or code."""
    if type(value) in _PLAIN:
        return True
    if type(value) is type and value.__module__ in ("builtins", "numpy"):
        return True  # such as `range`
    if type(value) is ModuleType:
        return value.__name__.partition(".")[0] in ("ascend_sim", "numpy", "math")
    return is_ours(value) and not _attributes(value).get("__wrapped__")


def is_learners_code(value: object) -> bool:
    """A function that is surveyed in its own right, or a class that may hold some."""
    function = value.__func__ if isinstance(value, MethodType) else value
    if isinstance(function, type):
        function = vars(function).get("__init__")
    if isinstance(function, FunctionType):
        return written_by_learner(function.__code__, function.__globals__)
    return isinstance(function, _InnerFunction | partial)


def _attributes(value: object) -> Mapping[str, Any]:
    return object.__getattribute__(value, "__dict__") if type(value).__dictoffset__ else {}


def _attribute(owner: Any, name: str) -> Any:
    if owner is UNKNOWN:
        return UNKNOWN
    is_class = isinstance(owner, type)
    if not is_class and name in (own := _attributes(owner)):
        return own[name]
    for base in (owner if is_class else type(owner)).__mro__:
        if (found := vars(base).get(name, UNKNOWN)) is not UNKNOWN:
            if type(found).__name__ in ("member_descriptor", "_tuplegetter") and not is_class:
                return getattr(owner, name, UNKNOWN)  # a slot, or a field of a named tuple
            binds = isinstance(found, FunctionType) or type(found).__name__ == "Kernel"
            return MethodType(found, owner) if binds and not is_class else found
    return UNKNOWN


def _item(owner: Any, key: Any) -> Any:
    with suppress(LookupError, TypeError):
        if isinstance(owner, dict):
            return dict.get(owner, key, UNKNOWN)
        if type(owner) in (list, tuple):
            return owner[key]
    return UNKNOWN


class Survey:
    """The scopes of one call, and of all the learner's functions that it names."""

    def __init__(self, function: object, args: Iterable[Any], kwargs: Mapping[str, Any]) -> None:
        self._scopes: dict[tuple[object, ...], Scope] = {}
        self.objects: list[Any] = []  # the learner's, as they turn up
        self._follow(function, list(args), kwargs)
        self.scopes = list(self._scopes.values())

    def _follow(self, value: Any, args: list[Any], kwargs: Mapping[str, Any]) -> Scope | None:
        if isinstance(value, partial):
            return self._follow(value.func, [*value.args, *args], {**value.keywords, **kwargs})
        if isinstance(value, MethodType):
            return self._follow(value.__func__, [value.__self__, *args], kwargs)
        if isinstance(value, _InnerFunction):
            home, cells = value.home, value.code.co_freevars
            known = {name: home.bound[name] for name in cells if name in home.bound}
            captured = home.captured.intersection(cells)
            return self._enter(value.code, home.module, known, captured, args, kwargs)
        if isinstance(value, FunctionType):
            code = value.__code__
            if not written_by_learner(code, value.__globals__):
                return None
            known, captured = _known_to(value), frozenset(code.co_freevars)
            return self._enter(code, value.__globals__, known, captured, args, kwargs)
        if is_ours(value) or isinstance(value, staticmethod | classmethod):
            wrapped = getattr(value, "__wrapped__", None) if _attributes(value) else None
            return self._follow(wrapped, args, kwargs) if wrapped else None
        if isinstance(value, type):
            for member in (m for base in value.__mro__[:-1] for m in vars(base).values()):
                if member is vars(value).get("__init__"):
                    self._follow(member, [UNKNOWN, *args], kwargs)
                elif hasattr(type(member), "__get__"):  # some kind of method
                    self._follow(member, [], {})
        return None

    def _enter(
        self,
        code: CodeType,
        module: dict[str, Any],
        known: dict[str, Any],
        captured: frozenset[str],
        args: list[Any],
        kwargs: Mapping[str, Any],
    ) -> Scope | None:
        given = known | dict(zip(code.co_varnames[: code.co_argcount], args, strict=False))
        bound = {k: v for k, v in {**given, **kwargs}.items() if _is_of_interest(v)}
        key = (id(code), *((name, _identity(value)) for name, value in bound.items()))
        if key not in self._scopes and len(self._scopes) < _MOST_SCOPES:
            graph = graph_of(code, code.co_filename)
            self._scopes[key] = Scope(graph, module, bound, captured=captured)
            self._read(self._scopes[key])
        return self._scopes.get(key)

    def _read(self, scope: Scope) -> None:
        graph = scope.graph
        stores = graph.by_op[Op.SET_CELL]
        for store in (store for store in stores if store.name not in scope.captured):
            once = sum(other.name == store.name for other in stores) == 1
            once &= store.name in graph.code.co_cellvars and store.name not in graph.parameters
            scope.bound[store.name] = scope.value(store.inputs[0]) if once else UNKNOWN
        for nodes in graph.references:
            if not is_inert(scope.value(nodes[0])):
                scope.reaching_out += nodes
        for node in scope.reaching_out + graph.by_op[Op.FUNCTION]:
            if is_inert(value := scope.value(node)):
                continue
            self.objects.append(value)
            for call in (calls := node.calls()):
                given = [scope.value(argument) for argument in call.inputs[1:]]
                named = dict(zip((call.name or ())[::-1], given[::-1], strict=False))
                args = [] if call.name is None else given[: len(given) - len(named)]
                if callee := self._follow(value, args, named):
                    scope.callees[call] = callee
                    callee.callers.append((scope, call))
            if not calls:
                self._follow(value, [], {})


def _is_of_interest(value: object) -> bool:
    """Not a number; and not an address, which would keep its array alive after the launch."""
    if type(value) in _PLAIN:
        return False
    return callable(value) or isinstance(value, ModuleType) or not is_inert(value)


def _identity(value: object) -> object:
    if isinstance(value, MethodType):
        return id(value.__func__), id(value.__self__)
    return id(value.code if isinstance(value, _InnerFunction) else value)


def _known_to(function: FunctionType) -> dict[str, Any]:
    """Its defaults, and the variables that it has captured."""
    code = function.__code__
    names, defaults = code.co_varnames[: code.co_argcount], function.__defaults__ or ()
    known = dict(zip(names[::-1], defaults[::-1], strict=False)) | (function.__kwdefaults__ or {})
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has yet to be assigned
            known[name] = cell.cell_contents
    return known
