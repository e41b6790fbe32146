"""Operator projects: a prototype and a tiling function on the host, and a kernel on the device."""
