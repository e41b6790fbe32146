"""The hardware and nothing else: chip tables, element types, typed scalars, memories and caches."""
