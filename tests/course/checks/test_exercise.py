"""`CheckFailed.cause`: a real wrong answer gives each."""

import pickle
import re

import pytest

from ascend_sim.course import CheckFailed, last_run, last_schedule
from ascend_sim.course.checks.exercise import Cause
from tests.support.answers import answer, edited, failed_check, given
from tests.support.solutions import ROOT

ROTATE = "def rotate_left(keys, by):"
SPEND = "while left >= cost"
REWIRE = "    distinct, inverse"
# The cause, the exercise, and the changes to its solution.
WRONG_ANSWERS = [
    ("unfinished", "00.1", ["if row != 0:", "raise NotImplementedError\n        if row != 0:"]),
    ("unfinished", "12.4", [SPEND, f"raise NotImplementedError\n        {SPEND}"]),
    ("wrong-signature", "00.1", ["n, offset):", "n):"]),
    ("wrong-signature", "00.1", ["@asc.jit", "@asc.simt_vf"]),
    ("wrong-signature", "01.1", [ROTATE, "def rotate_left(keys):"]),
    ("wrong-signature", "15.1", ["@aicpu.register_cpu_kernel", "# "]),
    ("ready-made", "04.1", ["return ub_bytes //", "return largest_tile_spec or ub_bytes //"]),
    ("ready-made", "15.1", ["[found, len(shape)]", "[found, len(shape)] or asc.ops"]),
    ("host-work", "16.1", [REWIRE, f"    np.sort(rows)\n{REWIRE}"]),
    ("host-work", "16.1", [REWIRE, f"    ids + 1\n{REWIRE}"]),
    ("host-work", "16.1", [REWIRE, f"    ids[mask]\n{REWIRE}"]),
    ("plain-number", "00.1", ["row + offset", "int(row) + offset"]),
    ("changed-input", "00.2", ["    for u in", "    offsets_gm.set_value(0, 9)\n    for u in"]),
    ("changed-input", "01.1", [ROTATE, f"{ROTATE}\n    keys[:] = 0"]),
    ("changed-input", "16.1", [REWIRE, f"    ids.sort()\n{REWIRE}"]),
    ("wrong-result", "00.1", ["if row != 0:", "if True:"]),
    ("wrong-result", "04.1", ["min(queued + scratch)", "max(queued + scratch)"]),
    ("wrong-result", "16.1", ["(table, rows, grads", "(table, inverse, grads"]),
    ("wrong-result", "12.2", ["in (EMPTY, key)", "== EMPTY"]),  # even with no pre-emption
    ("schedule", "12.4", ["while left >= cost and not paid", "if left >= cost"]),
    ("technique", "04.2", ["(inq, 2,", "(inq, 1,"]),
    ("technique", "01.1", [ROTATE, f"{ROTATE}\n    for key in keys: pass"]),
    ("technique", "15.1", ["(0, math.prod(x_shape))", "(0, 9 * math.prod(x_shape))"]),
    ("technique", "15.2", ["len(pieces), 1, copy", "len(pieces), 99, copy"]),
    ("too-slow", "15.3", ["2000)", "20_000)"]),
    ("too-slow", "10.3", ["if row == hot:", "if False:"]),
    ("alignment", "07.1", ["asc.ceildiv(n, 64) * 64", "n"]),
    ("bounds", "00.3", ["if stop == start:", "if False:"]),
    ("ub-overflow", "04.3", ["tile = 4096", "tile = 8192"]),
    ("queue", "03.3", ["itemq.free_tensor(item)", "pass"]),
    ("race", "04.4", ["event.MTE3_MTE2", "event.V_MTE2"]),
    ("race", "13.1", ["simt.threadfence()", "pass"]),  # found by the explorer
    ("race", "15.2", ["+ start - before[piece]", "+ before[piece]"]),  # on the AI CPU
    ("flag", "10.2", ["asc.set_atomic_none()", "pass"]),
    ("deadlock", "11.2", ["simt.syncthreads()", "t < half and simt.syncthreads()"]),
    ("uninitialised", "02.4", ["counts_gm.set_value(bucket, 0)", "pass"]),
    ("coherence", "13.3", ["asc.vf_call(forget, 1)", "pass"]),
    ("unsupported", "00.1", ["if row != 0:", "if asc.jit(lambda: None)[1]():"]),
    ("operand", "03.4", ["asc.div(tmp, h, tmp, n)", "asc.div(tmp, h, buckets, n)"]),
    (
        "step-limit",
        "04.1",
        ["    return ub_bytes //", "    while buffers: pass\n    return ub_bytes //"],
    ),
]
RAISING = [
    ("NameError", "00.1", ["row + offset", "row + ofset"]),
    ("ZeroDivisionError", "01.1", [ROTATE, f"{ROTATE}\n    1 / 0"]),
    ("KeyError", "12.4", [SPEND, f"dict()[0]\n        {SPEND}"]),
    ("AssertionError", "12.4", [SPEND, f"assert False\n        {SPEND}"]),
    ("AttributeError", "16.1", ["ops.unique", "ops.uniq"]),
]


@pytest.mark.parametrize(("cause", "exercise_id", "replacements"), WRONG_ANSWERS)
def test_a_wrong_answer_gets_its_true_cause(cause, exercise_id, replacements):
    error = failed_check(exercise_id, edited(exercise_id, *replacements))
    assert (error.cause, error.raised) == (cause, "") and isinstance(error.cause, Cause)


@pytest.mark.parametrize(("raised", "exercise_id", "replacements"), RAISING)
def test_a_python_error_is_named(raised, exercise_id, replacements):
    error = failed_check(exercise_id, edited(exercise_id, *replacements))
    assert (error.cause, error.raised) == ("exception", raised)


@pytest.mark.parametrize("exercise_id", ["00.1", "01.1", "12.4"])
def test_an_answer_left_as_it_was_given_is_not_started(exercise_id):
    assert failed_check(exercise_id, answer(given, exercise_id)).cause == "not-started"


def test_every_cause_is_tried_and_documented():
    in_cpp = {"wrong-language", "compile-error", "crash", "scalar-work"}  # tests/cpp/test_checks.py
    tried = {cause for cause, _, _ in WRONG_ANSWERS} | {"exception", "not-started"} | in_cpp
    assert tried == set(Cause)
    own = (ROOT / "docs" / "exercises.md").read_text(encoding="utf-8")
    errors = (ROOT / "docs" / "errors.md").read_text(encoding="utf-8")
    kinds = re.findall(r"(?m)^### `([a-z-]+)`$", errors)
    assert {*re.findall(r'(?m)^\| `"([a-z-]+)"` \|', own), *kinds} == set(Cause)


def test_a_failure_on_a_schedule_keeps_the_schedule_and_its_run():
    attempt = edited("12.4", "while left >= cost and not paid", "if left >= cost")
    assert failed_check("12.4", attempt).run is last_run() is last_schedule().runs[-1]


def test_a_failure_can_be_made_from_text_alone_and_copied():
    plain = CheckFailed("text")
    assert (str(plain), plain.cause, plain.run) == ("text", "wrong-result", None)
    copied = pickle.loads(pickle.dumps(CheckFailed("text", cause=Cause.RACE)))
    assert (str(copied), copied.cause) == ("text", "race")
