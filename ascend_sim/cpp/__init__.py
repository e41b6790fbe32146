"""Ascend C on the simulator: compile a learner's own C++, and launch its kernels."""

from ascend_sim.cpp.compile_errors import CompileError
from ascend_sim.cpp.module import compile, load

__all__ = ["CompileError", "compile", "load"]
