"""Modelled time: a discrete-event replay of the trace."""
