"""Ascend C on the simulator: compile a learner's own C++, and launch its kernels."""

from typing import Any

from ascend_sim.cpp.compile_errors import CompileError
from ascend_sim.cpp.module import compile, load
from ascend_sim.cpp.operators.operator import Operator

__all__ = ["CompileError", "Operator", "compile", "load"]


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext ascend_sim.cpp` calls this."""
    from ascend_sim.cpp.magic import AscendCMagic  # here, as it imports IPython

    AscendCMagic(shell).register()
