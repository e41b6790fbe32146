"""The bucket widget: choose a hash, keys, a bucket count and a seed, and see the spread."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ascend_sim import hashing
from ascend_sim.hashing.functions import key_bits
from ascend_sim.hashing.quality import HashFunction, hashes_of
from ascend_sim.i18n import N_, language, tr
from ascend_sim.trace.names import made_up_name
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.fallback import legible
from ascend_sim.viz.drawing.style import Picture
from ascend_sim.viz.drawing.text import DPI
from ascend_sim.viz.hashes.bits import draw_avalanche, draw_flip_scale
from ascend_sim.viz.hashes.bucket_chart import count_loads, draw_loads, draw_spread, write_summary
from ascend_sim.viz.widgets.controls import explore

N_KEYS = 65_536
BUCKET_COUNTS = [16, 64, 256, 1000, 1021, 1024, 4096, 65_536, 1_000_000, 2**24]
# A small seed would only swap consecutive keys among themselves, and change no load.
SEEDS = [0, 100_003, 2_718_281, 31_415_926, 123_456_789, 987_654_321]
HASHES: dict[str, Callable[..., NDArray[Any]]] = {
    "fmix64": hashing.fmix64,
    made_up_name(N_("no hash")): hashing.identity,
    made_up_name(N_("weak mix")): hashing.weak_mix,
    made_up_name(N_("FNV-1a, by bytes")): hashing.fnv1a,
    made_up_name(N_("FNV-1a, whole word")): hashing.fnv1a_word,
    made_up_name(N_("MurmurHash3, 32-bit")): hashing.murmur3_32,
}
PATTERNS: dict[str, Callable[[NDArray[Any]], NDArray[Any]]] = {
    made_up_name(N_("consecutive")): lambda i: i,
    made_up_name(N_("multiples of 1,000")): lambda i: i * 1000,
    made_up_name(N_("multiples of 1,024")): lambda i: i * 1024,
    "i << 32": lambda i: i << 32,
    "field << 48 | id": lambda i: (i // 1024) << 48 | i % 1024,
    made_up_name(N_("negative")): lambda i: -1 - i,
    made_up_name(N_("random")): lambda i: np.random.default_rng(0).integers(
        0, 2**64, i.size, dtype=np.uint64
    ),
}
_OWN_HASH = made_up_name(N_("your hash"))
_OWN_ONCE, _OWN_REPEATED = (
    made_up_name(N_("yours, each once")),
    made_up_name(N_("yours, with repeats")),
)


def bucket_explorer(
    keys: ArrayLike | None = None, hash_function: HashFunction | None = None
) -> None:
    """Show the bucket widget: menus of hashes and key patterns, the bucket count and the seed.

    Your own integer `keys` head the menu of patterns, both without and with their repeats. Your
    own `hash_function` heads the menu of hashes: it is given `uint64(key) ^ seed` as an array and
    returns integers, which the widget takes modulo the bucket count. All the keys are used, so
    redrawing slows down beyond about a million.
    """
    hashes = dict(HASHES)
    if hash_function is not None:

        def own_hash(bits: NDArray[np.uint64], seed: int = 0) -> NDArray[Any]:
            return hashes_of(hash_function, hashing.identity(bits, seed))

        hashes = {_OWN_HASH: own_hash, **hashes}

    key_sets = {name: key_bits(make(np.arange(N_KEYS))) for name, make in PATTERNS.items()}
    if keys is not None:
        own = key_bits(keys).ravel()
        # Asking for counts makes NumPy sort, which is faster here than its hash table.
        distinct = np.unique(own, return_counts=True)[0]
        key_sets = {_OWN_ONCE: distinct, _OWN_REPEATED: own, **key_sets}

    @cache
    def avalanche_pixels(name: str, _language: str) -> NDArray[np.uint8]:
        """This corner depends on the hash alone, and pasting it is faster than drawing it."""
        corner = Picture(height=2.35, width=3.7)
        matrix = corner.panel(0.55, 0.48, 1.92, 1.6)
        draw_avalanche(matrix, hashing.avalanche(hashes[name], samples=1024))
        style.heading(matrix, tr("Avalanche, on random keys"))
        draw_flip_scale(corner.panel(2.62, 0.48, 0.12, 1.6))
        canvas: Any = corner.canvas
        canvas.draw()
        return np.array(canvas.buffer_rgba())

    @legible
    def draw(hash: str, keys: str, buckets: int, seed: int) -> Picture:
        hashed = hashes[hash](key_sets[keys], seed)
        wide = hashed.astype(np.int64 if hashed.dtype.kind == "i" else np.uint64)
        tally = count_loads(wide % buckets, buckets)
        picture = Picture(height=5.6)
        title = N_("Hash: {hash}    Keys: {keys}    Seed: {seed:,}", seed=seed)
        write_summary(picture, tally, title.text({"hash": hash, "keys": keys}))
        draw_loads(picture.panel(0.75, 2.85, 7.75, 1.65), tally)
        draw_spread(picture.panel(0.75, 0.48, 4.2, 1.6), tally)
        picture.figimage(avalanche_pixels(hash, language()), xo=round(5.3 * DPI), origin="upper")
        return picture

    explore(draw, hash=list(hashes), keys=list(key_sets), buckets=(BUCKET_COUNTS, 1024), seed=SEEDS)
