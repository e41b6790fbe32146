"""The verdict, msprof's columns, the Chrome trace and the search."""

import json
import pickle
import re
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim.i18n import columns, speaking
from ascend_sim.profiler.bottlenecks import _VECTOR_LOSSES
from ascend_sim.profiler.simt_bottlenecks import _LIMITS
from ascend_sim.profiler.verdict import Bottleneck, Verdict
from tests.support import thread_parts
from tests.support.languages import english_in


@asc.jit
def stream(x, y, n, tile, buffers=2, adds=1, each_tile=None):
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x, n)
    y_gm.set_global_buffer(y, n)
    pipe = asc.TPipe()
    inq, outq = asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(inq, buffers, tile * 4)
    pipe.init_buffer(outq, buffers, tile * 4)
    for start in range(asc.get_block_idx() * tile, n, asc.get_block_num() * tile):
        a = inq.alloc_tensor(asc.int32)
        asc.data_copy(a, x_gm[start:], tile)
        inq.enque(a)
        a, b = inq.deque(asc.int32), outq.alloc_tensor(asc.int32)
        for _ in range(adds):
            asc.adds(b, a, 1, tile)
        outq.enque(b)
        inq.free_tensor(a)
        b = outq.deque(asc.int32)
        asc.data_copy(y_gm[start:], b, tile)
        outq.free_tensor(b)
        if each_tile:
            each_tile()


def launch(blocks, tiles, tile, **options):
    n = tiles * tile
    return stream[blocks](np.zeros(n, np.int32), asc.empty(n, asc.int32), n, tile, **options)


@asc.jit
def count_up(counter, rounds):
    for _ in range(rounds):
        asc.atomic_add(counter, 1)


@asc.jit
def divide(rounds):
    value = asc.number(1, asc.int64)
    for _ in range(rounds):
        value %= 7


def drain():
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


CASES = {
    "launch": lambda: launch(1, 1, 64),
    "atomics": lambda: count_up[8](np.zeros(1, np.int32), 20),
    "scalar": lambda: divide[1](1000),
    "imbalance": lambda: launch(8, 9, 8192, adds=50),
    "misalignment": lambda: launch(1, 128, 56),
    "barrier": lambda: launch(4, 128, 64, each_tile=asc.sync_all),
    "memory": lambda: launch(32, 512, 8192),
    "vector": lambda: launch(1, 16, 8192, adds=20),
    "short calls": lambda: launch(1, 32, 64, adds=60),
    "small copies": lambda: launch(1, 128, 64),
    "copies": lambda: launch(1, 64, 8192 - 512, buffers=4),
    "idle pipes": lambda: launch(1, 32, 8192, adds=3, each_tile=drain),
}


@pytest.mark.parametrize("bottleneck", CASES)
def test_the_verdict_names_what_the_kernel_was_built_to_suffer_from(bottleneck):
    profile = CASES[bottleneck]().profile
    verdict = profile.verdict
    assert verdict.bottleneck is Bottleneck(bottleneck)
    assert verdict.reason.endswith(".") and verdict.advice.endswith(".")
    with speaking("pseudo"):
        assert english_in(repr(profile)) == [] and "Ｂｏｔｔｌｅｎｅｃｋ" in repr(profile)
    with speaking("zh"):
        assert f"（{bottleneck}）。" in repr(verdict) and verdict.bottleneck == bottleneck
        assert max(map(columns, repr(verdict).splitlines())) <= 100


def test_the_verdicts_on_threads_and_on_vector_calls_are_translated():
    def count(x):
        for _ in range(8):
            asc.simt.atomic_add(x, 1)

    verdicts = [thread_parts.launch(count, 256, thread_parts.zeros()).profile.verdict]
    assert "SIMT calls" in verdicts[0].reason
    verdicts += [Verdict(*parts) for parts in _LIMITS.values()]
    verdicts += [Verdict(name, *words, busy=1, part=1) for name, words in _VECTOR_LOSSES.items()]
    with speaking("pseudo"):
        assert english_in("\n".join(map(repr, verdicts))) == []


@pytest.mark.parametrize("bottleneck", Bottleneck)
def test_a_bottleneck_is_shown_in_chinese_with_its_identifier(bottleneck):
    assert bottleneck.shown == bottleneck
    with speaking("zh"):
        assert re.fullmatch(f".*[\u4e00-\u9fff]（{bottleneck.value}）", bottleneck.shown)
        assert str(bottleneck) == bottleneck.value == pickle.loads(pickle.dumps(bottleneck))


def test_a_chrome_trace_is_translated(tmp_path):
    with speaking("pseudo"):
        launch(1, 4, 256).profile.save_chrome_trace(path := tmp_path / "trace.json")
    details = [event["args"] for event in json.loads(path.read_bytes())["traceEvents"]]
    texts = {
        text for each in details for pair in each.items() if pair[0] != "text" for text in pair
    }
    assert not re.search("wait|modelled| on |line", "\n".join(texts))


def test_a_scalar_unit_that_never_stops_issuing_is_the_limit():
    with asc.simulate(chip="A2"):
        verdict = launch(1, 256, 512, buffers=4).profile.verdict
    assert verdict.bottleneck == "short calls" and "issuing" in verdict.reason


def test_start_up_does_not_hide_a_saturated_pipe():
    run = launch(1, 2, 8192, adds=14)
    assert run.ratios["vec"] < 0.8 and run.profile.verdict.bottleneck == "vector"


def test_the_manual_lists_every_bottleneck():
    page = (Path(__file__).parents[2] / "docs" / "profiler.md").read_text(encoding="utf-8")
    first_cells = re.findall(r"^\| (.*?) \|", page.partition("## Verdicts")[2], re.MULTILINE)
    assert set(re.findall(r"`(.*?)`", " ".join(first_cells))) == set(Bottleneck)


