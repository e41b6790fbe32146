"""Modelled time: a replay of the trace, and the profile that is read from it."""
