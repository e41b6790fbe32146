"""A `__global__` function, as Python launches it."""

import inspect
import keyword
import re
import struct
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascend_sim.cpp.bridge import Bridge
from ascend_sim.cpp.builds import Build, Recipe, build
from ascend_sim.cpp.declarations import KernelDeclaration
from ascend_sim.cpp.host import Host
from ascend_sim.cpp.parameters import AddressOf, Type, type_from
from ascend_sim.cpp.process import Process
from ascend_sim.cpp.spelling import cpp_name
from ascend_sim.i18n import N_, tr
from ascend_sim.machine.dtypes import DataType, as_dtype
from ascend_sim.runtime.launch import Kernel, addresses_of, checked_array, why_unbound
from ascend_sim.runtime.run import Run
from ascend_sim.runtime.settings import current_settings


def python_name(name: str) -> str:
    """A name from C++ may be a keyword of Python, as `in` is."""
    return name + "_" * keyword.iskeyword(name)


class Builds:
    """Of one recipe: one for each set of template arguments, and for each chip if that matters."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe, chip = recipe, current_settings().chip
        self.first = build(recipe, chip)
        self._made = {self._key(chip.npu_arch, recipe.instances): self.first}

    def get(self, instances: Mapping[str, str]) -> Build:
        chip, instances = current_settings().chip, {**self._recipe.instances, **instances}
        key = self._key(chip.npu_arch, instances)
        # Old builds are cleared from the cache, and a notebook may stay open for longer.
        if key not in self._made or not self._made[key].is_whole:
            self._made[key] = build(replace(self._recipe, instances=instances), chip)
        return self._made[key]

    def _key(self, npu_arch: int, instances: Mapping[str, str]) -> tuple[object, ...]:
        return self.first.depends_on_chip and npu_arch, *sorted(instances.items())


class CppKernel(Kernel):
    """`kernel[blocks](*args)` launches it, and returns a `Run`.

    A template takes its types from its arrays, or its arguments from `kernel.of("half", 8)`.
    """

    cell = ""  # the notebook's cell that defined it, which a check compares with the stub

    def __init__(
        self, builds: Builds, declaration: KernelDeclaration, arguments: str | None = None
    ) -> None:
        self._builds, self._declaration, self._arguments = builds, declaration, arguments
        self._types: dict[object, tuple[int, list[Type]]] = {}  # with its number, by program
        self.__name__ = declaration.name
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        names = map(python_name, declaration.parameters)
        self.__signature__ = inspect.Signature([inspect.Parameter(name, kind) for name in names])

    def of(self, *arguments: object) -> "CppKernel":
        """The template with these arguments: C++ text, numbers, or types such as asc.float16."""
        if self._declaration.template_parameters is None:
            raise TypeError(str(N_("{kernel} is not a template.", kernel=self.__name__)))
        return CppKernel(self._builds, self._declaration, ", ".join(map(spelled, arguments)))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        problem = N_("a kernel is launched with a number of blocks: write {kernel}[1](...)")
        raise TypeError(str(problem.given(kernel=self.__name__)))

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self

    def __repr__(self) -> str:
        text = tr("Ascend C kernel {kernel}", kernel=f"{self.__name__}{self.__signature__}")
        return f"<{text}>"

    def _run(
        self, blocks: int, dynamic_ub: int, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Run:
        try:
            bound = self.__signature__.bind(*args, **kwargs)
        except TypeError as error:
            call = f"{self.__name__}{self.__signature__}"
            reason = why_unbound(self.__signature__, args, kwargs) or error
            raise TypeError(tr("{call}: {reason}", call=call, reason=reason)) from None
        values = dict(zip(self._declaration.parameters, bound.args, strict=True))
        made = self._builds.get(self._instance(values))
        with Process(made.program) as process:
            host = Host(made, process)
            number, types = self._described(host)

            def packed(address_of: AddressOf) -> bytes:
                pairs = zip(values.items(), types, strict=True)
                return b"".join(each.packed(*given, address_of) for given, each in pairs)

            arrays: dict[str, NDArray[Any]] = {}
            packed(lambda name, array: arrays.update({name: array}) or 0)  # to check and collect
            addresses = addresses_of(arrays)
            memory = host.memory_for(addresses.values())
            pointers = {array.region.name: at.start + array.offset for at, array in memory.arrays}
            host.request("choose", struct.pack("=i", number) + packed(lambda n, _: pointers[n]))
            return Bridge(made, process, memory, self.__name__).launch(blocks, dynamic_ub)

    def _described(self, host: Host) -> tuple[int, list[Type]]:
        if (program := host.build.program) not in self._types:
            host.request("describe")
            names = [kernel.name for kernel in host.build.kernels]
            if self.__name__ not in names or names.index(self.__name__) not in host.parameter_types:
                problem = N_(
                    "for this chip the source has {count} kernels called {kernel}. Python can "
                    "launch one only if it is the only one of its name."
                )
                count = names.count(self.__name__)
                raise TypeError(str(problem.given(count=count, kernel=self.__name__)))
            number = names.index(self.__name__)
            self._types[program] = number, list(map(type_from, host.parameter_types[number]))
        return self._types[program]

    def _instance(self, values: Mapping[str, Any]) -> dict[str, str]:
        template = self._declaration.template_parameters
        if template is None:
            return {}
        if self._arguments is not None:
            return {self.__name__: self._arguments}
        deduced = []
        for name, text in template.items():
            pointer = re.compile(rf"\b{name}\b[\s\w]*\*")
            users = [
                key for key, each in self._declaration.parameters.items() if pointer.search(each)
            ]
            if arrays := [key for key in users if values[key] is not None]:
                deduced.append(spelled(as_dtype(checked_array(arrays[0], values[arrays[0]]).dtype)))
            elif "=" in text:
                break
            else:
                problem = N_(
                    "{kernel} is a template, and no array shows what {name} is. Give its template "
                    'arguments in order, as in {kernel}.of("half", 8)[blocks](...).'
                )
                raise TypeError(str(problem.given(kernel=self.__name__, name=name)))
        return {self.__name__: ", ".join(deduced)}


def spelled(value: object) -> str:
    """A macro's value or a template's argument, as C++."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, DataType | np.dtype | type):
        return cpp_name(as_dtype(value))
    return str(value)
