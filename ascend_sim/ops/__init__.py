"""Finished operators: NumPy in, NumPy out, and all the work done by simulated kernels."""

from ascend_sim.ops.hashing import hash_bucket

__all__ = ["hash_bucket"]
