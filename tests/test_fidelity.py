"""A quick subset of the published rows guards the calibration, and the judge can say no."""

from dataclasses import replace

import pytest

from benchmarks.fidelity import __main__ as command
from benchmarks.fidelity import launches
from benchmarks.fidelity.comparison import PUBLISHED, Result, compare, targets
from benchmarks.fidelity.rows import ROWS

# Each row with the scale at which it is quick. Between them they touch every calibrated cost.
QUICK = {
    "add-a2-0": 8192,
    "add-950-0": 8192,
    "add-a2-1": 128,
    "add-950-1": 128,
    "add-a2-4": 8,
    "add-a2-5": 8,
    "add-950-3": 8,
    "gelu1-950-ops": 1,
    "copy-a2-128B": 192,
    "copy-950-128B": 192,
    "copy-a2-128K": 4,
    "copy-a2-unaligned": 2,
    "copy-950-l2hit": 3,
    "copy-a2-sameaddr": 8,
    "copy-b3-1core": 64,
    "bank-a2-1": 10,
    "bank-a2-2": 10,
    "bank-a2-5": 10,
    "vloop-b3-add": 10,
    "vloop-b3-trans": 10,
    "fma-b3": 200,
    "hist-950-scalar": 250,
    "empty-950-1": 1,
    "empty-950-128": 1,
}


@pytest.mark.parametrize(("name", "scale"), QUICK.items())
def test_a_row_is_modelled_within_12_percent(name, scale):
    assert abs(compare(replace(ROWS[name], scale=scale)).error) < 0.12


def test_every_row_has_a_published_figure_and_a_source():
    assert set(ROWS) == set(PUBLISHED)
    assert all(float(record["task_us"]) > 0 and record["source"] for record in PUBLISHED.values())
    assert sum(record["confidence"] != "low" for record in PUBLISHED.values()) >= 30


def test_a_kernel_with_a_wrong_result_is_refused():
    with pytest.raises(AssertionError, match="differs from NumPy"):
        launches.add(8192, 1, 4096, [(0, 8192, 16384)], add_tile=launches.asc.mul)


def met(*times):
    results = [Result(f"k-{i}", *pair, {}) for i, pair in enumerate(times)]
    return [met for met, _ in targets(results)]


def test_each_target_can_be_missed_alone():
    exact = [(10.0**power, 10.0**power) for power in range(2, 7)]
    assert met(*exact) == [True, True, True, True]
    assert met((1, 1.11), (10, 8.9)) == [False, True, True, True]
    assert met(*exact, (1, 1.3), (10, 7)) == [True, False, True, True]
    assert met(*exact, (1, 0.5)) == [True, True, False, True]
    assert met(*exact, (1, 1.1), (1.2, 1.1)) == [True, True, True, False]


def test_low_confidence_rows_are_not_judged():
    results = [Result("a-1", 1, 1, {}), Result("b-1", 1, 9, {}, gated=False)]
    assert all(met for met, _ in targets(results))


def test_the_command_prints_draws_and_fails_on_a_wrong_model(tmp_path, capsys, monkeypatch):
    assert command.main(["empty-950-1", "floor-*", "--picture", str(tmp_path / "a.png")]) == 0
    assert "floor-b3-8 (low)" in capsys.readouterr().out
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")

    row = ROWS["empty-950-1"]
    monkeypatch.setitem(ROWS, row.id, replace(row, chip=replace(row.chip, launch_ns=5000)))
    assert command.main([row.id]) == 1
    assert "MISSED" in capsys.readouterr().out


def test_the_command_names_a_pattern_that_matches_nothing(capsys):
    with pytest.raises(SystemExit):
        command.main(["ad-*"])
    assert "no row matches 'ad-*'" in capsys.readouterr().err
