"""Findings: the facts of a fault, which are put into words only when they are shown."""
