"""Tensors, and the buffers and queues that they come from."""
