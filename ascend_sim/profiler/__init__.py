"""Reading a timeline: where the time went, what limits the launch, and what to try."""
