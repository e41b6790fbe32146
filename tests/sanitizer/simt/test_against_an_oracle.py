"""Generated thread programs, judged by a plain vector-clock checker that forgets nothing."""

from collections import Counter, defaultdict

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import ascend_sim as asc
from ascend_sim import simt
from tests.support.thread_parts import global_idx, kinds, launch, zeros

CELLS = 6
SEEDS = st.integers(0, 999)  # of the simulator's schedule


@st.composite
def phased_programs(draw):
    """In a phase each cell has one owner or is only read. Neighbouring phases always clash."""
    blocks, threads = draw(st.sampled_from([1, 1, 2, 3])), draw(st.integers(2, 6))
    everyone = blocks * threads
    owners = st.none() | st.integers(0, everyone - 1)
    others = st.lists(owners, min_size=CELLS - 1, max_size=CELLS - 1)
    phases = st.lists(st.tuples(st.integers(1, everyone - 1), others), min_size=2, max_size=5)
    program, first = [], -1
    for move, rest in draw(phases):
        first = (first + move) % everyone  # so cell 0 has a new owner in each phase
        program.append([first, *rest])
    return program, blocks, threads, blocks == 1 and draw(st.booleans())


def run_phases(program, blocks, threads, in_ub, omit=None):
    """One block meets at syncthreads; several meet at a barrier built of a fence and a counter."""
    everyone = blocks * threads

    def work(x, arrived, out):
        me, total = global_idx(), 0
        if in_ub:
            x = asc.static_ub(asc.int32, CELLS)
            for cell in range(me, CELLS, threads):
                x[cell] = 0
            simt.syncthreads()
        for phase, owners in enumerate(program):
            for cell, owner in enumerate(owners):
                if owner == me:
                    x[cell] = x[cell] * 3 + me + 1
                elif owner is None:
                    total += x[cell]
            if blocks == 1:
                if phase != omit:
                    simt.syncthreads()
                continue
            if (phase, me) != (omit, owners[0]):
                simt.threadfence()
            simt.atomic_add(arrived + phase, 1)
            while simt.volatile(arrived)[phase] < everyone:
                pass
            simt.dcci()
        out[me] = total

    out = zeros(everyone)
    return launch(work, threads, zeros(CELLS), zeros(len(program)), out, blocks=blocks), out


@given(phased_programs(), SEEDS)
def test_a_phased_program_is_flagged_exactly_when_a_barrier_or_fence_is_removed(case, seed):
    program, blocks, threads, in_ub = case
    cells, total = [0] * CELLS, 0
    for owners in program:
        total += sum(cell for cell, owner in zip(cells, owners, strict=True) if owner is None)
        cells = [c if o is None else c * 3 + o + 1 for c, o in zip(cells, owners, strict=True)]
    with asc.simulate(seed=seed, strict=False):
        run, out = run_phases(program, blocks, threads, in_ub)
        assert not run.findings and (out == total).all()
        for omit in range(len(program) - 1):
            assert "race" in kinds(run_phases(program, blocks, threads, in_ub, omit)[0])


def has_race(events, threads):
    """`events` are (thread, op, bytes), in the order that they happened."""
    clocks, fenced = defaultdict(Counter), defaultdict(Counter)
    published, arrived, past = defaultdict(Counter), defaultdict(list), []
    for time, (t, op, extent) in enumerate(events, 1):
        clocks[t][t] = time
        if op == "fence":
            fenced[t] = clocks[t].copy()
        elif op == "barrier":
            waiting = arrived[t // threads]
            waiting.append(t)
            if len(waiting) == threads:
                known = Counter()
                for member in waiting:
                    known |= clocks[member]
                clocks.update({member: known.copy() for member in waiting})
                waiting.clear()
        else:
            if op in ("poll", "add"):
                clocks[t] |= published[extent]
            if op == "add":
                published[extent] |= fenced[t]
            for then, other, other_op, other_extent in past:
                ops = {op, other_op}
                clash = ops & {"store", "add"} and ops & {"store", "load"}
                if clash and set(extent) & set(other_extent) and clocks[t][other] < then:
                    return True
            past.append((time, t, op, extent))
    return False


STEPS = st.tuples(
    st.sampled_from(["load", "load", "store", "signal", "signal", "signal", "poll", "add"]),
    st.sampled_from([4, 4, 8]),  # bytes
    st.integers(0, 3),
)


@st.composite
def free_programs(draw):
    """Threads in a block, and each thread's steps in each round. A barrier ends a round."""
    blocks, threads = draw(st.sampled_from([(1, 2), (2, 1), (1, 4), (2, 2)]))
    rounds = draw(st.integers(1, 3))
    script = st.lists(st.lists(STEPS, max_size=3), min_size=rounds, max_size=rounds)
    return threads, [draw(script) for _ in range(blocks * threads)]


def run_scripts(threads, scripts):
    """The kinds of fault found, and the events for `has_race`."""
    events = []

    def work(x):
        me = global_idx()
        for steps in scripts[me]:
            for op, size, index in steps:
                if op == "signal":
                    simt.threadfence()
                    events.append((me, "fence", None))
                    op, size, index = "add", 4, 8
                p = x.reinterpret_cast(asc.int32 if size == 4 else asc.int64) + index
                if op == "store":
                    p[0] = 0
                elif op == "add":
                    simt.atomic_add(p, 0)
                else:
                    (p if op == "load" else simt.volatile(p))[0]
                events.append((me, op, range(index * size, (index + 1) * size)))
            events.append((me, "barrier", None))
            simt.syncthreads()

    return kinds(launch(work, threads, zeros(5, np.int64), blocks=len(scripts) // threads)), events


def test_races_in_free_programs_agree_with_dense_vector_clocks():
    tried = Counter()

    @settings(max_examples=800)
    @given(free_programs(), SEEDS)
    def check(case, seed):
        threads, scripts = case
        with asc.simulate(seed=seed, strict=False):
            found, events = run_scripts(threads, scripts)
        racy = has_race(events, threads)
        tried[racy] += 1
        assert found == ({"race"} if racy else set())

    check()
    assert min(tried[True], tried[False]) > 100
