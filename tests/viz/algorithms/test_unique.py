"""The picture and widget of Unique's stages, and the picture of a trade-off."""

import numpy as np
import pytest

from ascend_sim import viz
from ascend_sim.viz.widgets import panel
from tests.support.notebook_cell import CellOutputs
from tests.support.pictures import assert_nothing_is_clipped, read_numbers

pytestmark = pytest.mark.filterwarnings("error")


def rows_of(ids):
    """Every row, worked out with plain lists."""
    ids = [int(value) for value in ids]
    order = sorted(range(len(ids)), key=ids.__getitem__)
    keys, values = sorted(ids), sorted(set(ids))
    return {
        "sorted": keys,
        "order": order,
        "head": [int(keys.index(key) == lane) for lane, key in enumerate(keys)],
        "rank": [values.index(key) for key in keys],
        "values": values,
        "counts": [ids.count(value) for value in values],
        "inverse": [values.index(value) for value in ids],
    }


def tagged(picture, gid):
    return picture.findobj(lambda artist: artist.get_gid() == gid)


def corrections(picture):
    return [text.get_text() for text in tagged(picture, "correction")]


@pytest.mark.parametrize("seed", range(5))
def test_right_rows_get_no_correction(seed):
    rng = np.random.default_rng(seed)
    ids = rng.choice([0, -1, 7, 10**18, 10**18 + 1, 2**63 - 1, -(2**63)], rng.integers(1, 17))
    assert corrections(viz.unique_stages(ids, rows_of(ids))) == []


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"rank": [0, 1, 1, 2, 3]}, ["0", "2"]),
        ({"values": [10, 20]}, ["30"]),
        ({"values": []}, ["10", "20", "30"]),
        ({"values": [10, 20, 30, 30]}, ["none"]),
        ({"order": [1, 4, 3, 0, 99]}, ["2"]),
    ],
)
def test_each_wrong_cell_is_corrected(change, expected):
    ids = [30, 10, 30, 20, 10]
    assert corrections(viz.unique_stages(ids, rows_of(ids) | change)) == expected


def test_the_lines_follow_the_kernels_own_order():
    (moves,) = tagged(
        viz.unique_stages([5, 6, 7], {"sorted": [5, 6, 7], "order": [2, 1, 0]}), "moves"
    )
    assert [np.sign(line[1, 0] - line[0, 0]) for line in moves.get_segments()] == [-1, 0, 1]


@pytest.mark.parametrize("first, step", [(10**18, 1), (7, 10**17), (-(10**5), -1000), (9990, 1)])
def test_long_ids_can_be_read_in_full_and_stay_apart(first, step):
    ids = first + step * np.arange(16)
    picture = viz.unique_stages(ids, {})
    texts = picture.axes[0].texts
    assert read_numbers(picture, [text.get_text() for text in texts]) == ids.tolist()
    assert_nothing_is_clipped(picture)
    extents = [text.get_window_extent() for text in texts]
    assert all(a.x1 < b.x0 for a, b in zip(extents, extents[1:], strict=False))


@pytest.mark.parametrize(
    ("ids", "rows", "error", "words"),
    [
        ([], {}, ValueError, "at least one"),
        ([1.5], {}, TypeError, "ids must be"),
        (range(17), {}, ValueError, "room for 16"),
        ([1], [1], TypeError, "rows must map"),
        ([1], {"ranks": [0]}, ValueError, "no place for 'ranks'"),
    ],
)
def test_bad_rows_are_refused(ids, rows, error, words):
    with pytest.raises(error, match=words):
        viz.unique_stages(ids, rows)


@pytest.fixture
def explorer(monkeypatch):
    """The cell, and the batches launched so far."""
    cell, launched = CellOutputs(), []
    monkeypatch.setattr(panel, "display", cell.display)

    def launch(ids):
        launched.append(ids.tolist())
        if 13 in ids:
            raise RuntimeError("an unlucky kernel")
        return rows_of(ids)

    viz.unique_explorer(launch, "3 1 3")
    return cell, launched


def test_only_new_ids_launch_again(explorer):
    cell, launched = explorer
    ids = [-5, 2**63 - 1, -5]
    cell.control("IDs").value = f"[-5，{2**63 - 1}, -5]"
    assert cell.png == viz.unique_stages(ids, rows_of(ids)).png()
    cell.control("up to").index = 1
    early = {name: rows_of(ids)[name] for name in ("sorted", "order", "head")}
    assert cell.png == viz.unique_stages(ids, early).png()
    assert launched == [[3, 1, 3], ids]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" , ", "from 1 to 16 IDs"),
        ("1 " * 17, "there are 17"),
        ("1 two", "'two' is not a whole number"),
        ("1,000 2,000", "For one ID, write 1000."),
        ("1,000", "1,000 means 1 000"),
        ("[12,345,678, 9]", "write 12345678."),
        ("5 12，345", "write 12345."),
        ("1e18", "'1e18' is not a whole number"),
        (str(2**63), "does not fit in int64"),
        ("9" * 5000, "does not fit in int64"),
        ("13", "an unlucky kernel"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_text_is_explained_in_place_of_the_picture(explorer, text, words):
    cell, _ = explorer
    cell.control("IDs").value = text
    for stage in (4, 0):
        cell.control("up to").index = stage
        assert words in cell.message and not cell.png
    cell.control("IDs").value = "8"
    assert cell.png and not cell.message


@pytest.mark.parametrize(
    ("text", "ids", "remark"),
    [
        ("100,200,300", [100, 200, 300], "For one ID, write 100200300."),
        ("1, 234", [1, 234], ""),
        ("1,2,345 6", [1, 2, 345, 6], ""),
        ("1234,567,8901", [1234, 567, 8901], ""),
        ("10,200,30", [10, 200, 30], ""),
    ],
)
def test_commas_separate_ids_with_a_remark_where_that_is_in_doubt(explorer, text, ids, remark):
    cell, launched = explorer
    cell.control("IDs").value = text
    assert launched[-1] == ids and cell.png
    assert remark in cell.message and bool(remark) == bool(cell.message)


def test_a_trade_off_changes_shade_where_the_curves_cross():
    picture = viz.trade_off([0, 1, 2], {"time": ([0, 4, 8], [6, 6, 6])})
    for gid, span in (("costs", (0, 1.5)), ("saves", (1.5, 2))):
        (path,) = tagged(picture, gid)[0].get_paths()
        assert (path.vertices[:, 0].min(), path.vertices[:, 0].max()) == pytest.approx(span)
    assert picture.png().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("x", "costs", "error", "words"),
    [
        ([0, 1], [[1, 2], [1, 2]], TypeError, "costs must be a dict"),
        ([0, 1], {}, ValueError, "from 1 to 3"),
        ([1, 0], {"t": ([1, 2], [1, 2])}, ValueError, "rising"),
        ([0, 1], {"t": ([1, 2], [1])}, TypeError, "one length"),
        ([0, 1], {"t": [1, 2]}, ValueError, "two lists of 2"),
        ([0, 1], {"t": ([1, np.nan], [1, 2])}, ValueError, "finite"),
    ],
)
def test_a_bad_trade_off_is_refused(x, costs, error, words):
    with pytest.raises(error, match=words):
        viz.trade_off(x, costs)
