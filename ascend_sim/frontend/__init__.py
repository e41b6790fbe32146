"""What the simulator needs to know about a kernel's source, whatever its language."""
