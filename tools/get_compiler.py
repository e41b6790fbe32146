"""Install ziglang for this Python, if the machine has no C++ compiler that works. For `make`."""

import subprocess
import sys

from ascend_sim.cpp.discovery import find_toolchain
from ascend_sim.cpp.setup_errors import NoCompiler, SetupError
from ascend_sim.i18n import joined, tr


def main() -> None:
    try:
        try:
            find_toolchain()
        except NoCompiler as missing:
            print(
                joined(missing.problem, tr("Installing ziglang, which is about 100 MB.")),
                flush=True,
            )
            # With no network, pip's usual retries would delay every start of the course.
            pip = [sys.executable, "-m", "pip", "install", "--retries", "1"]
            subprocess.run([*pip, *missing.arguments], check=False)
            find_toolchain()
    except SetupError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
