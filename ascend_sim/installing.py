"""The command that installs a package for this very Python."""

import importlib.util
import shutil
import sys


def pip_install(arguments: str, in_notebook: bool = False) -> str:
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if not importlib.util.find_spec("pip") and shutil.which("uv"):  # uv's environments lack pip
        return f"{'!' * in_notebook}uv pip install --python {python} {arguments}"  # not prose
    pip = "%pip" if in_notebook else f"{python} -m pip"
    return f"{pip} install {arguments}"  # not prose
