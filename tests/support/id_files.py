"""The reference for the keys of an ID file."""

import hashlib


def keys_of(cells):
    """Integers by their bits, strings by their hash."""
    digests = [
        hashlib.blake2b(cell.encode(), digest_size=8).digest()
        if isinstance(cell, str)
        else (cell % 2**64).to_bytes(8, "little")
        for cell in cells
    ]
    return [int.from_bytes(digest, "little", signed=True) for digest in digests]
