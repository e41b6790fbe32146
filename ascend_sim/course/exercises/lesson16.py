"""Exercises for the capstone: wiring the operators, serving in one launch, and tuning."""

from typing import Any

import numpy as np

from ascend_sim import datasets, hashing
from ascend_sim.course.checks.exercise import Answer, Array, Passed, exercise, hints, medals
from ascend_sim.course.checks.forbidden import AnswerKind
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, awkward_keys, kernel_trials
from ascend_sim.course.checks.launches import check_launches
from ascend_sim.i18n import N_, tr
from ascend_sim.runtime.run import collector_paused
from ascend_sim.runtime.settings import Simulation
from ascend_sim.trace.accesses import WRITES
from ascend_sim.trace.regions import UB
from ascend_sim.trace.threads import SimtCall

ROWS, WIDTH, LR = 16_384, 8, 0.5


def _table(rng: np.random.Generator) -> Any:
    return rng.integers(-50, 51, (ROWS, WIDTH)).astype(np.float32)


def _step(rng: np.random.Generator, lengths: Any, length: int, clicks: Any) -> Trial:
    mask = np.arange(length) < np.reshape(lengths, (-1, 1))
    ids, table = np.zeros(mask.shape, np.int64), _table(rng)
    ids[mask] = clicks[: mask.sum()]
    grads = rng.integers(-4, 5, (mask.sum(), WIDTH)).astype(np.float32)
    rows, updated = hashing.fmix64(ids[mask]) % ROWS, table.copy()
    np.add.at(updated, rows, -LR * grads)
    arguments = {"ids": ids, "mask": mask, "table": table, "grads": grads}
    return Trial(arguments, {"out": table[rows], "table": updated}, workspaces=("table",))


def _small_steps(rng: np.random.Generator) -> list[Trial]:
    """A real ID of 0, repeats, no clicks at all, extreme IDs, and one very hot ID."""
    return [
        _step(rng, [2, 1], 2, np.array([5, 0, 9])),
        _step(rng, [1, 3], 3, np.array([9, 5, 9, 9])),
        _step(rng, [0, 0], 2, np.zeros(0, np.int64)),
        _step(rng, [32, 32, 3], 32, awkward_keys(rng, 67)),
        _step(rng, [30] * 5, 32, datasets.zipf_ids(150, 50, 2, seed=int(rng.integers(99)))),
    ]


def _on_the_device(launches: Simulation, trial: Trial) -> str | None:
    """Some kernel must have written an array of each result's size."""
    written: set[int] = set()
    for record in (record for run in launches.runs for record in run.trace):
        regions = {span.region for span in record.writes}
        if isinstance(record, SimtCall):
            regions |= {
                a.region for t in record.work.threads for a in t.accesses if a.mode & WRITES
            }
        written |= {region.size for region in regions if region.memory != UB}
    out, table = (array.nbytes for array in trial.expected.values())
    if table in written and any(out <= size < 2 * out for size in written):
        return None
    return tr(
        "NumPy on the host made some of the results. Kernels, or `ops`, must write both arrays."
    )


def _why_wrong_step(got: Array, trial: Trial) -> str | None:
    """`out` is compared first, and is never as long as the table."""
    given, expected = trial.arrays, trial.expected
    rows = hashing.fmix64(given["ids"][given["mask"]]) % ROWS
    if np.array_equal(got, expected["table"]):
        return tr(
            "the results are in the wrong order. Return the rows first, and the table second."
        )
    if got.shape == given["table"].shape:
        return _why_wrong_table(got - given["table"], expected["table"] - given["table"], rows)
    if got.shape != expected["out"].shape:
        return tr(
            "`out` needs one row for each real click: also for a repeated ID, and for the ID 0."
        )
    if np.array_equal(got, expected["table"][rows]):
        return tr("these rows are already updated. The lookup must come before the update.")
    if (got[:, None] == expected["out"]).all(axis=2).any(axis=1).all():
        return tr("these rows are in the batch, but belong to other clicks. Check the last lookup.")
    return tr(
        "some of these are not the rows that the IDs hash to. Check which array each lookup's "
        "index belongs to, and that nothing is updated before the lookup."
    )


def _why_wrong_table(change: Array, wanted: Array, rows: Array) -> str | None:
    wrong = np.flatnonzero((change != wanted).any(axis=1))
    clicks = np.bincount(rows.astype(np.intp), minlength=ROWS)
    if not change.any():
        return tr("the table has not changed. Note that ops.sparse_update returns a new table.")
    if not clicks[wrong].all():
        return tr("rows with no click have changed. The update's index must be a row of the table.")
    if any(np.array_equal(change, wanted * factor) for factor in (-1, 1 / LR, -1 / LR)):
        return tr("the right rows change, but by the wrong factor. Add -LR times each gradient.")
    if (clicks[wrong] > 1).all():
        return tr(
            "only rows with several clicks are wrong. Each of their gradients must count once."
        )
    return tr(
        "some gradients are lost, or reach another click's row. Check the last block, and the "
        "rows that share a slot or a sum."
    )


