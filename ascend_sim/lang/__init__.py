"""The kernel language. Each call checks its operands, computes at once, and leaves a record."""
