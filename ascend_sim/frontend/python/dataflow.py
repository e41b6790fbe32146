"""A function's bytecode as a graph: where each value comes from, and what uses it.

It is read once, from top to bottom, so a value is followed out of a loop but not round it. Local
variables vanish, as each load of one leads straight to what was stored.
"""

from __future__ import annotations

import dis
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property, lru_cache
from types import CodeType
from typing import Any


class Op(Enum):
    """A store's inputs end with the value. A call's begin with the function."""

    CONSTANT = auto()
    PARAMETER = auto()
    GLOBAL = auto()
    CELL = auto()  # a variable that an inner function shares
    ATTRIBUTE = auto()
    ITEM = auto()
    SET_GLOBAL = auto()
    SET_CELL = auto()
    SET_ATTRIBUTE = auto()
    SET_ITEM = auto()
    CALL = auto()  # its name is the tuple of its keywords, or None after a * or **
    FUNCTION = auto()
    OPERATOR = auto()
    TEST = auto()
    LOOP = auto()  # a `for` asks for its next item
    EITHER = auto()  # one of its inputs, by the way that the code took
    COLLECT = auto()  # into a comprehension
    DISCARD = auto()
    RETURN = auto()
    YIELD = auto()
    RAISE = auto()
    OTHER = auto()


VARIABLES = (Op.PARAMETER, Op.GLOBAL, Op.CELL)
PARTS = (Op.ATTRIBUTE, Op.ITEM)
STORES = (Op.SET_GLOBAL, Op.SET_CELL, Op.SET_ATTRIBUTE, Op.SET_ITEM)

# By the start of an instruction's name, the first match winning. Any other leaves one value.
_LEAVE_A_VALUE = {
    ("LOAD_CONST", "LOAD_SMALL_INT"): Op.CONSTANT,
    ("LOAD_GLOBAL",): Op.GLOBAL,
    ("LOAD_DEREF",): Op.CELL,
    ("BINARY_SUBSCR", "BINARY_SLICE"): Op.ITEM,
    ("BINARY_OP", "COMPARE_OP", "CONTAINS_OP", "UNARY_"): Op.OPERATOR,
    ("CALL_FUNCTION_EX",): Op.CALL,
    ("YIELD_VALUE",): Op.YIELD,
}
_LEAVE_NONE = {
    ("STORE_GLOBAL",): Op.SET_GLOBAL,
    ("STORE_DEREF",): Op.SET_CELL,
    ("STORE_ATTR",): Op.SET_ATTRIBUTE,
    ("STORE_SUBSCR", "STORE_SLICE", "DELETE_SUBSCR"): Op.SET_ITEM,
    ("LIST_APPEND", "LIST_EXTEND", "SET_ADD", "SET_UPDATE", "MAP_ADD", "DICT_"): Op.COLLECT,
    ("POP_TOP",): Op.DISCARD,
    ("RETURN_VALUE",): Op.RETURN,
    ("RAISE",): Op.RAISE,
    ("POP_", "STORE_", "DELETE_", "END_FOR", "RETURN_CONST", "RERAISE"): Op.OTHER,
}
_NO_EFFECT = (
    "NOP", "NOT_TAKEN", "RESUME", "EXTENDED_ARG", "MAKE_CELL", "COPY_FREE_VARS", "PRECALL",
    "TO_BOOL",
)  # fmt: skip
_ENDS = ("RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE")


@dataclass(eq=False, repr=False)
class Node:
    op: Op
    name: Any  # or a constant's value, an operator's sign, or a function's code
    inputs: list[Node]
    line: int
    guards: frozenset[Node]  # the tests and loops that decide whether it runs, or what it is
    users: list[Node] = field(default_factory=list)
    variable: str | None = None  # the first that it is given to

    def calls(self) -> list[Node]:
        return [user for user in self.users if user.op is Op.CALL and user.inputs[0] is self]

    def sources(self) -> set[Node]:
        """It, and all that it is computed from."""
        found, pending = set(), [self]
        while pending:
            if (node := pending.pop()) not in found:
                found.add(node)
                pending += node.inputs
        return found

    def __str__(self) -> str:
        """As the learner wrote it, near enough."""
        if self.op in (Op.ATTRIBUTE, Op.SET_ATTRIBUTE):
            return f"{self.inputs[0]}.{self.name}"
        if self.op in (Op.ITEM, Op.SET_ITEM):
            return f"{self.inputs[0]}[...]"
        if self.op in (*VARIABLES, Op.SET_GLOBAL, Op.SET_CELL):
            return str(self.name)
        return self.variable or (f"{self.inputs[0]}(...)" if self.op is Op.CALL else "...")


