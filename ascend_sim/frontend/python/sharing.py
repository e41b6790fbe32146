"""Python's own variables and objects, used to pass data between blocks or threads.

A kernel may read one, as a constant. It may write one, as a record for the host. The slip is to
write one and also to let what it then holds reach the device.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sized
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ascend_sim.frontend.python.dataflow import PARTS, STORES, Graph, Node, Op
from ascend_sim.frontend.python.scopes import (
    UNKNOWN,
    Scope,
    is_inert,
    is_learners_code,
    is_ours,
)

_CONTAINERS = (list, dict, set, deque, bytearray, np.ndarray)
_TAKING = {"pop", "popleft", "popitem", "setdefault"}
_CHANGING = _TAKING | {
    "add", "append", "appendleft", "clear", "discard", "extend", "fill", "insert", "put", "remove",
    "reverse", "sort", "subtract", "update",
}  # fmt: skip
_LAYOUT = {"dtype", "itemsize", "nbytes", "ndim", "shape", "size"}
_BARRIERS = {"sync_all", "syncthreads", "threadfence", "data_cache_clean_and_invalid"}
_LOADS = {"get_value", "atomic_add", "atomic_cas", "atomic_exch", "fetch_add", "atomic_load"}
_ARITHMETIC = {"+", "-", "*", "//", "%", "&", "|", "^", "<<", ">>"}
_LENGTH = object()
_CELLS = 0  # stands for the holder of every captured variable


class Touch(NamedTuple):
    """A change or a read of one part of an object, a module's globals being an object too."""

    scope: Scope
    node: Node
    name: str
    holder: int  # its id
    key: Any  # a constant, the `Node` that computes one, or UNKNOWN for all of it

    @property
    def has_fixed_key(self) -> bool:
        return self.key is not UNKNOWN and not isinstance(self.key, Node)

    @property
    def has_loaded_key(self) -> bool:
        """The data decides which part it is, so two threads may well meet there."""
        sources = self.key.sources() if isinstance(self.key, Node) else ()
        return any(
            (node.op is Op.ITEM and is_inert(self.scope.value(node.inputs[0])))
            or (node.op is Op.ATTRIBUTE and node.name in _LOADS)
            for node in sources
        )

    @property
    def indexed_list(self) -> Sized | None:
        """The list or array that it stores into, if the index is sure to be a typed scalar."""
        if self.node.op is not Op.SET_ITEM or not isinstance(self.key, Node):
            return None
        holder = self.scope.value(self.node.inputs[0])
        is_array = isinstance(holder, list | np.ndarray | bytearray)
        return holder if is_array and _is_typed(self.scope, self.key) else None

    @property
    def has_own_key(self) -> bool:
        """Each block or thread has a part of its own."""
        sources = self.key.sources() if isinstance(self.key, Node) else ()
        return any(_named(node) in ("get_block_idx", "thread_idx") for node in sources)

    @property
    def accumulates(self) -> bool:
        """It is a change whose new value comes from the old."""
        if self.node.op not in STORES:
            return getattr(self.node.inputs[0], "name", None) not in ("clear", "fill")
        sources = self.node.inputs[-1].sources()
        return any(self.meets(read) for source in sources for read in _reads(self.scope, source))

    def meets(self, read: Touch) -> bool:
        if self.holder != read.holder:
            return False
        if read.key is _LENGTH:
            return self.key is UNKNOWN
        return not (self.has_fixed_key and read.has_fixed_key) or bool(self.key == read.key)


def changes_in(scopes: Iterable[Scope]) -> list[Touch]:
    touches = (_change(scope, node) for scope in scopes for node in _changers(scope.graph))
    return [touch for touch in touches if touch]


def uses_of(changes: list[Touch], scopes: Iterable[Scope]) -> Iterator[tuple[Touch, Touch]]:
    """Each change, with each read of it whose value may reach the device."""
    holders = {change.holder for change in changes}
    for scope in scopes:
        for node in scope.graph.nodes:
            for read in _reads(scope, node):
                if read.holder in holders and _Reach().matters(scope, node):
                    yield from ((change, read) for change in changes if change.meets(read))


def seems_private(change: Touch, read: Touch, changes: list[Touch], scopes: list[Scope]) -> bool:
    """Does each block or thread seem to read only what it has itself written?"""
    computed = isinstance(change.key, Node) and isinstance(read.key, Node)
    if computed and _same(change.key, read.key) and not change.has_loaded_key:
        return True
    names = {node.name for s in scopes for node in s.graph.nodes if isinstance(node.name, str)}
    return not names & _BARRIERS and any(
        first.meets(read)
        and not (first.accumulates or first.has_loaded_key or first.has_own_key)
        and all(guard.op is Op.LOOP or "NONE" in guard.name for guard in first.node.guards)
        for first in changes
    )


