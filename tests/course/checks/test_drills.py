"""A drill's picture marks what the learner's own lines reached, and appears only for a person."""

import subprocess
import sys

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell

import ascend_sim as asc
from ascend_sim import simt
from ascend_sim.course import CheckFailed, check, last_run, last_schedule
from ascend_sim.course.checks.drill_frame import IN_GM, InUb
from ascend_sim.course.checks.drills import Drill, check_drill
from ascend_sim.course.checks.judging import latest
from ascend_sim.course.checks.kernels import OUTPUT, Trial
from ascend_sim.course.exercises import catalogue
from ascend_sim.course.grading import in_kernel
from tests.support import attempts
from tests.support.answers import answer, attempted, failed_check, solved
from tests.support.pictures import assert_nothing_is_clipped, read_numbers, words
from tests.support.thorough import thorough

DRILLS = [name for name, entry in catalogue().items() if entry.level == "drill"]
TENSORS = asc.SelMode.VSEL_TENSOR_TENSOR_MODE


class Drawn:
    """The latest check's picture, as a reader sees it."""

    def __init__(self):
        self.picture = latest.draw()
        (axes,) = self.picture.axes
        self._texts = [(t.get_gid().split("/"), t.get_text()) for t in axes.texts if t.get_gid()]
        ends = (patch.get_gid().split("/")[1:] for patch in axes.patches)
        self.arrows = {(int(source), int(target)) for source, target in ends}

    def line(self, name, kind):
        found = {}
        for (row, what, index), text in self._texts:
            if (row, what) == (name, kind):
                found[int(index)] = f"{found.get(int(index), '')} {text}".lstrip()
        return found

    def values(self, name):
        return list(self.line(name, "value").values())

    def marked(self, name, symbol):
        return [index for index, marks in self.line(name, "marks").items() if symbol in marks]

    def read(self, name):
        return self.marked(name, "○")

    def written(self, name):
        return self.marked(name, "●")


def passed(exercise_id, function):
    check(exercise_id, function)
    return Drawn()


def failed(exercise_id, function, cause):
    assert failed_check(exercise_id, function).cause == cause
    return Drawn()


def taking(factor):
    def take_every(dst, src, offsets, step, n):
        asc.create_vec_index(offsets, 0, n)
        asc.muls(offsets, offsets, step * factor, n)
        asc.gather(dst, src, offsets.reinterpret_cast(asc.uint32), 0, n)

    return take_every


def test_a_gather_reads_only_what_its_offsets_name():
    drawn = passed("07.8", taking(4))
    assert (drawn.read("src"), drawn.written("src")) == ([0, 3, 6, 9], [])
    assert (drawn.read("dst"), drawn.written("dst")) == ([], [0, 1, 2, 3])
    assert drawn.arrows == {(0, 0), (3, 1), (6, 2), (9, 3)}
    assert drawn.values("offsets")[:5] == ["0", "12", "24", "36", "?"]
    assert not drawn.line("dst", "expected")


def test_a_wrong_answer_gets_its_own_marks_and_not_the_right_ones():
    drawn = failed("07.8", taking(8), "wrong-result")
    assert drawn.read("src") == [0, 6, 12, 18]
    assert drawn.values("dst")[:4] == ["10", "16", "22", "28"]
    assert drawn.line("dst", "expected") == {1: "13", 2: "16", 3: "19"}


def test_the_picture_continues_after_a_fault_and_names_it():
    drawn = failed("07.8", taking(1), "operand")
    assert drawn.arrows == {(0, 0), (0, 1), (1, 2), (2, 3)}  # bytes 0, 3, 6 and 9
    assert "[operand]" in words(drawn.picture)


