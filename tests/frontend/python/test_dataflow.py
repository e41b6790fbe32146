"""The graph that is read from bytecode, against the syntax tree of the same source."""

import argparse
import ast
import asyncio.tasks
import inspect
import textwrap
from types import CodeType

import pytest

from ascend_sim.frontend.python.dataflow import Graph, Op
from ascend_sim.ops import sorting


def codes_in(code):
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from codes_in(constant)


@pytest.mark.parametrize("module", [argparse, asyncio.tasks, textwrap, sorting])
def test_each_method_call_has_its_name_and_its_arguments(module):
    source = inspect.getsource(module)
    functions = [
        n
        for n in ast.walk(ast.parse(source))
        if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)
    ]
    written = {
        (call.func.attr, len(call.args) + len(call.keywords))
        for function in functions
        for statement in function.body
        for call in ast.walk(statement)
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)
        if not any(isinstance(argument, ast.Starred) for argument in call.args)
        if all(keyword.arg for keyword in call.keywords) and not call.func.attr.startswith("__")
    }
    read = {
        (call.inputs[0].name, len(call.inputs) - 1)
        for code in codes_in(compile(source, "", "exec"))
        for call in Graph(code).by_op[Op.CALL]
        if call.inputs[0].op is Op.ATTRIBUTE
    }
    assert len(written) > 10 and written - read == set()
