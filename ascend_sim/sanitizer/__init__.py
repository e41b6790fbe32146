"""Checks that run beside a kernel: data races, undefined values and cache coherence."""
