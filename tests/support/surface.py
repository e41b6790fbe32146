"""The public names and the commands as plain data. Run this file to record them for a release."""

import argparse
import contextlib
import enum
import importlib
import inspect
import json
from unittest import mock

PACKAGES = ("aicpu", "course", "cpp", "datasets", "hashing", "ops", "viz")
# No page describes these members, and only the simulator calls these constructors.
_INTERNAL_MEMBERS = {
    *("address", "adopt", "allocation", "as_volatile", "cached", "checked_attrs", "checked_inputs"),
    *("close", "data", "floor", "is_queue", "key", "lease", "of", "over", "overflow", "pipe"),
    *("plan_outputs", "ready", "region", "role", "strides", "writable"),
}
_INTERNAL_CONSTRUCTORS = {"asc.GlobalAddress", "asc.Run", "aicpu.Context"}


def public_modules():
    top = importlib.import_module("ascend_sim")
    modules = {name: importlib.import_module(f"ascend_sim.{name}") for name in PACKAGES}
    return {"asc": top, "asc.adv": top.adv, "asc.simt": top.simt, **modules}


def parameters(function):
    """As a `def` would list them. A default that is no plain value is written as Ellipsis."""
    signature = inspect.signature(function)
    bare = [
        parameter.replace(annotation=parameter.empty, default=_comparable(parameter.default))
        for parameter in signature.parameters.values()
    ]
    return str(inspect.Signature(bare))[1:-1]


def _comparable(default):
    plain = isinstance(default, int | float | str | None) or default is inspect.Parameter.empty
    return default if plain else ...


def public_names():
    """For each name and each public member of a class: its parameters, or None for a value."""
    found = {}
    for prefix, module in public_modules().items():
        for name in module.__all__:
            value, path = getattr(module, name), f"{prefix}.{name}"
            found[path] = None
            if inspect.isclass(value) and issubclass(value, enum.Enum):
                found |= dict.fromkeys(f"{path}.{member}" for member in value.__members__)
            elif inspect.isclass(value) and value is not range:
                found |= _members(path, value)
            elif inspect.isfunction(value):
                found[path] = parameters(value)
    return found


def _members(path, cls):
    internal = issubclass(cls, Exception) or path in _INTERNAL_CONSTRUCTORS
    found = {} if internal else {path: parameters(cls)}
    for name, member in inspect.getmembers(cls):
        if name[0] != "_" and name not in _INTERNAL_MEMBERS and not hasattr(Exception, name):
            found[f"{path}.{name}"] = parameters(member) if inspect.isfunction(member) else None
    return found


def commands():
    """For each command, each argument's flag or name, with whether it is needed and its default."""
    from ascend_sim.course.cli import main

    parse = mock.patch.object(
        argparse.ArgumentParser, "parse_args", autospec=True, side_effect=SystemExit
    )
    with parse as parse_args, contextlib.suppress(SystemExit):
        main([])
    parser = parse_args.call_args.args[0]
    parsers = {"": parser, **next(a.choices for a in parser._actions if a.choices)}
    return {
        f"{command} {name}".strip(): f"{'needed' if a.required else 'optional'}, {a.default}"
        for command, parser in parsers.items()
        for a in parser._actions
        for name in a.option_strings or [a.metavar]
    }


if __name__ == "__main__":
    print(json.dumps({"names": public_names(), "commands": commands()}, indent=1))
