"""Checks that run beside a kernel: ordering, definedness and coherence."""
