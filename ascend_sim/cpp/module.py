"""`compile` and `load`: from Ascend C to an object with one attribute for each kernel."""

import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from ascend_sim.cpp.builds import Recipe
from ascend_sim.cpp.kernel import Builds, CppKernel, spelled
from ascend_sim.cpp.sources import Source
from ascend_sim.i18n import N_, listed, tr

_Path = str | PathLike[str]
_Defines = Mapping[str, object] | None
_Folders = Iterable[_Path] | _Path | None


class Module:
    """A compiled source. Each of its `__global__` functions is an attribute."""

    def __init__(self, recipe: Recipe) -> None:
        builds = Builds(recipe)
        vars(self).update({each.name: CppKernel(builds, each) for each in builds.first.kernels})

    def __getattr__(self, name: str) -> CppKernel:
        problem = N_("the source has no __global__ function called {name}.", name=name)
        if vars(self):
            problem += N_("It has {kernels}.", kernels=listed(vars(self)))
        raise AttributeError(str(problem))

    def __repr__(self) -> str:
        text = tr("Ascend C module: {kernels}", kernels=listed(vars(self)))
        return f"<{text}>"


def compile(source: str, defines: _Defines = None, include_dirs: _Folders = None) -> Module:
    """Compile Ascend C. `defines` are macros, such as {"DTYPE_X": "half"}.

    A source that does not compile raises `CompileError`. The code runs natively, with your
    permissions.
    """
    if not isinstance(source, str):
        problem = N_(
            "source must be the text of the code, not a {given}. For a file, use cpp.load."
        )
        raise TypeError(str(problem.given(given=type(source).__name__)))
    text = source.removeprefix("\ufeff")
    return Module(recipe_for(Source("source.cpp", text, Path.cwd()), defines, include_dirs))


def load(path: _Path, defines: _Defines = None, include_dirs: _Folders = None) -> Module:
    """As `compile`, for a file."""
    return Module(recipe_for(Source.read(Path(path).expanduser()), defines, include_dirs))


def macro_from(option: str) -> tuple[str, str | None]:
    """The name and the value that follow -D."""
    name, equals, value = option.partition("=")
    return name, value if equals else None


def recipe_for(source: Source, defines: _Defines = None, include_dirs: _Folders = None) -> Recipe:
    if not isinstance(defines or {}, Mapping):
        raise TypeError(str(N_('defines must be a dict, such as {{"DTYPE_X": "half"}}.')))
    macros = {}
    for name, value in (defines or {}).items():
        macros[name] = "1" if value is None else spelled(value)
        if not re.fullmatch(r"[A-Za-z_]\w*", str(name), re.ASCII) or "\n" in macros[name]:
            problem = N_("{name!r} cannot be defined: a macro needs a C name and a one-line value.")
            raise ValueError(str(problem.given(name=name)))
    given = [include_dirs] if isinstance(include_dirs, str | PathLike) else include_dirs or ()
    folders = [Path(folder).expanduser().resolve() for folder in given]
    for folder in folders:
        if not folder.is_dir():
            problem = N_("include_dirs names {folder}, which is not a folder.", folder=folder)
            raise FileNotFoundError(str(problem))
    return Recipe(source, macros, folders)