@pytest.mark.parametrize(("ending", "cause"), [("fault", "operand"), ("error", "exception")])
def test_it_shows_what_came_before_the_end_of_a_launch(ending, cause):
    def take_every(dst, src, offsets, step, n):
        asc.create_vec_index(offsets, 0, n)
        asc.gather(dst, src, offsets, 0, n) if ending == "fault" else 1 / 0

    drawn = failed("07.8", take_every, cause)
    assert drawn.written("offsets") == [0, 1, 2, 3] and drawn.values("offsets")[3] == "3"
    assert drawn.read("src") == drawn.written("dst") == []
    assert list(drawn.line("dst", "expected")) == [0, 1, 2, 3]


def test_it_shows_the_smallest_case_that_fails():
    drawn = failed(
        "03.5", lambda tile, ids, first, last: asc.data_copy(tile, ids[first:], 4), "wrong-result"
    )
    assert "first = 0, last = 8" in words(drawn.picture)
    assert drawn.written("tile") == [0, 1, 2, 3]
    assert list(drawn.line("tile", "expected")) == [4, 5, 6, 7]


def test_a_scalar_loop_is_refused_and_its_gaps_are_not_marked():
    def take_every(dst, src, offsets, step, n):
        for i in range(n):
            dst.set_value(i, src.get_value(i * step))

    assert failed("07.8", take_every, "technique").read("src") == [0, 3, 6, 9]


def test_a_scatter_writes_only_its_places():
    def send(dst, src, places, offsets, n):
        asc.muls(offsets, places, 8, n)
        asc.scatter(dst, src, offsets.reinterpret_cast(asc.uint32), 0, n)

    drawn = passed("09.7", send)
    assert drawn.written("dst") == [0, 4, 6] and drawn.arrows == {(0, 4), (1, 0), (2, 6)}


def test_a_mask_is_read_bit_by_bit_and_only_packed_elements_are_written():
    def pack(dst, src, mask, n):
        pattern = mask.reinterpret_cast(asc.uint32)
        return asc.gather_mask(dst, src, pattern, True, n, asc.GatherMaskParams())

    drawn = passed("09.6", pack)
    assert drawn.values("mask")[:7] == list("0100111")
    assert drawn.read("mask") == drawn.read("src") == list(range(6))
    assert drawn.written("dst") == [0, 1, 2] and drawn.arrows == {(1, 0), (4, 1), (5, 2)}


def test_select_stops_inside_a_byte():
    def pick(dst, on_sale, in_stock, sale, normal, n):
        asc.select(dst, on_sale, sale, normal, TENSORS, 3)

    drawn = failed("07.6", pick, "wrong-result")
    assert (drawn.read("on_sale"), drawn.read("in_stock")) == ([0, 1, 2], [])


def test_compare_writes_junk_bits_for_junk_lanes():
    def mark(large, changed, keys, previous, limit, n):
        asc.compare_scalar(large, keys, limit, asc.CMPMODE.GE, 32)

    drawn = failed("07.5", mark, "wrong-result")
    assert drawn.written("large") == list(range(32)) and drawn.written("changed") == []
    assert drawn.values("large") == [*"1011", *"?" * 28]


@pytest.mark.parametrize(("left", "filled"), [(0, "?"), (2, "7")])
def test_padding_is_written_but_comes_from_nowhere(left, filled):
    def load(tile, ages, first, n):
        padding = asc.DataCopyPadExtParams(asc.int16, True, left, 0, 7)
        asc.data_copy_pad(tile, ages[first:], asc.DataCopyExtParams(1, 6, 0, 0, 0), padding)

    drawn = failed("05.6", load, "wrong-result")
    assert drawn.read("ages") == [4, 5, 6] and drawn.written("tile") == list(range(16))
    assert drawn.arrows == {(4 + k, left + k) for k in range(3)}
    assert drawn.values("tile")[15] == filled


def test_the_mask_form_and_a_base_are_exact_too():
    def odd_lanes(dst, src, offsets):
        bytes_on = offsets.reinterpret_cast(asc.uint32)
        asc.gather(dst, src, bytes_on, 8, mask=[0b1010, 0], repeat_times=1)

    layout = dict.fromkeys(("offsets", "src", "dst"), InUb(np.int32, 16))
    given = {"src": np.arange(16, dtype=np.int32), "offsets": np.int32([0, 40, 0, 4])}
    check_drill(odd_lanes, [Trial({"dst": OUTPUT, **given}, {})], 0, Drill(layout))
    drawn = Drawn()
    assert drawn.read("src") == [3, 12] and drawn.arrows == {(12, 1), (3, 3)}


