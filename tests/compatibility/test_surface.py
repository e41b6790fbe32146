"""A program written against a release keeps working: its names, arguments and flags are still here.

Each folder beside this file is one release, as that release wrote it. Never regenerate one.
"""

import inspect
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import course, ops, viz
from tests.support import surface

RELEASES = [path.parent for path in sorted(Path(__file__).parent.glob("*/surface.json"))]
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def recorded(release, part):
    return json.loads((release / "surface.json").read_text(encoding="utf-8"))[part]


def takes_every_call(new, old):
    """Does a function with the `new` parameters take each call that the `old` took, unchanged?"""
    new, old = (inspect.signature(eval(f"lambda {text}: 0")).parameters for text in (new, old))
    for place, (name, was) in enumerate(old.items()):
        now = new.get(name)
        if now is None or now.kind not in (was.kind, was.POSITIONAL_OR_KEYWORD):
            return False
        if was.kind < was.VAR_POSITIONAL and list(new).index(name) != place:
            return False
        if was.default is not was.empty and now.default != was.default:
            return False
    added = (now for name, now in new.items() if name not in old)
    return all(
        p.default is not p.empty or p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in added
    )


@pytest.mark.parametrize(
    ("new", "compatible"),
    [
        ("a, b=1", True),
        ("a, b=1, c=None, *, d=2", True),
        ("a=0, b=1", True),
        ("a", False),
        ("a, b", False),
        ("a, b=2", False),
        ("x, b=1", False),
        ("a, c=0, b=1", False),
        ("a, *, b=1", False),
        ("a, b=1, *, c", False),
    ],
)
def test_the_comparison_of_parameters_can_refuse(new, compatible):
    assert takes_every_call(new, "a, b=1") is compatible


@each_release
def test_public_names_take_the_same_arguments(release):
    now, then = surface.public_names(), recorded(release, "names")
    assert sorted(then.keys() - now.keys()) == []
    changed = [
        f"{name}({old}) is now ({now[name]})"
        for name, old in then.items()
        if old is not None and (now[name] is None or not takes_every_call(now[name], old))
    ]
    assert changed == []


@each_release
def test_commands_take_the_same_arguments(release):
    now, then = surface.commands(), recorded(release, "commands")
    assert {name: now.get(name) for name in then} == then
    commands = {name.split()[0] for name in then}
    added = [name for name in now if name not in then and name.split()[0] in commands]
    assert [name for name in added if now[name].startswith("needed")] == []


def test_an_installed_script_still_starts():
    script = "import sys; from ascend_sim.course.cli import main; sys.exit(main())"
    done = subprocess.run([sys.executable, "-c", script, "--help"], capture_output=True, text=True)
    assert done.returncode == 0 and "grade" in done.stdout


@asc.jit
def ragged_copy(x):
    pipe, inq, x_gm = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1), asc.GlobalTensor()
    pipe.init_buffer(inq, 1, 64)
    x_gm.set_global_buffer(x)
    tile = inq.alloc_tensor(asc.int32)
    asc.data_copy(tile, x_gm, 9)
    inq.enque(tile)
    inq.free_tensor(inq.deque(asc.int32))


@asc.simt_vf
def increment(total):
    total[0] = total[0] + 1


def lost_update():
    total = np.zeros(1, np.int32)
    asc.jit(lambda total: asc.vf_call(increment, 2, total))[1](total)
    assert total[0] == 2


def test_results_have_the_attributes_that_the_manual_describes():
    with asc.simulate(strict=False) as simulation:
        run = ragged_copy[1](np.arange(16, dtype=np.int32))
        ops.masked_select(np.arange(99), np.arange(99) % 2 == 0)
    cpu_run, exploration = simulation.runs[-1], asc.explore(lost_update)
    found = asc.search(lambda n: ops.cumsum(np.arange(n)), progress=False, n=[8])
    described = [
        (simulation, "runs duration_us cycles chip"),
        (run, "findings error uncharged ub_partition name chip blocks trace buffers unit"),
        (run.trace[1], "block pipe kind op site work reads writes serial"),
        (run.trace[1].site, "place line text"),
        (run.findings[0], "kind block problem on_chip cure lines instructions message"),
        (run.timeline, "issued start end traffic"),
        (run.timeline.traffic, "loaded_bytes stored_bytes"),
        (run.profile, "cores lines waits verdict hit_rate save_chrome_trace"),
        (run.profile.cores, "select"),
        (run.profile.waits[0], "site pipe cycles cause"),
        (run.profile.verdict, "bottleneck reason advice"),
        (cpu_run, "duration_us findings unit shards costs_us"),
        (cpu_run.shards[0], "core items start end"),
        (exploration, "passed failure complete schedules preemptions"),
        (exploration.failure, "schedule failed outcome broken findings runs steps"),
        (exploration.failure.steps[1], "actor op site array index found stored text memory"),
        (found, "best duration_us trials"),
    ]
    missing = [name for o, names in described for name in names.split() if not hasattr(o, name)]
    assert missing == []
    assert isinstance(cpu_run, asc.Run)


def test_labels_and_words_are_still_plain_text():
    with course.expect_error("alignment") as failure:
        ragged_copy[1](np.arange(16, dtype=np.int32))
    finding, run = failure.run.error, failure.run
    labels = [finding.kind, run.trace[0].kind, run.trace[0].op]
    assert repr(labels) == "['alignment', 'wait', 'alloc_tensor']"
    assert json.dumps([run.buffers[0][0].role, run.profile.verdict.bottleneck]) == (
        '["VECIN", "launch"]'
    )
    words = (finding.problem, finding.on_chip, finding.cure, finding.lines[0][0])
    assert {type(text) for text in (*words, run.profile.verdict.advice)} == {str}
    assert callable(viz.buckets)
