"""Systematic concurrency testing: a kernel is run under every schedule within a bound."""