def _front_end(answer: Answer, trials: list[Trial], seed: int, timed: bool = False) -> Passed:
    with collector_paused():  # or a chain's traces would be searched again between its launches
        return check_launches(
            answer,
            AnswerKind.HOST,
            trials,
            seed,
            techniques=[_on_the_device],
            explain=_why_wrong_step,
            timed=timed,
        )


@exercise("16.1", "Connect the operators", minutes=10)
@hints(
    "There are three bugs. Compare the function with its specification. For each array, ask: does"
    " it have one element for each click, or one for each distinct row?",
    "The model must see the rows as they were before the step. And `inverse` numbers the rows of "
    "`fetched`, not those of the table.",
    "Look up before you update. Look up by `distinct`, and update by `rows`.",
)
def _rewire(answer: Answer, seed: int) -> Passed:
    return _front_end(answer, _small_steps(np.random.default_rng(seed)), seed)


def _why_wrong_sums(got: Array, trial: Trial) -> str | None:
    ids, mask, table = trial.arrays.values()
    rows = (hashing.fmix64(ids.ravel()) % ROWS).astype(np.intp).reshape(ids.shape)
    wrong = got != trial.expected["out"]
    last = mask & (mask[:, ::-1].cumsum(axis=1)[:, ::-1] == 1)
    for counted, advice in (
        (np.ones_like(mask), N_("it adds every entry. Add only those whose mask is true.")),
        (ids != 0, N_("it takes the ID 0 for padding. Only the mask says which entries are real.")),
        (
            mask.cumprod(axis=1),
            N_("it stops at the first false entry, but real ones can follow it."),
        ),
        (
            last,
            N_("only the last row of each user counts. Add the rows, and store the total once."),
        ),
    ):
        if np.array_equal(got, (table[rows] * counted[..., None]).sum(axis=1)):
            return str(advice)
    without_width = table.ravel()[rows[..., None] + np.arange(WIDTH)]
    if np.array_equal(got, (without_width * mask[..., None]).sum(axis=1)):
        return tr("the table is flat, so a row starts at element row * WIDTH.")
    if not wrong[mask.any(axis=1)].any():
        return tr("a user with no real entry must get zeros. `out` starts as junk, so store them.")
    if not wrong[:, 0].any():
        return tr("only column 0 is right. Each user has WIDTH elements in `out`.")
    if not wrong[0].any():
        return tr(
            "only the first users are right. User u's entries start at u * length, and there may "
            "be more elements than threads."
        )
    return None


@exercise("16.2", "Serve in one launch", minutes=15)
@hints(
    "Give each thread one element of `out`: one user, and one column.",
    "Loop over that user's entries. Where the mask is true, hash the ID, and add the element of "
    "that row in your column.",
    "for e in my_elements(n * WIDTH): user, column = divmod(e, WIDTH). Entry k of the history is "
    "at user * length + k. Store the total once, even if it is 0.",
)
@kernel_trials(explain=_why_wrong_sums)
def _serve(rng: np.random.Generator) -> Trials:
    for users, length, blocks, threads in (
        (1, 2, 1, 8),
        (3, 4, 1, 32),
        (5, 3, 2, 8),
        (20, 8, 2, 64),
    ):
        ids, table = awkward_keys(rng, users * length).reshape(users, length), _table(rng)
        mask = rng.random(ids.shape) < 0.6
        mask[0], mask[1:2] = True, False
        rows = table[hashing.fmix64(ids.ravel()) % ROWS].reshape(users, length, WIDTH)
        arguments = {
            "ids": ids,
            "mask": mask,
            "table": table,
            "out": OUTPUT,
            "n": users,
            "length": length,
        }
        yield Trial(
            arguments, {"out": (rows * mask[..., None]).sum(axis=1)}, blocks, threads=threads
        )


@exercise("16.3", "Tune to gold", minutes=55)
@medals(23_284, bronze=3.9, silver=2.1, gold=1.2)
@hints(
    "Bronze: the sort only brings the gradients of one row together. Replace ops.sparse_update "
    "with a kernel of your own that does not sort. Atomic copies let memory do the additions "
    "(lesson 10).",
    "Silver: give each element of `grads` a thread, and call simt.atomic_add(table + row * WIDTH "
    "+ column, -LR * gradient). Do not use its result. Then ask the profiler what the threads "
    "wait for.",
    "Gold: add in UB first. Give each block a small table of int32 row numbers, with WIDTH sums "
    "for each. A thread claims slot row % SLOTS with a CAS. It adds there if the slot is its "
    "row's, and otherwise to GM. After a syncthreads, add each slot's sums to the table. Try 8 to"
    " 16 blocks.",
)
def _tune(answer: Answer, seed: int) -> Passed:
    # The timed batch has the lesson's IDs for every seed, so that a medal does not depend on luck.
    rng, lengths = np.random.default_rng(seed), np.random.default_rng(0).integers(4, 33, 96)
    timed = _step(rng, lengths, 32, datasets.zipf_ids(96 * 32, 10**6, 1.1))
    return _front_end(answer, [*_small_steps(rng), timed], seed, timed=True)
