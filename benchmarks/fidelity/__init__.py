"""Published measurements of real chips, re-created as kernels and set beside the model."""
