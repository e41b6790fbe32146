"""`%%ascendc`: a cell of C++, whose kernels become variables of the notebook."""

import re
import shlex
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from IPython.core.error import UsageError

from ascend_sim.cpp import declarations
from ascend_sim.cpp.builds import Recipe
from ascend_sim.cpp.kernel import Builds, CppKernel, python_name
from ascend_sim.cpp.module import macro_from, recipe_for
from ascend_sim.cpp.sources import Source
from ascend_sim.cpp.unbuilt import UnbuiltKernel
from ascend_sim.frontend.python.frames import running_cell
from ascend_sim.i18n import N_, Message, fold
from ascend_sim.trace.sites import cell_place

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_MISPLACED = re.compile(r"\n[ \t]*%%ascendc\b")
_FIRST_LINE = N_("%%ascendc must be the first line of its cell. Move it above the other lines.")
_OPTIONS = N_("%%ascendc takes only -D NAME=VALUE and -I FOLDER. The code starts on the next line.")
_NO_KERNEL = N_(
    "This cell defines no kernel, as it has no __global__ function. Each %%ascendc cell is "
    "compiled by itself. To share code between cells, save it with %%writefile common.h, and "
    'write #include "common.h" in each.'
)
_HAS_MAIN = N_(
    "main() was not run. To run it, save this code as program.asc and use "
    "!ascend-sim run program.asc"
)


class AscendCMagic:
    """One for each shell."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._cell_id: str | None = None  # JupyterLab's, which an edited cell keeps
        self._defined: dict[str | None, dict[str, CppKernel]] = {}  # by that id

    def register(self) -> None:
        self._shell.register_magic_function(self.ascendc, "cell")
        self._shell.events.register("pre_run_cell", self._note_cell)
        self._shell.events.register("post_run_cell", self._notice_misplaced_magic)

    def ascendc(self, line: str, cell: str) -> None:
        """Compile the cell as Ascend C. Each `__global__` function becomes a variable.

            %%ascendc -D DTYPE_X=half -I include

        `-D NAME=VALUE` defines a macro, and `-I FOLDER` adds a folder of headers.
        `#include "name.h"` looks in the notebook's folder. The code runs natively.
        """
        # The empty line stands for the magic's own, so that lines count as the editor shows them.
        source = Source(
            running_cell(self._shell) or "%%ascendc", "\n" + cell.removeprefix("\ufeff"), Path.cwd()
        )
        whole = f"%%ascendc {line}\n{cell}"
        try:
            builds = Builds(self._recipe(line, source))
        except BaseException as error:
            self._define(self._withdrawn(source, error), whole)
            raise
        kernels = {python_name(each.name): CppKernel(builds, each) for each in builds.first.kernels}
        if builds.first.has_main:
            print(_HAS_MAIN)
        elif not kernels:
            self._define(self._withdrawn(source, None), whole)
            print(fold(str(_NO_KERNEL)))
        self._define(kernels, whole)
        if self._cell_id and kernels:
            self._defined[self._cell_id] = kernels

    def _define(self, kernels: Mapping[str, CppKernel | UnbuiltKernel], cell: str) -> None:
        for kernel in kernels.values():
            kernel.cell = cell
        self._shell.push(kernels)

    def _note_cell(self, info: Any) -> None:
        self._cell_id = info.cell_id

    def _notice_misplaced_magic(self, result: Any) -> None:
        """Under a comment, the magic is not called, and Python tries to read the C++."""
        if result and result.error_before_exec and _MISPLACED.search(cell := result.info.raw_cell):
            source = Source(cell_place(result.execution_count), cell)
            self._define(self._withdrawn(source, _misuse(_FIRST_LINE)), cell)
            print(_FIRST_LINE, file=sys.stderr)

    def _recipe(self, line: str, source: Source) -> Recipe:
        defines: dict[str, str | None] = {}
        folders = []
        for option, value in _options(line):
            if option == "-D":
                name, text = macro_from(value)
                defines[name] = text
            elif Path(value).expanduser().is_dir():
                folders.append(Path(value))
            else:
                raise _misuse(N_("-I names {folder}, which is not a folder.", folder=value))
        # After %cd, the notebook's own folder is no longer the current one.
        if (first := Path(self._shell.starting_dir)) != source.folder and first.is_dir():
            folders.append(first)
        try:
            return recipe_for(source, defines, folders)
        except ValueError as error:
            raise UsageError(str(error)) from None

    def _withdrawn(self, source: Source, error: BaseException | None) -> dict[str, UnbuiltKernel]:
        """Without these, a launch or a check would go on using the cell's earlier code."""
        code, variables = _COMMENT.sub(" ", source.text), self._shell.user_ns
        declared = declarations.kernels_in(code.replace("__global__", "__ascend_sim_kernel__"))
        names = {python_name(each.name) for each in declared} if error else set()
        before = self._defined.get(self._cell_id, {})
        names |= {name for name, kernel in before.items() if variables.get(name) is kernel}
        for name in re.findall(r"\w+", code):
            if isinstance(variables.get(name), CppKernel | UnbuiltKernel):
                names.add(name)
        return {name: UnbuiltKernel(name, source.place, error) for name in names}


def _options(line: str) -> Iterator[tuple[str, str]]:
    """Each with its value, which may follow it with or without a space."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split = True
    lexer.escape = lexer.commenters = ""  # a Windows path has backslashes
    try:
        words = iter(list(lexer))
    except ValueError:
        raise _misuse(N_("A quotation mark is not closed.") + _OPTIONS) from None
    for word in words:
        if word[:2] not in ("-D", "-I"):
            raise _misuse(N_("{word!r} is not an option.", word=word) + _OPTIONS)
        if not (value := word[2:] or next(words, "")):
            raise _misuse(N_("{option} has no value.", option=word) + _OPTIONS)
        yield word[:2], value


def _misuse(problem: Message) -> UsageError:
    """IPython shows it with no traceback."""
    return UsageError(str(problem))
