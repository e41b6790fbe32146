"""Diagrams of the chip."""
