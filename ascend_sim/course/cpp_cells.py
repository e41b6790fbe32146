"""What can be told of a notebook's C++ from its text, with no compiler."""

import re

# By the language of the notebook, which need not be the language that the process speaks.
STUBS = {
    "en": "// Replace this line with your code.",  # not prose
    "zh": "// 请把这一行换成你的代码。",
}
STUB = STUBS["en"]
SUFFIXES = (".h", ".hh", ".hpp", ".inc", ".inl", ".c", ".cc", ".cpp", ".cxx", ".asc", ".cce")

_MAGIC = re.compile(r"\s*%%ascendc\b")
_SAVED_FILE = re.compile(r"""\s*%%(?:write)?file\b.*(\.\w+)["']?[ \t]*$""", re.MULTILINE)
_FUNCTION = re.compile(r"\bvoid\s+(?:__\w+__\s+)*(\w+)\s*\(")
_INCLUDE = re.compile(r"""^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)""", re.MULTILINE)
_MAGIC_LINE = re.compile(r"^[ \t]*%%ascendc\b.*", re.MULTILINE)
_FOLDER = re.compile(r"""\s-I\s*(?:"([^"]+)"|'([^']+)'|(\S+))""")


def is_compiled(cell: str) -> bool:
    return _MAGIC.match(cell) is not None


def holds_cpp(cell: str) -> bool:
    """It is compiled, or it saves a source or a header."""
    saved = _SAVED_FILE.match(cell)
    return is_compiled(cell) or bool(saved and saved[1].lower() in SUFFIXES)


def functions_in(code: str) -> list[str]:
    """Those that could be kernels, even where `__global__` is missing or the code is broken."""
    return _FUNCTION.findall(re.sub(r"//.*", "", code))


def included_files(code: str) -> list[str]:
    return _INCLUDE.findall(code)


def include_folders(code: str) -> list[str]:
    """Those that follow -I on a line of `%%ascendc`."""
    lines = _MAGIC_LINE.findall(code)
    return ["".join(forms) for line in lines for forms in _FOLDER.findall(line)]
