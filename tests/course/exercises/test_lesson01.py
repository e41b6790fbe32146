"""Lesson 01's exercises, and the judge of plain functions behind them."""

import itertools

import numpy as np
import pytest

from ascend_sim import hashing
from ascend_sim.course import check
from tests.support.answers import failure
from tests.support.solutions import exercise, solution

NAMES = {"01.1": "rotate_left", "01.2": "splitmix_bucket", "01.3": "collided", "01.4": "unmix"}
SOLVED = solution("01_hash_functions")
GIVEN = exercise("01_hash_functions")
C1, C2 = 0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53
D1, D2 = pow(C1, -1, 2**64), pow(C2, -1, 2**64)


def u(keys):
    return keys.astype(np.uint64)


def rounds(h, first, second):
    for factor in (first, second):
        h = (h ^ h >> 33) * factor
    return h ^ h >> 33


@pytest.mark.parametrize("seed", [0, 1, 2026])
@pytest.mark.parametrize("exercise_id", NAMES)
def test_the_solution_passes(exercise_id, seed):
    assert check(exercise_id, SOLVED[NAMES[exercise_id]], seed=seed).exercise == exercise_id


@pytest.mark.parametrize("exercise_id", NAMES)
def test_the_untouched_exercise_fails(exercise_id):
    expected = "three bugs are left" if exercise_id == "01.2" else "not started yet"
    assert expected in failure(exercise_id, GIVEN[NAMES[exercise_id]])


def test_the_specifications_agree_with_the_solutions():
    keys = np.array([0, 5, -5, 5, 2**63 - 1, -(2**63), 77])
    rows, ints = np.array([0, 1, 2, 1, 2, 0, 3]), keys.tolist()
    assert SOLVED["rotate_left"](keys, 9).tolist() == [
        GIVEN["rotate_left_spec"](k, 9) for k in ints
    ]
    assert SOLVED["splitmix_bucket"](keys, 1000, 3).tolist() == [
        GIVEN["splitmix_bucket_spec"](k, 1000, 3) for k in ints
    ]
    assert SOLVED["collided"](keys, rows).tolist() == GIVEN["collided_spec"](keys, rows)
    hashes = np.array([GIVEN["mix_spec"](k, 3) for k in ints], dtype=np.uint64)
    assert SOLVED["unmix"](hashes, 3).tolist() == ints


def rotate_in_place(keys, by):
    h = keys.view(np.uint64)
    h[:] = h << by | h >> (64 - by)
    return h


def rotate_one_by_one(keys, by):
    return np.array([SOLVED["rotate_left_spec"](k, by) for k in keys.tolist()], dtype=np.uint64)


def collided_in_order(ids, rows):
    order = np.argsort(ids)
    return SOLVED["collided"](ids[order], rows[order])


def collided_once(ids, rows):
    first = np.isin(np.arange(ids.size), np.unique(ids, return_index=True)[1])
    return SOLVED["collided"](ids, rows) & first


WRONG = [
    ("01.1", lambda k, by: u(k) << by, "must come back at the bottom"),
    ("01.1", lambda k, by: u(k << by | k >> (64 - by)), "only negative keys are wrong"),
    ("01.1", lambda k, by: u(k) >> by | u(k) << (64 - by), "you rotate right"),
    ("01.1", lambda k, by: k << by | k >> (64 - by), "type int64; expected uint64"),
    ("01.1", lambda k, by: k << np.uint64(by), "both int64 and uint64"),
    ("01.1", lambda k, by: None, "`return` missing"),
    ("01.1", lambda k, by: [0], "expected a NumPy array of uint64"),
    ("01.1", lambda k: k, "called with the arguments (keys, by)"),
    ("01.1", rotate_in_place, "changed `keys`"),
    ("01.1", rotate_one_by_one, "one at a time"),
    ("01.2", lambda k, n, s: (rounds(u(k) ^ s, C1, C2) % n).astype(np.int32), "lesson's fmix64"),
    ("01.2", lambda k, n, s: hashing.fmix64(k, s) % n, "calls ascend_sim.hashing"),
    ("01.3", lambda ids, rows: np.bincount(rows)[rows] > 1, "colliding with itself"),
    ("01.3", lambda ids, rows: ~SOLVED["collided"](ids, rows), "opposite"),
    ("01.3", lambda ids, rows: np.unique(ids) > 0, "shape"),
    ("01.3", lambda ids, rows: SOLVED["collided"](ids.astype(float), rows), "result["),
    ("01.3", collided_in_order, "not in the order of `ids`"),
    ("01.3", collided_once, "every occurrence"),
    ("01.4", lambda h, s: rounds(h, D2, D1).view(np.int64), "seed is still in the result"),
    ("01.4", lambda h, s: rounds(h ^ s, D2, D1).view(np.int64), "comes out last"),
    ("01.4", lambda h, s: (rounds(h, D1, D2) ^ s).view(np.int64), "wrong order"),
    ("01.4", lambda h, s: (rounds(h, C1, C2) ^ s).view(np.int64), "does not undo itself"),
    ("01.4", lambda h, s: h / C2, "they lose low bits"),
    ("01.4", lambda h, s: h * -C2, "keep constants below 2**64"),
]


@pytest.mark.parametrize("seed", [0, 7])
@pytest.mark.parametrize(("exercise_id", "answer", "advice"), WRONG, ids=[w[2] for w in WRONG])
def test_a_likely_mistake_is_named(exercise_id, answer, advice, seed):
    assert advice in failure(exercise_id, answer, seed)


@pytest.mark.parametrize("bugs", list(itertools.product([False, True], repeat=3))[1:])
def test_a_half_fixed_hash_is_told_what_is_left(bugs):
    sign, mask, late = bugs

    def port(keys, buckets, seed):
        h = u(np.abs(keys) if sign else keys) ^ (0 if late else seed)
        h = (h ^ h >> 30) * 0xBF58476D1CE4E5B9
        h = (h ^ h >> 27) * 0x94D049BB133111EB
        h = h ^ h >> 31 ^ (seed if late else 0)
        return (h & (buckets - 1) if mask else h % buckets).astype(np.int32)

    message = failure("01.2", port)
    assert ["one bug", "two bugs", "three bugs"][sum(bugs) - 1] in message
    assert ("negative key" if sign else "power of two" if mask else "too late") in message
