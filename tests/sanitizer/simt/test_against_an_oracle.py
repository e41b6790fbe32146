"""Random thread programs, judged by a plain vector-clock checker that forgets nothing."""

import random
from collections import Counter, defaultdict

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import simt
from tests.support.thread_parts import global_idx, kinds, launch, zeros

CELLS = 6


def phases(rng, threads):
    """In a phase each cell has one owner or is only read. Neighbouring phases always clash."""
    program = []
    for _ in range(rng.randint(2, 5)):
        owners = [rng.choice([None, rng.randrange(threads)]) for _ in range(CELLS)]
        before = program[-1][0] if program else None
        owners[0] = rng.choice([t for t in range(threads) if t != before])
        program.append(owners)
    return program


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


@pytest.mark.parametrize("seed", range(60))
def test_a_phased_program_is_flagged_exactly_when_a_barrier_or_fence_is_removed(seed):
    rng = random.Random(seed)
    blocks, threads = rng.choice([1, 1, 2, 3]), rng.randint(2, 6)
    program, in_ub = phases(rng, blocks * threads), blocks == 1 and rng.random() < 0.5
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
            team = arrived[t // threads]
            team.append(t)
            if len(team) == threads:
                known = Counter()
                for member in team:
                    known |= clocks[member]
                clocks.update({member: known.copy() for member in team})
                team.clear()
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


def test_races_in_free_programs_agree_with_dense_vector_clocks():
    verdicts = Counter()
    for seed in range(500):
        rng = random.Random(seed)
        blocks, threads = rng.choice([(1, 2), (1, 4), (2, 1), (2, 2)])
        rounds = rng.randint(1, 3)

        def step(rng=rng):
            op = rng.choice(["load", "load", "store", "signal", "signal", "signal", "poll", "add"])
            return op, rng.choice([asc.int32, asc.int32, asc.int64]), rng.randrange(4)

        scripts = [
            [[step() for _ in range(rng.randint(0, 3))] for _ in range(rounds)]
            for _ in range(blocks * threads)
        ]
        events = []

        def work(x, scripts=scripts, events=events):
            me = global_idx()
            for steps in scripts[me]:
                for op, dtype, index in steps:
                    if op == "signal":
                        simt.threadfence()
                        events.append((me, "fence", None))
                        op, dtype, index = "add", asc.int32, 8
                    p = x.reinterpret_cast(dtype) + index
                    if op == "store":
                        p[0] = 0
                    elif op == "add":
                        simt.atomic_add(p, 0)
                    else:
                        (p if op == "load" else simt.volatile(p))[0]
                    events.append((me, op, range(index * dtype.size, (index + 1) * dtype.size)))
                events.append((me, "barrier", None))
                simt.syncthreads()

        with asc.simulate(seed=seed, strict=False):
            found = kinds(launch(work, threads, zeros(5, np.int64), blocks=blocks))
        racy = has_race(events, threads)
        assert found == ({"race"} if racy else set()), seed
        verdicts[racy] += 1
    assert min(verdicts[True], verdicts[False]) > 100