@dataclass
class _State:
    stack: list[Node | None]  # None is the filler that Python puts beside a function to be called
    variables: dict[str, Node]
    outcomes: frozenset[tuple[Node, bool]] = frozenset()  # of the tests on any way here
    offset: int = 0

    def copy(self) -> _State:
        return replace(self, stack=self.stack.copy(), variables=self.variables.copy())


@lru_cache(maxsize=1024)
def graph_of(code: CodeType, file: str) -> Graph:
    """Two code objects may be equal though they come from different files."""
    return Graph(code)


class Graph:
    def __init__(self, code: CodeType) -> None:
        self.code, self.nodes = code, list[Node]()
        self.at: dict[int, Node] = {}  # by any offset that a frame can show while it runs
        self._line, self._state, self._keywords = code.co_firstlineno, _State([], {}), ()
        self._jumps: dict[int, _State] = {}
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        self.parameters = {name: self._add(Op.PARAMETER, name) for name in names}
        self._state.variables |= self.parameters
        steps, reachable, since = list(dis.get_instructions(code)), True, 0
        for step, end in zip(
            steps, [*(s.offset for s in steps[1:]), len(code.co_code)], strict=True
        ):
            self._line = (step.positions and step.positions.lineno) or self._line
            if arriving := self._jumps.pop(step.offset, None):
                self._state = self._merge(self._state, arriving) if reachable else arriving
            elif not reachable:  # an exception's handler
                self._state.stack = []
            self._state.offset, known = step.offset, len(self.nodes)
            reachable = self._read(step)
            if step.opname != "PRECALL":  # which may make the call itself
                if len(self.nodes) > known:
                    self.at |= dict.fromkeys(range(since, end, 2), self.nodes[known])
                since = end

    @cached_property
    def references(self) -> list[list[Node]]:
        """For each variable that comes from outside: its loads, and their attributes and items."""
        found: dict[tuple[Op, str], list[Node]] = {}
        for node in self.nodes:
            root = node
            while root.op in PARTS:
                root = root.inputs[0]
            if root.op in VARIABLES:
                found.setdefault((root.op, root.name), []).append(node)
        return list(found.values())

    @cached_property
    def by_op(self) -> dict[Op, list[Node]]:
        return {op: [node for node in self.nodes if node.op is op] for op in Op}

    def _read(self, step: dis.Instruction) -> bool:
        """Return whether the next instruction can follow this one."""
        name, stack, count = step.opname, self._state.stack, step.arg or 0
        if step.opcode in dis.hasjrel:
            return self._jump(step)
        effect = dis.stack_effect(step.opcode, step.arg)
        if name.startswith(("LOAD_FAST", "STORE_FAST")):
            self._use_variables(step)
        elif name == "COPY":
            stack.append(stack[-count] if count <= len(stack) else None)
        elif name == "SWAP" and count <= len(stack):
            stack[-1], stack[-count] = stack[-count], stack[-1]
        elif name == "KW_NAMES":
            self._keywords = self.code.co_consts[count]
        elif name in ("CALL", "CALL_KW"):
            keywords = self._pop(1)[0].name if name == "CALL_KW" else self._keywords
            stack.append(self._add(Op.CALL, keywords, self._pop(count + 2)))
            self._keywords = ()
        elif name in ("LOAD_ATTR", "LOAD_METHOD"):
            stack += [self._add(Op.ATTRIBUTE, step.argval, self._pop(1)), *[None] * effect]
        elif name == "MAKE_FUNCTION":
            stack.append(self._add(Op.FUNCTION, self._pop(1 - effect)[-1].name))
        elif name == "SET_FUNCTION_ATTRIBUTE":
            del stack[-2:-1]
        elif name == "PUSH_NULL":
            stack.append(None)
        elif name.startswith("UNPACK"):
            self._unpack(self._pop(1)[0], 1 + effect)
        elif name not in (*_NO_EFFECT, "SWAP"):
            self._compute(step, effect)
        return name not in _ENDS

    def _compute(self, step: dis.Instruction, effect: int) -> None:
        stack, name = self._state.stack, step.argval
        if op := _look_up(_LEAVE_NONE, step.opname):
            inputs = self._pop(1 if op is Op.RETURN else -effect)
            if op in STORES and step.opname.startswith("STORE"):
                inputs.append(inputs.pop(0))
            node = self._add(op, name, inputs)
            if op is Op.SET_CELL:
                inputs[-1].variable = inputs[-1].variable or name
            if op is Op.COLLECT and name <= len(stack) and (collection := stack[-name]):
                node.users.append(collection)
            return
        op = _look_up(_LEAVE_A_VALUE, step.opname) or Op.OTHER
        if op is Op.OPERATOR:
            name = "in" if step.opname == "CONTAINS_OP" else step.argrepr
            op = Op.ITEM if name == "[]" else op
        elif op in (Op.OTHER, Op.CALL):
            name = step.opname if op is Op.OTHER else None
        node = self._add(op, name, self._pop(1 - effect))
        stack += [*[None] * (effect - 1), node]

    def _use_variables(self, step: dis.Instruction) -> None:
        """From Python 3.13 on, one instruction may name two."""
        state, cells = self._state, self.code.co_cellvars + self.code.co_freevars
        names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        verbs = (word for word in step.opname.split("_") if word in ("LOAD", "STORE"))
        for verb, name in zip(verbs, names, strict=True):
            if verb == "STORE":
                node = state.variables[name] = self._pop(1)[0]
                node.variable = node.variable or name
            else:
                known = name not in cells and state.variables.get(name)
                state.stack.append(known or self._add(Op.OTHER, name))

    def _unpack(self, packed: Node, count: int) -> None:
        parts = packed.inputs
        if packed.name != "BUILD_TUPLE" or len(parts) != count:
            parts = [self._add(Op.OTHER, "UNPACK", [packed]) for _ in range(count)]
        self._state.stack += reversed(parts)

    def _jump(self, step: dis.Instruction) -> bool:
        name, state, away = step.opname, self._state, self._state.copy()
        if goes_on := name == "FOR_ITER" or "IF" in name:
            tested = self._pop(1)
            test = self._add(Op.LOOP if name == "FOR_ITER" else Op.TEST, name, tested)
            state.outcomes, away.outcomes = (state.outcomes | {(test, b)} for b in (False, True))
            effect = dis.stack_effect(step.opcode, step.arg, jump=True)
            away.stack = state.stack + [*tested, None][: effect + 1]
            if test.op is Op.LOOP:
                state.stack += [*tested, self._add(Op.OTHER, name, tested)]
        target = step.argval
        if target <= step.offset:  # what the loop has done goes to its way out
            exits = [(s.offset, at) for at, s in self._jumps.items() if s.offset >= target]
            if not exits:
                return goes_on or name == "SEND"
            target = min(exits)[1]
            way_out = self._jumps[target]
            away.stack, away.offset = way_out.stack, way_out.offset
            if getattr(self.at.get(way_out.offset), "op", None) is Op.TEST:
                away.outcomes = way_out.outcomes  # what follows a `while` depends on its ending
        earlier = self._jumps.get(target)
        self._jumps[target] = self._merge(earlier, away) if earlier else away
        return goes_on or name == "SEND"

    def _merge(self, one: _State, other: _State) -> _State:
        deciding = frozenset(test for test, _ in one.outcomes ^ other.outcomes)

        def either(a: Node | None, b: Node | None) -> Node | None:
            if a is b or not a or not b:
                return a or b
            node = self._add(Op.EITHER, None, [a, b])
            node.guards, node.variable = deciding, a.variable or b.variable
            return node

        stack = max(one.stack, other.stack, key=len)
        if len(one.stack) == len(other.stack):
            stack = list(map(either, one.stack, other.stack))
        variables = one.variables | other.variables
        for name, node in variables.items():
            variables[name] = either(one.variables.get(name), node) or node
        return _State(stack, variables, one.outcomes | other.outcomes, one.offset)

    def _pop(self, count: int) -> list[Node]:
        """Lowest first. A handler's stack is not known, so it never runs out."""
        stack = self._state.stack
        taken = [stack.pop() if stack else self._add(Op.OTHER, None) for _ in range(count)]
        nodes = [node for node in reversed(taken) if node]
        return nodes if nodes or count < 1 else [self._add(Op.OTHER, None)]

    def _add(self, op: Op, name: Any, inputs: Iterable[Node] = ()) -> Node:
        node = Node(op, name, list(inputs), self._line, _undecided(self._state.outcomes))
        for source in node.inputs:
            source.users.append(node)
        self.nodes.append(node)
        return node


@lru_cache(maxsize=1)
def _undecided(outcomes: frozenset[tuple[Node, bool]]) -> frozenset[Node]:
    """The tests of which only one outcome leads here."""
    return frozenset(test for test, outcome in outcomes if (test, not outcome) not in outcomes)


def _look_up(table: dict[tuple[str, ...], Op], name: str) -> Op | None:
    matches: Iterator[Op] = (op for starts, op in table.items() if name.startswith(starts))
    return next(matches, None)