def test_verdicts_are_equal_when_they_say_the_same():
    assert len({launch(1, tiles, 64).profile.verdict for tiles in (1, 1, 128)}) == 2


def test_more_blocks_are_advised_only_while_cores_are_unused():
    advice = [launch(n, 4 * n, 2048, adds=150).profile.verdict.advice for n in (60, 64)]
    assert advice == [
        "do less arithmetic, or use narrower types. Or launch more blocks: 4 cores are unused.",
        "do less arithmetic, or use narrower types.",
    ]


def test_one_block_too_many_is_called_out():
    verdict = launch(65, 65, 8192, adds=60).profile.verdict
    assert verdict.bottleneck == "imbalance" and "launch 64" in verdict.advice


def test_a_stalled_scalar_pipe_is_traced_to_its_line():
    profile = CASES["idle pipes"]().profile
    wait = max((w for w in profile.waits if w.pipe == "scalar"), key=lambda w: w.cycles)
    assert "pipe_barrier" in wait.site.text and str(wait.site) in profile.verdict.reason
    assert "waits for" in repr(profile)


def test_empty_and_failed_runs_have_a_profile():
    assert asc.jit(lambda: None)[3]().profile.verdict.bottleneck == "launch"
    with pytest.raises(asc.KernelError) as caught:
        launch(2, 3, 64, each_tile=asc.sync_all)
    assert "Bottleneck" in repr(caught.value.run.profile)


def test_blocks_that_never_started_add_no_time_to_a_failed_run():
    durations = []
    for blocks in (1, 64):
        with pytest.raises(asc.KernelError) as caught:
            launch(blocks, 64, 3)
        durations.append(caught.value.run.duration_us)
    assert durations[0] == durations[1]


def test_the_table_of_cores_agrees_with_the_run():
    run = launch(3, 7, 4096)
    rows = run.profile.cores
    assert [row["block_id"] for row in rows] == [0, 1, 2]
    total = sum(row["aiv_time(us)"] for row in rows)
    for pipe, ratio in run.ratios.items():
        assert sum(row[f"aiv_{pipe}_time(us)"] for row in rows) / total == pytest.approx(ratio)
    loaded = [row["aiv_mte2_active_bw(GB/s)"] * row["aiv_mte2_time(us)"] * 1000 for row in rows]
    assert loaded == pytest.approx([3 * 16384, 2 * 16384, 2 * 16384])
    assert repr(rows.select("block_id")).split() == ["block_id", "0", "1", "2"]
    with pytest.raises(ValueError, match="aiv_vec_ratio"):
        rows.select("vec")


def test_a_chrome_trace_has_named_lanes_of_slices_that_never_overlap(tmp_path):
    run, path = launch(2, 12, 256, buffers=3), tmp_path / "时间线 1.json"
    run.profile.save_chrome_trace(path)
    events = json.loads(path.read_text(encoding="utf-8"))["traceEvents"]
    names = {(e["pid"], e["tid"]): e["args"]["name"] for e in events if e["name"] == "thread_name"}
    lanes = defaultdict(list)
    for event in events:
        if event["ph"] == "X":
            lanes[event["pid"], event["tid"]].append(event)
    for slices in lanes.values():
        assert all(a["ts"] + a["dur"] <= b["ts"] + 1e-9 for a, b in pairwise(slices))
    vector = [e for lane, slices in lanes.items() if names[lane] == "VECTOR" for e in slices]
    assert [e["name"] for e in vector] == ["adds"] * 12
    busy = sum(row["aiv_vec_time(us)"] for row in run.profile.cores)
    assert sum(e["dur"] for e in vector) == pytest.approx(busy, rel=0.05)
    assert any("data_copy on MTE2" in e.get("args", {}).get("waits for", "") for e in events)


def test_saving_a_trace_keeps_an_existing_file(tmp_path):
    profile, path = launch(1, 1, 64).profile, tmp_path / "mine.json"
    path.write_text("my notes", encoding="utf-8")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        profile.save_chrome_trace(path)
    assert path.read_text(encoding="utf-8") == "my notes"
    profile.save_chrome_trace(path, overwrite=True)
    assert "traceEvents" in path.read_text(encoding="utf-8")


def attempt(tile, cores):
    return launch(cores, 2**16 // tile, tile)


def test_the_search_finds_the_fastest_and_lists_the_faulty(capsys):
    found = asc.search(attempt, tile=[256, 4096, 32768], cores=[1, 8])
    times = {(t, c): attempt(t, c).duration_us for t in (256, 4096) for c in (1, 8)}
    assert tuple(found.best.values()) == min(times, key=times.get)
    assert [row["modelled µs"] for row in found.trials[:4]] == sorted(times.values())
    assert [row["bottleneck"] for row in found.trials[4:]] == ["fails: ub-overflow"] * 2
    assert capsys.readouterr().out.endswith("6 of 6\n")


def test_a_search_in_which_nothing_works_raises_the_fault():
    with pytest.raises(asc.KernelError, match="ub-overflow"):
        asc.search(attempt, progress=False, tile=[32768], cores=[1, 2])


@pytest.mark.parametrize(
    ("choices", "error", "words"),
    [
        ({"tile": 256, "cores": [1]}, TypeError, "tile must be a list"),
        ({"tile": [], "cores": [1]}, ValueError, "combinations"),
        ({"tile": range(10**12), "cores": [1]}, ValueError, "10,000"),
    ],
)
def test_a_search_refuses_bad_choices_at_once(choices, error, words):
    with pytest.raises(error, match=words):
        asc.search(attempt, **choices)