def test_each_block_has_its_own_row_and_is_named_under_gm():
    def store(out, tile, n, share):
        asc.data_copy(out[asc.get_block_idx() * 4 :], tile, 8 - 4 * asc.get_block_idx())

    drawn = failed("05.8", store, "race")
    assert (drawn.read("tile 0"), drawn.read("tile 1")) == (list(range(8)), list(range(4)))
    assert drawn.line("out", "visitor") == {i: "0" if i < 4 else "0 1" for i in range(8)}


def test_threads_are_named_and_atomics_meet():
    def add(users, costs, totals):
        t = simt.thread_idx()
        simt.atomic_add(totals + users[t], costs[t])

    drawn = passed("11.7", add)
    assert drawn.line("totals", "marks") == {0: "◆", 2: "◆3"}
    assert "3 atomics on this element" in words(drawn.picture)
    assert drawn.line("totals", "visitor") == {0: "1", 2: "0 2 3"}
    assert drawn.line("totals", "before") == {0: "10", 2: "30"}
    assert drawn.line("costs", "visitor") == {t: str(t) for t in range(4)}


def test_a_wrong_order_of_threads_is_marked_with_the_expected_threads():
    def reverse(ids, out, n):
        if (t := simt.thread_idx()) < n:
            out[n - 1 - t] = ids[t]

    def double(values, first, last):
        for i in range(simt.thread_idx(), last, simt.block_dim()):
            if i >= first:
                values[i] *= 2

    assert "it breaks a rule of the exercise. Thread 0" in str(failed_check("11.5", reverse))
    drawn = Drawn()
    assert drawn.line("out", "owner") == {0: "0", 1: "1", 3: "3", 4: "4"}
    assert "expected thread" in words(drawn.picture) and not drawn.line("out", "expected")
    drawn = failed("11.6", double, "technique")
    assert drawn.line("values", "owner") == {i: str((i - 2) % 4) for i in range(2, 12)}
    assert_nothing_is_clipped(drawn.picture)


@pytest.mark.parametrize(
    ("exercise_id", "changes", "shown", "hidden"),
    [
        ("10.5", ["asc.set_atomic_add(asc.float32)", "pass"], "Likely cause:", "Fix:"),
        ("11.5", ["if t < n:", "if True:"], "Likely cause:", "Fix:"),
        ("11.6", ["first + simt.thread_idx()", "first"], "Likely cause:", "Fix:"),
        ("12.5", ["old == -1", "owners[wanted[t]] == t"], "Likely cause:", "Fix:"),
        ("10.5", ["asc.set_atomic_none()", "pass"], "Fix:", "Likely cause:"),
    ],
)
def test_a_known_cause_takes_the_place_of_the_general_fix(exercise_id, changes, shown, hidden):
    message = str(failed_check(exercise_id, attempted(exercise_id, changes)))
    assert "On the chip:" in message and shown in message and hidden not in message


def claiming(wins):
    def claim(wanted, owners, won):
        t = simt.thread_idx()
        won[t] = wins(simt.atomic_cas(owners + wanted[t], -1, t), t)

    return claim


def test_a_failed_cas_is_in_brackets():
    drawn = passed("12.5", claiming(lambda old, t: old == -1))
    assert drawn.line("owners", "visitor") == {1: "0 (2)", 3: "(1)", 4: "3"}


@pytest.mark.parametrize("seed", range(1, 8))
def test_any_thread_may_win(seed):
    check("12.5", claiming(lambda old, t: old == -1), seed=seed)


