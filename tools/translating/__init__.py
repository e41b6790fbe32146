"""Keeping the Chinese edition in step with the English. See `docs/translating.md`."""
