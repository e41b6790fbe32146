"""Ascend C beside Python: the same kernels in both, and how fast each is simulated."""
