"""The judges from which an exercise's check is built."""
