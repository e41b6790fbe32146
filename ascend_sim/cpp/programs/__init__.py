"""Whole programs: a source with its own `main`, which launches its kernels with `<<<...>>>`."""

from collections.abc import Callable, Sequence

from ascend_sim.cpp.builds import Build
from ascend_sim.cpp.process import Process
from ascend_sim.cpp.programs.acl import Program
from ascend_sim.diagnostics.findings import Finding


def run_program(build: Build, arguments: Sequence[str], warn: Callable[[Finding], None]) -> int:
    """Run it on this process's own input and output, and return its exit status.

    `asc.simulate` applies to its launches, and collects their runs. A fault raises `KernelError`.
    """
    with Process(build.program, arguments) as process:
        Program(build, process, warn).serve(b"", until="exit")
        return process.exit_status()
