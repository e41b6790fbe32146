"""The kernel of `speed.py` for Triton's interpreter, which also runs kernels with NumPy."""

import os

import numpy as np

os.environ["TRITON_INTERPRET"] = "1"

import torch  # noqa: E402
import triton  # noqa: E402
import triton.language as tl  # noqa: E402


@triton.jit
def mix(keys, out, tile: tl.constexpr):
    offsets = tl.program_id(0) * tile + tl.arange(0, tile)
    h = tl.load(keys + offsets).to(tl.uint64)
    h *= 0x9E3779B97F4A7C15
    h ^= h >> 31
    h *= 0xBF58476D1CE4E5B9
    h ^= h >> 29
    tl.store(out + offsets, (h & 1023).to(tl.int32))


def interpret(keys: np.ndarray, tile: int) -> np.ndarray:
    out = torch.empty(keys.size, dtype=torch.int32)
    mix[(keys.size // tile,)](torch.from_numpy(keys), out, tile)
    return out.numpy()
