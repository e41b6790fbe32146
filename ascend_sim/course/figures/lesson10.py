"""Lesson 10's measurements: one job, done by the reader's kernels with and without a sort."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim import datasets, ops, viz
from ascend_sim.i18n import N_, Np_, tr
from ascend_sim.runtime.launch import Kernel
from ascend_sim.trace.names import made_up_name
from ascend_sim.viz.drawing.style import Picture

TABLE_ROWS = 16_384
_CORES = 32
_SORTING_CORES = 8  # a sort of a thousand IDs gains little from more
_LR = 0.5


@dataclass(frozen=True)
class Cost:
    """All the traffic to and from GM, the table's part of it, and the modelled time."""

    traffic_mb: float = 0.0
    table_mb: float = 0.0
    us: float = 0.0

    def __add__(self, other: "Cost") -> "Cost":
        traffic_mb, table_mb = self.traffic_mb + other.traffic_mb, self.table_mb + other.table_mb
        return Cost(traffic_mb, table_mb, self.us + other.us)

    def over_link(self, gb_per_s: float) -> "Cost":
        """If the table's traffic must also cross a link of this speed."""
        return self + Cost(us=1000 * self.table_mb / gb_per_s)


@dataclass(frozen=True)
class Comparison:
    """What a job costs in each way. `sort` is the sort or Unique, and `rest` is what follows it."""

    plain: Cost
    sort: Cost
    rest: Cost
    from_l2: float = field(default=0.0, kw_only=True)  # the share of the plain kernel's loads

    @property
    def deduplicated(self) -> Cost:
        return self.sort + self.rest

    def speed_up(self, gb_per_s: float = math.inf) -> float:
        """Above 1, de-duplication saves time. Give a link's speed if the table is behind one."""
        return self.plain.over_link(gb_per_s).us / self.deduplicated.over_link(gb_per_s).us


def clicks(skew: float, n: int = 1024) -> NDArray[np.int64]:
    """A batch of row numbers that follow Zipf's law."""
    return datasets.zipf_ids(n, 10**6, skew) % TABLE_ROWS


def cost_of(runs: list[asc.Run], table_bytes: int = 0) -> Cost:
    """Of launches that run one after another."""
    traffic = [run.timeline.traffic for run in runs]
    moved = sum(each.loaded_bytes + each.stored_bytes for each in traffic)
    return Cost(moved / 1e6, table_bytes / 1e6, sum(run.duration_us for run in runs))


def compare_updates(
    atomic_update: Kernel, summed_update: Kernel, ids: NDArray[np.int64], width: int = 128
) -> Comparison:
    """Update a table with both kernels, and check both results against NumPy."""
    n = len(ids)
    grads = np.random.default_rng(0).integers(-9, 10, (n, width)).astype(np.float32)
    plain_table, summed_table, expected = (_zeros(TABLE_ROWS, width) for _ in range(3))
    np.add.at(expected, ids, -_LR * grads)

    plain = atomic_update[_CORES](plain_table, ids, grads, n, width, _LR)
    with asc.simulate() as sorting:
        keys, order = ops.sort(ids, cores=_SORTING_CORES)
    summed = summed_update[_CORES](summed_table, keys, order, grads, n, width, _LR)

    _require_equal(plain_table, expected, plain)
    _require_equal(summed_table, expected, summed)
    # Every store of an update goes to the table.
    without, rest = (cost_of([run], run.timeline.traffic.stored_bytes) for run in (plain, summed))
    return Comparison(without, cost_of(sorting.runs), rest)


def compare_lookups(lookup: Kernel, ids: NDArray[np.int64], width: int = 128) -> Comparison:
    """Look up `table[ids]` and `table[values][inverse]`, and check both against NumPy."""
    table = np.arange(TABLE_ROWS * width, dtype=np.float32).reshape(TABLE_ROWS, width)

    def look_up(matrix: NDArray[Any], rows: NDArray[Any]) -> tuple[NDArray[Any], asc.Run]:
        out = asc.empty((len(rows), width), asc.float32)
        run = lookup[_CORES](matrix, rows, out, len(rows), width)
        _require_equal(out, matrix[rows], run)
        return out, run

    _, plain = look_up(table, ids)
    with asc.simulate() as unique:
        values, inverse, _ = ops.unique(ids, cores=_SORTING_CORES)
    distinct_rows, fetch = look_up(table, values)
    _, expand = look_up(distinct_rows, inverse)

    traffic = plain.timeline.traffic  # every load of a lookup comes from its table
    return Comparison(
        cost_of([plain], traffic.loaded_bytes),
        cost_of(unique.runs),
        cost_of([fetch, expand], fetch.timeline.traffic.loaded_bytes),
        from_l2=traffic.l2_hit_bytes / traffic.loaded_bytes,
    )


def chart(results: Mapping[float, Comparison], x_label: str, gb_per_s: float = math.inf) -> Picture:
    """Draw traffic and time against the keys of `results`, for a table behind this link."""
    plain = [each.plain.over_link(gb_per_s) for each in results.values()]
    merged = [each.deduplicated.over_link(gb_per_s) for each in results.values()]
    panels = {
        made_up_name(N_("all GM traffic (MB)")): (
            [c.traffic_mb for c in plain],
            [c.traffic_mb for c in merged],
        ),
        made_up_name(N_("table traffic (MB)")): (
            [c.table_mb for c in plain],
            [c.table_mb for c in merged],
        ),
        made_up_name(N_("modelled time (µs)")): ([c.us for c in plain], [c.us for c in merged]),
    }
    names = Np_("a job", "plain"), Np_("a job", "de-duplicated")
    return viz.trade_off(list(results), panels, names=names, x_label=x_label)


def both_jobs(
    lookups: Mapping[float, Comparison], updates: Mapping[float, Comparison]
) -> dict[float, Comparison]:
    """A lookup and an update of each batch. The update uses the sort inside the lookup's Unique."""
    return {
        key: Comparison(each.plain + updates[key].plain, each.sort, each.rest + updates[key].rest)
        for key, each in lookups.items()
    }


def _zeros(rows: int, width: int) -> NDArray[np.float32]:
    return np.zeros((rows, width), np.float32)


def _require_equal(got: NDArray[Any], expected: NDArray[Any], run: asc.Run) -> None:
    if not np.array_equal(got, expected):
        raise AssertionError(tr("The result of {name} differs from NumPy's.", name=run.name))
