"""Running SIMT threads."""
