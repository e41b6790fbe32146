"""A machine with no C++ compiler, for a child process."""

import os


def without_a_compiler(folder, *paths):
    """Its environment, in which Python imports from `paths`. A file is left in `folder`."""
    (folder / "sitecustomize.py").write_text("import sys; sys.modules['ziglang'] = None")
    imports = os.pathsep.join(map(str, [folder, *paths]))
    return os.environ | {"PATH": "", "CXX": "", "PYTHONPATH": imports}
