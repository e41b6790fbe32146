"""The files that a notebook needs: the modules beside it, and the other files that it names."""

import posixpath
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from ascend_sim.course import cpp_cells
from ascend_sim.course.grading import limits
from ascend_sim.course.grading.files import MANIFEST, File
from ascend_sim.decoding import decode_text

_STRING = re.compile(r"""(["'])((?:(?!\1).){1,260})\1""")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%\d*[ds]|\*")
_IMPORT = re.compile(r"^[ \t]*(?:from|import|%run) +(.+)", re.MULTILINE)
_LEAST_NAMED = 3  # characters of a name with a placeholder, as in f"{name}.npy"


def attachments(
    notebook: File, code: str, files: Sequence[File], read: Callable[[File], bytes | None]
) -> tuple[tuple[str, bytes], ...]:
    """Each by its path from the notebook's folder. `read` gives None for a file that it refuses."""
    left = {
        path: file
        for file in files
        if file is not notebook and file.path.name != MANIFEST
        if (path := _path_from(notebook.path.parent, file.path))
    }
    found: dict[str, bytes] = {}
    sources = [code]
    for source in sources:  # it grows with each module that is found
        is_named = _named_in(source)
        for path in [path for path in left if is_named(PurePosixPath(path))]:
            if (content := read(left.pop(path))) is not None:
                found[path] = content
                if path.endswith((".py", *cpp_cells.SUFFIXES)):
                    with suppress(ValueError):  # it is no text, and names nothing
                        sources.append(decode_text(content))
    return tuple(sorted(found.items()))


def strings_in(code: str) -> set[str]:
    """No parser is used, as a cell may have a syntax error. Lines of comment are left out."""
    quoted = {text for _, text in _STRING.findall(re.sub(r"(?m)^[ \t]*#.*", "", code))}
    return quoted.union(cpp_cells.included_files(code), cpp_cells.include_folders(code))


def _path_from(folder: PurePosixPath, path: PurePosixPath) -> str | None:
    """None for a path that could lead out of a kernel's scratch folder on some system."""
    relative = posixpath.relpath(f"/{path}", f"/{folder}")
    is_near = relative.split("/").count("..") <= limits.FOLDERS_UP
    return relative if is_near and not re.search(r"[:\\\0]", relative) else None


def _named_in(code: str) -> Callable[[PurePosixPath], bool]:
    imported = set(re.findall(r"\w+", " ".join(_IMPORT.findall(code))))
    last_parts = {re.split(r"[/\\]", text.rstrip("/\\"))[-1] for text in strings_in(code)}
    patterns = [
        "*".join(piece.replace("[", "[[]") for piece in pieces)
        for pieces in map(_PLACEHOLDER.split, last_parts)
        if len(pieces) > 1 and len("".join(pieces)) >= _LEAST_NAMED and "." in "".join(pieces)
    ]

    def is_named(path: PurePosixPath) -> bool:
        if path.suffix == ".ipynb":
            return any(path.name in line for line in _IMPORT.findall(code))
        if path.suffix == ".py" and path.stem.isidentifier():
            is_beside = len(path.parts) == 1
            if is_beside or path.stem in imported or imported.intersection(path.parent.parts):
                return True
        # A folder of headers, or an operator's project, has its sources at any depth.
        if path.suffix in cpp_cells.SUFFIXES and last_parts & {*path.parent.parts} - {".."}:
            return True
        is_in_a_named_folder = path.parts[0] != ".." and path.parent.name in last_parts - {""}
        return (
            path.name in last_parts
            or is_in_a_named_folder
            or any(fnmatchcase(path.name, pattern) for pattern in patterns)
        )

    return is_named
