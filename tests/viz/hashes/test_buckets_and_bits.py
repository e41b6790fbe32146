"""The bucket, bit and avalanche pictures, and the bucket widget."""

import tracemalloc

import numpy as np
import pytest

from ascend_sim import hashing, viz
from ascend_sim.viz.widgets import bucket_widget

pytestmark = pytest.mark.filterwarnings("error")

KEYS = np.arange(65_536)
HASHED = hashing.fmix64(KEYS)


def words(picture):
    return "\n".join(text.get_text() for text in picture.texts)


def dots(picture):
    lines = [line for line in picture.axes[0].lines if line.get_gid() == "loads"]
    return dict(np.concatenate([line.get_xydata() for line in lines]).tolist())


def assert_nothing_is_clipped(picture):
    assert picture.png().startswith(b"\x89PNG")
    drawn, (width, height) = picture.get_tightbbox(), picture.get_size_inches()
    assert drawn.x0 >= 0 and drawn.x1 <= width and drawn.y0 >= 0 and drawn.y1 <= height


@pytest.fixture
def widget(monkeypatch):
    """Open the widget, and return its drawing function and its controls."""

    def opened(**arguments):
        seen = []
        monkeypatch.setattr(bucket_widget, "explore", lambda draw, **c: seen.extend((draw, c)))
        viz.bucket_explorer(**arguments)
        return seen

    return opened


def test_each_dot_is_the_load_of_its_bucket():
    buckets = (HASHED % 1000).astype(np.int64)
    loads = np.bincount(buckets)
    picture = viz.buckets(buckets, 1000)
    assert dots(picture) == dict(enumerate(loads.tolist()))
    chi = ((loads - 65.536) ** 2 / 65.536).sum() / 999
    assert f"Like chance. Chi-square {chi:.2f} " in words(picture)
    assert f"the fullest holds {loads.max()}" in words(picture)
    assert all(axes.get_xlabel() and axes.get_ylabel() for axes in picture.axes)


@pytest.mark.parametrize(
    ("buckets", "n_buckets", "expected"),
    [
        (KEYS % 1024, 1024, "More even than chance"),
        (KEYS * 1000 % 1024, 1024, "896 empty"),
        (KEYS * 0, 1024, "Clustered. Chi-square 65,536"),
        (HASHED % 2**30 * 2, 2**31, "65,536 keys in 2,147,483,648 buckets"),
        (HASHED % 50_000 * 2, 100_000, "Clustered"),
        ([2, 0, 2], None, "3 keys in 3 buckets"),
        ([[0, 1], [1, 1]], 2, "the fullest holds 3"),
        ([], None, "0 keys"),
        ([], 2**31, "No chi-square"),
        ([0, 0], 1, "No chi-square"),
        ([1, -7, 4, 9], 4, "1 negative, 2 above 3. The first is element 1: -7"),
        ([-1, -2], None, "2 negative"),
        (HASHED[1:], None, f"element 0: {0xB456BCFC34C2CB2C}"),
        ([1.0, 2.5, np.nan, np.inf], 4, "1 above 3, 2 not whole"),
        ([1, 2**70], 4, "1 above 3"),
    ],
)
def test_any_array_is_drawn_and_described(buckets, n_buckets, expected):
    picture = viz.buckets(buckets, n_buckets)
    assert expected in words(picture)
    assert_nothing_is_clipped(picture)


def test_a_huge_table_is_grouped_not_allocated():
    tracemalloc.start()
    picture = viz.buckets(HASHED % 2**31, 2**31)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
    assert sum(dots(picture).values()) == 65_536


def test_drawing_is_pure():
    buckets = np.array([3, -1, 0, 3])
    first = viz.buckets(buckets, 4, title="$a^$").png()
    assert buckets.tolist() == [3, -1, 0, 3]
    assert viz.buckets(buckets, 4, title="$a^$").png() == first


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: viz.buckets(["a"]), TypeError, "bucket_array"),
        (lambda: viz.buckets(None), TypeError, "not None"),
        (lambda: viz.buckets([0], 2**31 + 1), ValueError, "n_buckets"),
        (lambda: viz.avalanche({}), ValueError, "1 to 3"),
        (lambda: viz.avalanche(HASHED), TypeError, "must be a function"),
        (lambda: viz.bit_rows({"big": 2**64}), ValueError, "'big'"),
        (lambda: viz.bit_rows([1]), TypeError, "labels"),
        (lambda: viz.bucket_explorer(keys=[0.5]), TypeError, "keys must be integers"),
        (lambda: viz.bucket_explorer(hash_function=lambda h: None), TypeError, "not None"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_avalanche_draws_the_matrix_of_each_function():
    picture = viz.avalanche({"shift": lambda k: k << 1, "murmur": hashing.murmur3_32})
    assert np.array_equal(picture.axes[0].images[0].get_array(), np.eye(64, k=1))
    assert picture.axes[1].images[0].get_array().shape == (64, 32)
    assert_nothing_is_clipped(picture)
    assert_nothing_is_clipped(viz.avalanche(hashing.fmix64))


def test_bit_rows_fill_the_ones():
    picture = viz.bit_rows({"five": 5, "minus one": -1}, title="Two words")
    cells = picture.axes[0].collections[0].get_array()
    assert np.flatnonzero(cells[0]).tolist() == [0, 2] and cells[1].all()
    assert_nothing_is_clipped(picture)


def test_every_option_of_the_widget_changes_the_counts(widget):
    draw, controls = widget()
    start = {"hash": "fmix64", "keys": "consecutive", "buckets": 1024, "seed": 0}
    for name, options in {**controls, "buckets": controls["buckets"][0]}.items():
        pictures = [draw(**{**start, name: option}) for option in options]
        # The first line only repeats the settings.
        results = {words(picture).partition("\n")[2] for picture in pictures}
        # On consecutive keys, no hash and whole-word FNV give the same loads.
        assert len(results) == len(options) - (name == "hash")
        assert_nothing_is_clipped(pictures[-1])


def test_the_widget_starts_on_the_learners_keys_and_hash(widget):
    keys = np.array([1, 2, 2, 2, -1])
    draw, controls = widget(keys=keys, hash_function=lambda h: h.__imul__(3))
    mine, (once, repeats) = controls["hash"][0], controls["keys"][:2]

    def filled(keys, seed):
        return {x: y for x, y in dots(draw(mine, keys, 256, seed)).items() if y}

    assert filled(once, 0) == {3: 1, 6: 1, 253: 1}
    assert filled(repeats, 0) == {3: 1, 6: 3, 253: 1}
    assert filled(once, 4) == {15: 1, 18: 1, 241: 1}
    assert keys.tolist() == [1, 2, 2, 2, -1]
