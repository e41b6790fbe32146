"""The files of an operator project, as msopgen lays them out."""

import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ascend_sim.cpp.builds import Recipe
from ascend_sim.cpp.sources import Source
from ascend_sim.i18n import N_, listed

_HOST, _KERNEL = "op_host", "op_kernel"
_CODE, _HEADERS = (".cpp", ".cc", ".asc"), (".h", ".hpp")
_COMMENT = re.compile(r'//[^\n]*|/\*.*?\*/|("(?:[^"\\\n]|\\.)*")', re.DOTALL)
_REGISTERED = re.compile(r"\bOP_ADD\s*\(\s*(\w+)")
_IMPLEMENTED = re.compile(r"\bIMPL_OP\w*\s*\(\s*(\w+)")
_NEW_WORD = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
# The real headers bring these along. Each takes long to compile, so it must be needed.
_LIBRARY = {
    "algorithm": r"min|max|clamp|\w*sort|find\w*|copy\w*|fill\w*|reverse|\w+_element|\w+_of|count",
    "array": "array",
    "cmath": r"ceil|floor|round|sqrt|pow|exp|log\w*|f?abs|isnan|isinf",
    "functional": "function|multiplies",
    "iostream": "cout|cerr",
    "limits": "numeric_limits",
    "map": "map",
    "memory": r"\w+_ptr|make_shared|make_unique",
    "numeric": "accumulate|gcd|lcm",
    "set": "set",
    "sstream": r"o?stringstream",
    "string": "string|to_string",
    "tuple": "tuple|tie",
    "unordered_map": "unordered_map",
    "vector": "vector",
}


@dataclass(frozen=True)
class Project:
    """One operator's part of a project, as its files are now."""

    folder: Path
    decoded: Path  # the same, or a copy in UTF-8
    name: str
    host_files: tuple[Source, ...]  # the one with the prototype is the last
    library: tuple[str, ...]  # the standard headers that its host code needs

    @classmethod
    def read(cls, folder: Path, name: str | None, spare: Callable[[], Path]) -> "Project":
        """`spare` gives a folder that lasts as long as the builds do."""
        _require_layout(folder)
        decoded = _in_utf8(folder, spare)
        files = {source: without_comments(source) for source in _read(decoded / _HOST, _CODE)}
        homes = {op: source for source, code in files.items() for op in _REGISTERED.findall(code)}
        name = _chosen(folder, list(homes), name)
        others = [
            source
            for source, code in files.items()
            if source not in homes.values() and name in (_IMPLEMENTED.findall(code) or [name])
        ]
        headers = _read(folder / _HOST, _HEADERS) + _read(folder / _KERNEL, _HEADERS)
        code = "".join(map(without_comments, [homes[name], *others, *headers]))
        prefix = r"\b" if re.search(r"\bnamespace\s+std\b", code) else r"\bstd\s*::\s*"
        library = [key for key, use in _LIBRARY.items() if re.search(rf"{prefix}({use})\b", code)]
        return cls(folder, decoded, name, (*others, homes[name]), tuple(library))

    @property
    def kernel_name(self) -> str:
        """`add_custom` for AddCustom."""
        return _NEW_WORD.sub("_", self.name).lower()

    @property
    def kernel_dirs(self) -> list[Path]:
        """The original is there for an #include that leads out of the project."""
        return [self.decoded / _KERNEL, self.folder / _KERNEL]

    def host_recipe(self) -> Recipe:
        """A program has one source, so the other files are included before it."""
        *others, main = self.host_files
        headers = [f"<{header}>" for header in self.library] + [f'"{s.place}"' for s in others]
        name = {"ASCEND_SIM_OPERATOR_NAME": f'"{self.name}"'}
        return Recipe(main, name, [self.folder / _HOST, *self.kernel_dirs], headers)

    def kernel_file(self, stem: str) -> Source:
        """The file of that name, or else the only one that has a kernel."""
        files = _read(self.decoded / _KERNEL, _CODE)
        named = [source for source in files if Path(source.place).stem == stem]
        found = named or [source for source in files if "__global__" in without_comments(source)]
        if not found or len(found) > max(len(named), 1):
            problem = N_("{folder} has no file {stem}.cpp, where the kernel of {operator} belongs.")
            given = problem.given(folder=self.folder / _KERNEL, stem=stem, operator=self.name)
            raise FileNotFoundError(str(given))
        return found[0]


def without_comments(source: Source) -> str:
    return _COMMENT.sub(lambda found: found[1] or " ", source.text)


def _read(folder: Path, suffixes: tuple[str, ...]) -> list[Source]:
    # An editor's own files start with a dot.
    paths = (path for path in sorted(folder.glob("[!.]*")) if path.suffix in suffixes)
    return [Source.read(path) for path in paths if path.is_file()]


def _in_utf8(folder: Path, spare: Callable[[], Path]) -> Path:
    """A compiler reads a header's bytes itself, and knows no other encoding."""
    found = (path for part in (_HOST, _KERNEL) for path in (folder / part).rglob("[!.]*"))
    paths = [path for path in found if path.suffix in _CODE + _HEADERS and path.is_file()]
    texts = {path: Source.read(path).text.encode(errors="surrogateescape") for path in paths}
    if all(path.read_bytes().endswith(text) for path, text in texts.items()):
        return folder
    for part in (_HOST, _KERNEL):
        shutil.rmtree(spare() / part, ignore_errors=True)
    for path, text in texts.items():
        copy = spare() / path.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(text)
    return spare()


def _require_layout(folder: Path) -> None:
    if not folder.is_dir():
        problem = N_("{folder} is not a folder. Give the one that holds op_host and op_kernel.")
        raise FileNotFoundError(str(problem.given(folder=folder)))
    for part in (_HOST, _KERNEL):
        if not (folder / part).is_dir():
            problem = N_(
                "{folder} has no folder {part}. An operator project has op_host and op_kernel.",
                folder=folder,
                part=part,
            )
            near = [folder.parent / part, *sorted(folder.glob(f"*/{part}"))]
            if projects := [str(each.parent) for each in near if each.is_dir()]:
                problem += N_("Did you mean {folders}?", folders=listed(projects))
            raise FileNotFoundError(str(problem))


def _chosen(folder: Path, names: list[str], name: str | None) -> str:
    if name in names or (name is None and len(names) == 1):
        return name or names[0]
    if not names:
        problem = N_(
            "no .cpp file in {folder} registers an operator. After its class, write OP_ADD(Name);"
        )
    elif name is None:
        problem = N_(
            "{folder} has several operators: {names}. Choose one, as in "
            'cpp.Operator(folder, "{first}").',
            first=names[0],
        )
    else:
        problem = N_("{folder} has no operator called {name}. It has {names}.", name=name)
    raise ValueError(str(problem.given(folder=folder / _HOST, names=listed(names))))
