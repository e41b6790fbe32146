"""Copies between GM and UB."""
