"""Launching kernels, and what a launch leaves behind."""
