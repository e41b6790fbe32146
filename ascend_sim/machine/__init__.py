"""The simulated hardware: chips, memories, typed scalars, the trace and the scheduler."""