def _is_typed(scope: Scope, node: Node) -> bool:
    """It is an element that was loaded, or arithmetic on one."""
    if node.op is Op.ITEM:
        owner = node.inputs[0]
        # A scope keeps only the learner's objects, so a captured pointer is unknown to it.
        captured = owner.op is Op.CELL and owner.name in scope.captured
        return is_ours(value := scope.value(owner)) or (captured and value is UNKNOWN)
    computes = node.op is Op.OPERATOR and node.name in _ARITHMETIC
    return computes and any(_is_typed(scope, operand) for operand in node.inputs)


def _same(one: Node, other: Node) -> bool:
    if one is other or one.op in (Op.OTHER, Op.EITHER):
        return one is other
    alike = (one.op, one.name, len(one.inputs)) == (other.op, other.name, len(other.inputs))
    return alike and all(map(_same, one.inputs, other.inputs))


@lru_cache(maxsize=1024)
def _changers(graph: Graph) -> list[Node]:
    return [
        node
        for node in graph.nodes
        if node.op in STORES
        or (node.op is Op.OPERATOR and node.name in ("+=", "-=", "*=", "|=", "&=", "^="))
        or (node.op is Op.CALL and _named(node.inputs[0]) in _CHANGING | {"next", "at", "heappush"})
    ]


def _named(callee: Node) -> str | None:
    return callee.name if callee.op in (Op.ATTRIBUTE, Op.GLOBAL) else None


def _change(scope: Scope, node: Node) -> Touch | None:
    if node.op is Op.SET_GLOBAL:
        return Touch(scope, node, node.name, id(scope.module), node.name)
    if node.op is Op.SET_CELL:
        shared = node.name in scope.captured
        return Touch(scope, node, node.name, _CELLS, node.name) if shared else None
    if node.op in STORES:
        return _part(scope, node)
    target = node.inputs[0]
    if node.op is Op.CALL:
        if target.op is Op.ATTRIBUTE and target.name in _CHANGING:
            target = target.inputs[0]
        elif target.name not in _CHANGING and len(node.inputs) > 1:  # such as `next(tickets)`
            target = node.inputs[1]
    if _is_container(value := scope.value(target)):
        return Touch(scope, node, str(target), id(value), UNKNOWN)
    return _within(scope, node, target) if node.op is Op.CALL else None


def _is_container(value: object) -> bool:
    return isinstance(value, _CONTAINERS) or hasattr(type(value), "__next__")


def _part(scope: Scope, node: Node) -> Touch | None:
    """For a load or a store of an attribute or an item."""
    owner = node.inputs[0]
    if (holder := scope.value(owner)) is UNKNOWN:
        return _within(scope, node, owner)
    if is_inert(holder):
        return None
    if node.op in (Op.ATTRIBUTE, Op.SET_ATTRIBUTE):
        return Touch(scope, node, str(node), id(holder), node.name)
    return Touch(scope, node, str(owner), id(holder), _key(node.inputs[1], holder))


def _key(node: Node, holder: object) -> Any:
    """A slice or a negative index is one of several ways to name an element."""
    exact = isinstance(holder, dict) or (type(node.name) is int and node.name >= 0)
    return node.name if node.op is Op.CONSTANT and exact else node


def _within(scope: Scope, node: Node, item: Node) -> Touch | None:
    """In `rows[b].append(v)` the row is unknown, so it counts as a change to item b of `rows`."""
    if item.op is not Op.ITEM or not (outer := _part(scope, item)):
        return None
    holder, key = scope.value(item.inputs[0]), item.inputs[1]
    sliced = len(item.inputs) > 2 or key.name == "BUILD_SLICE" or isinstance(key.name, slice)
    if key.name == "BUILD_LIST" or (sliced and not isinstance(holder, np.ndarray)):
        return None  # it is a copy
    if isinstance(holder, list | tuple | dict):
        sample: object = next(iter(holder.values() if isinstance(holder, dict) else holder), [])
        if is_ours(sample):  # an address, say
            return None
    return outer._replace(node=node)


