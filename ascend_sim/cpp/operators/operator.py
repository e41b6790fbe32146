"""`Operator`: a project's host code and kernel, called as one function."""

import shutil
import sys
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ascend_sim.cpp.builds import Recipe
from ascend_sim.cpp.kernel import Builds, CppKernel
from ascend_sim.cpp.operators.attributes import packed_attributes
from ascend_sim.cpp.operators.host_calls import OperatorHost
from ascend_sim.cpp.operators.inference import describe_tensors
from ascend_sim.cpp.operators.kernels import entry_of, kernel_recipe, kernel_source
from ascend_sim.cpp.operators.project import Project
from ascend_sim.cpp.operators.prototype import Combination, as_tensor
from ascend_sim.cpp.operators.review import review_prototype, warn_of_other_chip
from ascend_sim.cpp.operators.tensors import DeviceTensors, supplied_outputs
from ascend_sim.cpp.operators.tiling import Tiling
from ascend_sim.cpp.process import Process
from ascend_sim.cpp.sources import Source
from ascend_sim.diagnostics.findings import KernelError, worded_warnings
from ascend_sim.i18n import N_, tr
from ascend_sim.runtime.run import Run
from ascend_sim.runtime.settings import current_settings

# False while the caller shows the warnings itself, as an exercise's check does.
prints_warnings = ContextVar("prints_warnings", default=True)


class Operator:
    """The operator in a folder with op_host/ and op_kernel/. `name` chooses among several.

    `op(x, ..., attr=value)` runs its inference, its tiling function and its kernel, and returns
    the output, or a tuple of several. `out=` supplies the outputs, in place of the inference.
    An operator with no outputs changes its inputs in place, and returns None.
    Each call uses the files as they are then. The code runs natively, with your permissions.

    last_run      the `Run` of the last call, also after a fault in the kernel
    last_tiling   the fields of that call's tiling data, as a dict
    """

    def __init__(self, folder: str | PathLike[str], name: str | None = None) -> None:
        if not isinstance(folder, str | PathLike):
            problem = N_("folder must be a path, not a {given}.", given=type(folder).__name__)
            raise TypeError(str(problem))
        self._folder, self._name = Path(folder).expanduser().resolve(), name
        self._builds: dict[str, Builds] = {}
        self.last_run: Run | None = None
        self.last_tiling: dict[str, Any] | None = None
        with self._started() as (project, host):
            kernel_source(project, host)

    def __repr__(self) -> str:
        text = tr("Ascend C operator {prototype}", prototype=self._prototype)
        return f"<{text}>"

    def __call__(self, /, *inputs: Any, **attributes: Any) -> Any:
        self.last_run = self.last_tiling = None
        with self._started() as (project, host):
            prototype = host.prototype
            given = prototype.bound_inputs(inputs, attributes)
            out = None if "out" in prototype.attributes else attributes.pop("out", None)
            supplied = supplied_outputs(prototype, out)
            declared = list(prototype.attributes.values())
            host.attributes = packed_attributes(prototype.name, declared, attributes)
            first, *others = prototype.suitable(given | supplied)
            host.inputs = {each: as_tensor(v, first.types[each]) for each, v in given.items()}
            others = [c for c in others if all(c.types[p] == first.types[p] for p in given)]
            types = describe_tensors(host, [first, *others], supplied)
            tensors = DeviceTensors(host, given, supplied, types.column)
            results = list(tensors.outputs.values())
            has_work = prototype.launches_if_empty or not results or any(r.size for r in results)
            tiling = host.tiling() if has_work else None
        if tiling:  # the host's process has ended, so what it printed comes first
            results = self._launch(project, host, types, tensors, tiling)
        return results[0] if len(results) == 1 else tuple(results) or None

    def _launch(
        self,
        project: Project,
        host: OperatorHost,
        types: Combination,
        tensors: DeviceTensors,
        tiling: Tiling,
    ) -> list[NDArray[Any]]:
        self.last_tiling = tiling.fields
        recipe = kernel_recipe(project, host, types, tiling.key)
        builds = self._builds_of(recipe)
        entry = entry_of(builds.get({}), project, host)
        kernel = CppKernel(builds, entry, next(iter(recipe.instances.values()), None))
        try:
            self.last_run = kernel[tiling.blocks](*tensors.arguments(tiling))
            return tensors.results(tiling)
        except KernelError as error:
            error.run = self.last_run = error.run or self.last_run
            warn_of_other_chip(host)
            raise
        finally:
            if self.last_run and current_settings().sanitize:
                self.last_run.warnings += host.warnings
                # A launch returns its run, which shows these. This call returns only arrays.
                if prints_warnings.get():
                    for warning in worded_warnings(self.last_run.warnings):
                        print(warning, file=sys.stderr)

    @contextmanager
    def _started(self) -> Iterator[tuple[Project, OperatorHost]]:
        project = Project.read(self._folder, self._name, lambda: self._spare)
        build = self._builds_of(project.host_recipe()).get({})
        with Process(build.program) as process:
            host = OperatorHost(build, process)
            review_prototype(host)
            self._prototype = host.prototype
            yield project, host

    @cached_property
    def _spare(self) -> Path:
        folder = tempfile.mkdtemp(prefix="ascend-sim-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)

    def _builds_of(self, recipe: Recipe) -> Builds:
        key = repr(replace(recipe, source=replace(recipe.source, text="")))
        if key not in self._builds or not all(map(_is_current, self._builds[key].first.sources)):
            self._builds[key] = Builds(recipe)
        return self._builds[key]


def _is_current(source: Source) -> bool:
    assert source.folder
    path = source.folder / source.place
    return path.is_file() and Source.read(path) == source
