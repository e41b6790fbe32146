"""An operator's kernel, built for one combination of types and one tiling key."""

import re

from ascend_sim.cpp.builds import Build, Recipe
from ascend_sim.cpp.declarations import KernelDeclaration
from ascend_sim.cpp.operators.data_types import FORMATS, TYPES
from ascend_sim.cpp.operators.host_calls import DOES_NOT_BUILD, NOT_LAUNCHED, OperatorHost
from ascend_sim.cpp.operators.project import Project, without_comments
from ascend_sim.cpp.operators.prototype import Combination
from ascend_sim.cpp.sources import Source
from ascend_sim.diagnostics.findings import Kind
from ascend_sim.i18n import N_

_DEFAULT_STRUCT = re.compile(r"\bREGISTER_TILING_DEFAULT\s*\(([^()]+)\)")
_READS_TILING = re.compile(r"\bGET_TILING_DATA\s*\(")


def kernel_source(project: Project, host: OperatorHost) -> Source:
    return project.kernel_file(host.prototype.settings.get("opFile.value", project.kernel_name))


def kernel_recipe(project: Project, host: OperatorHost, types: Combination, key: int) -> Recipe:
    source = kernel_source(project, host)
    macros = {each.constant: str(number) for number, each in TYPES.items()}
    macros |= {f"FORMAT_{name}": str(number) for name, number in FORMATS.items()}
    for parameter, number in types.types.items():
        name = re.sub(r"\W", "_", parameter.name).upper()
        macros[f"DTYPE_{name}"] = TYPES[number].in_cpp
        macros[f"ORIG_DTYPE_{name}"] = str(number)
        macros[f"FORMAT_{name}"] = str(parameter.format_in(types.column))
    macros["TILING_KEY_VAR"] = f"{key}ULL"
    macros["ASCEND_SIM_TILING_STRUCTS"] = host.tiling_classes.as_cpp()

    keys, registered = host.template_keys, host.tiling_classes.registered
    if keys.parameters and key not in keys.instances:
        words = (
            N_("the tiling key {key} stands for no template arguments.", key=key),
            NOT_LAUNCHED,
            N_("set the key with ASCENDC_TPL_SEL_PARAM."),
        )
        host.fail(Kind.OPERAND, words)
    arguments, struct = keys.instances.get(key, (None, None))
    # The registration may follow its first use, or stand in another function.
    default = _DEFAULT_STRUCT.search(without_comments(source))
    by_host = registered.get(f"{project.name}_{key}") or registered.get(project.name)
    if struct := struct or (" ".join(default[1].split()) if default else by_host):
        macros["ASCEND_SIM_TILING"] = struct
    elif host.saved_class and _READS_TILING.search(without_comments(source)):
        words = (
            N_("the tiling data has the class {name}, which is not registered for {operator}."),
            DOES_NOT_BUILD,
            N_("after END_TILING_DATA_DEF, write REGISTER_TILING_DATA_CLASS({operator}, {name})."),
        )
        host.fail(Kind.OPERAND, words, name=host.saved_class, operator=project.name)
    instances = {_entry_name(project, host): arguments} if arguments else {}
    return Recipe(source, macros, project.kernel_dirs, instances=instances)


def entry_of(build: Build, project: Project, host: OperatorHost) -> KernelDeclaration:
    """The `__global__` function that the operator launches."""
    name, prototype = _entry_name(project, host), host.prototype
    entry = next((each for each in build.kernels if each.name == name), None)
    if entry is None:
        problem = N_("{operator} needs a __global__ function called {name}, but {file} has none.")
        words = problem, DOES_NOT_BUILD, N_("give the kernel that name.")
        facts = {"operator": project.name, "name": name, "file": build.sources[0].place}
        if len(build.kernels) != 1:
            host.at(build.sources[0].site(1)).fail(Kind.OPERAND, words, **facts)
        entry = build.kernels[0]
        _at_entry(host, build, entry).warn(words, **facts)
    has_shapes = any(output.shape_from_kernel for output in prototype.outputs.values())
    wanted = [each.name for each in prototype.parameters] + ["shapes"] * has_shapes
    _review_parameters(_at_entry(host, build, entry), entry, [*wanted, "workspace", "tiling"])
    return entry


def _review_parameters(host: OperatorHost, entry: KernelDeclaration, given: list[str]) -> None:
    declared = list(entry.parameters)
    problem = N_(
        "the parameters of {name} are ({declared}), but it is given ({given}).",
        name=entry.name,
        declared=", ".join(declared),
        given=", ".join(given),
    )
    cure = N_("declare one GM_ADDR for each of those, in that order.")
    if len(declared) != len(given):
        host.fail(Kind.OPERAND, (problem, DOES_NOT_BUILD, cure))
    # Other names are the author's choice. The same names in another order hardly are.
    shared = [name for name in given if name in declared and given.count(name) == 1]
    if shared != sorted(shared, key=declared.index):
        on_chip = N_("the addresses are passed by position, whatever the parameters are called.")
        host.warn((problem, on_chip, cure))


def _at_entry(host: OperatorHost, build: Build, entry: KernelDeclaration) -> OperatorHost:
    first, _ = build.kernel_lines[build.kernels.index(entry)]
    return host.at(build.sources[first.source].site(first.line))


def _entry_name(project: Project, host: OperatorHost) -> str:
    return host.prototype.settings.get("opInterface.value", project.kernel_name)