def _reads(scope: Scope, node: Node) -> Iterator[Touch]:
    """What this node's value is taken from."""
    if node.op is Op.GLOBAL:
        yield Touch(scope, node, node.name, id(scope.module), node.name)
    elif node.op is Op.CELL and (scope.running or node.name in scope.captured):
        yield Touch(scope, node, node.name, _CELLS, node.name)
    elif node.op in PARTS:
        holder = scope.value(node.inputs[0])
        if node.op is Op.ITEM or not _is_container(holder):
            yield from filter(None, [_part(scope, node)])
        elif node.name not in _LAYOUT | (_CHANGING - _TAKING):
            calls = [call for call in node.calls() if node.name == "get" and call.inputs[1:]]
            key = _key(calls[0].inputs[1], holder) if calls else UNKNOWN
            yield Touch(scope, node, str(node.inputs[0]), id(holder), key)
    elif node.op not in (*STORES, Op.EITHER) and not _only_passes_on(scope, node):
        for source in node.inputs:
            if _is_container(holder := scope.value(source)):
                key = UNKNOWN
                if node.op is Op.OPERATOR and node.name == "in" and isinstance(holder, dict):
                    key = _key(node.inputs[0], holder)
                elif node.op is Op.CALL and _named(node.inputs[0]) == "len":
                    key = UNKNOWN if isinstance(holder, dict) else _LENGTH
                yield Touch(scope, node, str(source), id(holder), key)


def _only_passes_on(scope: Scope, node: Node) -> bool:
    """It takes an object without looking into it."""
    if node.op is Op.CALL:
        callee = scope.value(node.inputs[0])
        return callee is UNKNOWN or is_ours(callee) or is_learners_code(callee)
    if node.op is Op.TEST:
        return "NONE" in node.name
    return node.op is Op.OTHER and str(node.name).startswith(("BUILD_", "IS_OP"))


class _Reach:
    """Can a value reach the device, or decide what the kernel does there?"""

    def __init__(self) -> None:
        self._seen: set[tuple[Scope, Node, bool]] = set()

    def matters(self, scope: Scope, node: Node) -> bool:
        if not self._is_new(scope, node, False):
            return False
        if node.op in (Op.TEST, Op.LOOP):
            guarded = [other for other in scope.graph.nodes if node in other.guards]
            asserts = any(other.op is Op.RAISE for other in guarded)
            return not asserts and any(self._acts(scope, other) for other in guarded)
        if node.op in (Op.RETURN, Op.YIELD):
            return any(self.matters(*caller) for caller in scope.callers)
        return any(self._is_used(scope, node, user) for user in node.users)

    def _is_new(self, scope: Scope, node: Node, acting: bool) -> bool:
        known = len(self._seen)
        self._seen.add((scope, node, acting))
        return len(self._seen) > known

    def _is_used(self, scope: Scope, node: Node, user: Node) -> bool:
        if user.op in STORES:
            return node in (user.inputs[1:] or user.inputs) and not _change(scope, user)
        if user.op is Op.CALL and node in user.inputs[1:]:
            if callee := scope.callees.get(user):
                return any(self.matters(callee, p) for p in _parameters_for(node, user, scope))
            if _goes_to_the_device(scope, user):
                return True
            method = user.inputs[0]
            if method.op is Op.ATTRIBUTE and method.name in _CHANGING and not _change(scope, user):
                return self.matters(scope, method.inputs[0])  # it goes into a list of its own
        return self.matters(scope, user)

    def _acts(self, scope: Scope, node: Node) -> bool:
        """Does it matter whether this runs?"""
        if node.op in STORES:
            return not _change(scope, node)
        if node.op is Op.CALL and self._is_new(scope, node, True):
            if callee := scope.callees.get(node):
                return any(self._acts(callee, inner) for inner in callee.graph.nodes)
            is_statement = all(user.op in (Op.DISCARD, Op.RETURN) for user in node.users)
            return is_statement and _goes_to_the_device(scope, node)
        return node.op in (Op.EITHER, Op.RETURN, Op.YIELD, Op.COLLECT) and self.matters(scope, node)


def _parameters_for(argument: Node, call: Node, scope: Scope) -> list[Node]:
    """Those that it may be given to. A method has one more than the call shows."""
    parameters = scope.callees[call].graph.parameters
    place, keywords = call.inputs.index(argument, 1), call.name
    if keywords is None:
        return list(parameters.values())
    if (from_end := len(call.inputs) - place) <= len(keywords):
        return [parameters[name] for name in [keywords[-from_end]] if name in parameters]
    is_method = hasattr(scope.value(call.inputs[0]), "__self__")
    return list(parameters.values())[place - 1 + is_method :][:1]


def _goes_to_the_device(scope: Scope, call: Node) -> bool:
    """An unknown function is most likely a method of a tensor or a queue."""
    callee, name = scope.value(call.inputs[0]), _named(call.inputs[0])
    return name not in _CHANGING if callee is UNKNOWN else is_ours(callee) and name != "printf"