def test_a_failing_schedule_is_the_one_that_is_drawn():
    def overconfident(wanted, owners, won):
        t = simt.thread_idx()
        old = simt.atomic_cas(owners + wanted[t], -1, t)
        won[t] = old == -1 or t == 0

    trial = Trial(
        {"wanted": np.int32([0, 0]), "owners": np.int32([-1]), "won": np.int32([-1, -1])},
        {"owners": np.int32([0]), "won": np.int32([1, 0])},
        threads=2,
        explored=True,
    )

    def settle(launch):
        owner = launch["owners"].after[0]
        return {"owners": [owner], "won": [int(owner == t) for t in range(2)]}

    drill = Drill(dict.fromkeys(trial.arguments, IN_GM), settle=settle)
    with pytest.raises(CheckFailed) as caught:
        check_drill(overconfident, [trial], 0, drill)
    assert caught.value.cause == "schedule" and last_schedule()
    drawn = Drawn()
    assert drawn.line("owners", "visitor") == {0: "1 (0)"}
    assert drawn.line("won", "expected") == {0: "0"}


def test_long_numbers_stay_readable():
    def add(dst, src, first, last, amount):
        asc.adds(dst, src, 10**9, 24)

    drawn = failed("03.6", add, "wrong-result")
    assert read_numbers(drawn.picture, drawn.values("dst")) == [10**9 + v for v in range(10, 34)]
    assert_nothing_is_clipped(drawn.picture)


def test_neither_the_trace_nor_a_message_has_a_line_of_the_check():
    check("07.8", taking(4))
    assert [record.op for record in last_run().trace] == ["create_vec_index", "muls", "gather"]
    for exercise_id, function in [("07.8", taking(1)), ("11.5", lambda ids, out, n: ids[n])]:
        message = str(failed_check(exercise_id, function))
        assert "test_drills.py" in message and "drill_frame" not in message


def test_a_wrong_signature_and_a_stub_have_no_picture():
    def stub(tile, ids, first, last):
        raise NotImplementedError

    for function, cause in [(lambda tile: None, "wrong-signature"), (stub, "not-started")]:
        check("07.8", taking(4))
        assert failed_check("03.5", function).cause == cause and latest.draw is None


def test_a_check_cannot_be_relaxed_from_outside():
    with asc.simulate(sanitize=False):
        assert failed_check("07.8", taking(1)).cause == "operand"


@pytest.fixture
def shown(monkeypatch):
    """What is displayed under IPython."""
    displayed, shell = [], InteractiveShell.instance()
    monkeypatch.setattr("IPython.display.display", displayed.append)
    yield displayed
    shell.clear_instance()


def test_a_notebook_gets_a_picture_with_a_pass_and_with_a_failure(shown):
    check("07.8", taking(4))
    failed_check("07.8", taking(8))
    assert ["expected" in words(picture) for picture in shown] == [False, True]
    failed_check("00.1", lambda rows, n, offset: None)
    assert len(shown) == 2


def test_the_grader_draws_nothing(shown):
    InteractiveShell.instance().user_ns.update(right=taking(4), wrong=taking(8))
    outcomes = [in_kernel._outcome("07.8", name, 0).status for name in ("right", "wrong")]
    assert outcomes == ["passed", "failed"] and shown == []


def test_a_script_never_loads_matplotlib():
    script = (
        "import sys, ascend_sim as asc; from ascend_sim.course import check\n"
        "check('03.5', lambda tile, ids, a, b: asc.data_copy(tile, ids[a:], b - a))\n"
        "assert 'matplotlib' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("exercise_id", DRILLS)
def test_the_solution_is_drawn_whole_with_nothing_marked_wrong(exercise_id):
    picture = passed(exercise_id, answer(solved, exercise_id)).picture
    assert_nothing_is_clipped(picture)
    assert "expected" not in words(picture)


@thorough
@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("exercise_id", DRILLS)
def test_every_wrong_attempt_is_drawn_whole(exercise_id):
    for _, attempt, _ in (row for row in attempts.listed("WRONG") if row[0] == exercise_id):
        failed_check(exercise_id, attempted(exercise_id, attempt))
        assert_nothing_is_clipped(latest.draw())
