"""Race detection among SIMT threads, and between threads and pipes."""
