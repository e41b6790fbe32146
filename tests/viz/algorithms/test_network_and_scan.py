"""The pictures of the sorting network and the scan."""

import numpy as np
import pytest

from ascend_sim import viz
from tests.support.pictures import assert_nothing_is_clipped, read_numbers, rectangles, words

pytestmark = pytest.mark.filterwarnings("error")

FLIPS = {4: [1, 3, 1], 16: [1, 3, 1, 7, 2, 1, 15, 4, 2, 1]}


def network(keys, flips=None):
    """Keys, partners and order after each stage, worked out one pair at a time."""
    flips = flips or FLIPS[len(keys)]
    rows = [[(key, position) for position, key in enumerate(keys)]]
    for flip in flips:
        row = rows[-1]
        rows.append([sorted([row[i], row[i ^ flip]])[i > i ^ flip] for i in range(len(row))])
    table = np.array(rows)
    return table[..., 0], np.arange(len(keys)) ^ np.c_[flips], table[..., 1]


def scan(values, shifts):
    rows = [np.array(values)]
    for shift in shifts:
        rows.append(rows[-1] + np.r_[[0] * shift, rows[-1][:-shift]])
    return np.array(rows), np.arange(len(values)) - np.c_[shifts]


def segments(picture, gid):
    (lines,) = (c for c in picture.axes[0].collections if c.get_gid() == gid)
    return lines.get_segments()


def cells(picture, gid):
    """The (step, lane) of each box of a scan that is drawn under this name."""
    boxes = rectangles(picture.axes[0], gid)
    return {(round(box[2:].mean()), round(box[:2].mean())) for box in boxes}


def labels(picture):
    return [text.get_text() for text in picture.axes[0].texts]


@pytest.mark.parametrize("stage", [0, 1, 7, 10])
def test_the_network_shows_the_keys_and_exchanges_so_far(stage):
    keys, partners, order = network(np.random.default_rng(stage).integers(0, 9, 16).tolist())
    picture = viz.sort_network(keys, partners, order, stage)
    assert [int(text[0]) for text in labels(picture)] == keys[: stage + 1].ravel().tolist()
    moved = np.nonzero(order[1 : stage + 1] != order[:stage])
    pairs = sorted((i, partners[s, i]) for s, i in zip(*moved, strict=True) if i < partners[s, i])
    assert sorted(tuple(line[:, 1]) for line in segments(picture, "exchanged")) == pairs
    assert len(segments(picture, "still")) == 80 - len(pairs)
    assert not rectangles(picture.axes[0], "strays").size
    assert_nothing_is_clipped(picture)


def test_no_two_lines_of_a_network_lie_on_one_another():
    lines = segments(viz.sort_network(*network(range(16))), "still")
    covered = [(x, lane) for (x, low), (_, high) in lines for lane in np.arange(low, high + 1)]
    assert len(lines) == 80 and len(set(covered)) == len(covered)


def test_the_networks_verdicts():
    keys, partners, order = network([2, 1, 2, 0])
    assert "equal keys are in their first order" in words(viz.sort_network(keys, partners, order))
    assert "first order" not in words(viz.sort_network(keys, partners))
    assert "compares 2 pairs, and exchanges 2" in words(viz.sort_network(keys, partners, stage=1))
    assert "not sorted: see lanes 1 and 2" in words(viz.sort_network(*network([2, 1, 2, 0], [1])))

    order[-1] = [3, 1, 2, 0]
    assert "equal keys have changed places" in words(viz.sort_network(keys, partners, order))
    order[-1] = [3, 1, 2, 2]
    picture = viz.sort_network(keys, partners, order)
    assert "Stage 3 loses the key 2 from position 0" in words(picture)
    assert len(rectangles(picture.axes[0], "strays")) == 2
    assert "loses" not in words(viz.sort_network(keys, partners, order, stage=2))

    partners[1, 0] = 2
    assert "lane 0 with lane 2, which has another" in words(viz.sort_network(keys, partners))
    partners[0, 1] = 40
    assert "Stage 1 pairs lane 0" in words(viz.sort_network(keys, partners))


@pytest.mark.parametrize(
    "keys", [[2**63 - 1, -(2**63), 10**18 + 42, -7], [10**17 * k + 42 for k in range(8, -8, -1)]]
)
def test_long_keys_fit_their_boxes_and_can_be_read_in_full(keys):
    rows, partners, _ = network(keys)
    picture = viz.sort_network(rows, partners)
    assert max(map(len, labels(picture))) <= 4
    assert read_numbers(picture, labels(picture)) == rows.ravel().tolist()
    assert_nothing_is_clipped(picture)


def test_long_sums_can_be_read_in_full():
    sums, sources = scan([1000 * 3**k for k in range(16)], [1, 2, 4, 8])
    picture = viz.scan_steps(sums, sources)
    assert read_numbers(picture, labels(picture)) == sums.ravel().tolist()
    assert_nothing_is_clipped(picture)


@pytest.mark.parametrize(("step", "lane"), [(0, 0), (2, 9), (3, 4), (4, 15)])
def test_the_scan_traces_exactly_the_inputs_of_a_lane(step, lane):
    sums, sources = scan(range(1, 17), [1, 2, 4, 8])
    picture = viz.scan_steps(sums, sources, step, lane)
    inputs = range(max(lane - 2**step + 1, 0), lane + 1)
    assert {i for row, i in cells(picture, "traced") if row == 0} == set(inputs)
    assert step == 0 or f"inputs {inputs[0]} to {lane}" in words(picture)
    assert cells(picture, "finished") == {(s, i) for s in range(step + 1) for i in range(2**s)}
    assert labels(picture) == [str(value) for value in sums[: step + 1].ravel()]
    assert not cells(picture, "wrong")
    assert_nothing_is_clipped(picture)


def test_a_wrong_scan_is_marked():
    picture = viz.scan_steps(*scan([1] * 8, [1, 2, 3]), lane=3)
    assert labels(picture)[-8:] == list("12356788")
    assert cells(picture, "wrong") == {(3, 3), (3, 4), (3, 5), (3, 6)}
    assert "inputs 0 to 3, some more than once. 4 lanes wrong" in words(picture)

    sums, sources = scan([1] * 8, [1, 2, 4])
    sums[1, 5] = 9
    assert cells(viz.scan_steps(sums, sources, step=1), "wrong") == {(1, 5)}


def test_sums_that_wrap_are_not_wrong():
    sums, sources = scan([2**30] * 8, [1, 2, 4])
    assert not cells(viz.scan_steps(sums.astype(np.int32), sources), "wrong")


KEYS, PARTNERS, _ = network([2, 1, 2, 0])


@pytest.mark.parametrize("draw", [viz.sort_network, viz.scan_steps])
@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((KEYS[0], PARTNERS), ValueError, "a row for the input"),
        ((KEYS / 2, PARTNERS), TypeError, "array of integers"),
        ((np.zeros((4, 64), int), PARTNERS), ValueError, "at most 16"),
        ((np.zeros((12, 4), int), PARTNERS), ValueError, "1 to 10 stages"),
        ((KEYS, PARTNERS[1:]), ValueError, r"shape \(3, 4\)"),
        ((KEYS, PARTNERS, None, 4), ValueError, "from 0 to 3"),
        ((KEYS, PARTNERS, None, 1.5), TypeError, "whole number"),
    ],
)
def test_bad_arguments_are_named(draw, arguments, error, message):
    with pytest.raises(error, match=message):
        draw(*arguments)
