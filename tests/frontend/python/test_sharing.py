"""Python's variables are no memory of the chip, but may hold constants and records."""

import re

import numpy as np
import pytest

import ascend_sim as asc
from tests.support.snippets import blocks, cpu, threads

BOX = "import types | box = types.SimpleNamespace(total=0, tile=8, log=[])"
# What the host makes; how each block or thread changes it; what is then read; and its name.
SHARED = [
    ("total = [0]", "total[0] += V", "total[0]", "total"),
    ("total = [0]", "total[0] = total[0] + V", "total[-1]", "total"),
    ("total = [0]", "if I == 0: total[0] = V", "total[0]", "total"),
    ("total = [0]", "total[0] = V", "total[0]", "total"),
    ("total = [0]", "alias = total | alias[0] += V", "total[0]", "total|alias"),
    ("parts = [0] * 4", "parts[I] = V", "sum(parts)", "parts"),
    ("parts = [0] * 4", "parts[I] = V", "parts[(I + 1) % 4]", "parts"),
    ("parts = [0] * 4", "parts[I] = V", "max(v for v in parts)", "parts"),
    ("total = [0]", "total[0] += V | mine = [] | mine.append(total[0])", "mine[0]", "total"),
    ("found = []", "found.append(V)", "len(found)", "found"),
    ("found = []", "found.append(V)", "found.pop()", "found"),
    ("found = []", "found.extend([V])", "[v for v in found][0]", "found"),
    ("found = []", "f = found | f += [V]", "found[0]", "found"),
    ("rows = [[], []]", "rows[I % 2].append(V)", "len(rows[0])", "rows"),
    ("seen = set()", "seen.add(I)", "int(0 in seen)", "seen"),
    ("seen = {}", "seen[V] = I", "len(seen)", "seen"),
    ("seen = {}", "seen.setdefault(0, V)", "seen.get(0)", "seen"),
    ("state = {'n': 0}", "state['n'] += 1", "state['n']", "state"),
    ("state = {'n': [0]}", "state['n'][0] += 1", "state['n'][0]", "state"),
    ("tally = np.zeros(4, int)", "tally[I] += 1", "tally.sum()", "tally"),
    ("tally = np.zeros(4, int)", "np.add.at(tally, I, 1)", "np.sum(tally)", "tally"),
    ("import collections | c = collections.Counter()", "c[0] += 1", "c[0]", "c"),
    ("import itertools | tickets = itertools.count()", "pass", "next(tickets)", "tickets"),
    ("total = 0", "global total | total += V", "total", "total"),
    (BOX, "box.total += V", "box.total", "box.total"),
    ("class C: total = 0", "C.total += V", "C.total", "C.total"),
    ("total = [0] | def bump(a): a[0] += 1", "bump(total)", "total[0]", "a"),
    ("total = [0] | def now(): return total[0]", "total[0] += 1", "now()", "total"),
    ("def ticket(n=[0]): n[0] += 1; return n[0]", "pass", "ticket()", "n"),
    (
        "class C: |     n = 0 |     def ticket(self): self.n += 1; return self.n | c = C()",
        "pass",
        "c.ticket()",
        "self.n",
    ),
    (
        "def make(): |     n = 0 |     def ticket(): nonlocal n; n += 1; return n |     return "
        "ticket | ticket = make()",
        "pass",
        "ticket()",
        "n",
    ),
]
RECORDS = [
    ("log = []", "log.append(V)"),
    ("log = []", "log.append((I, len(log), V))"),
    ("log = []", "if len(log) < 2: log.append(V)"),
    ("log = []", "log.append(V) | print(log, f'{log[-1]}') | asc.printf('%d', len(log))"),
    ("log = []", "log.append(V) | assert len(log) < 100"),
    ("log = []", "log.append(V) | for v in log: print(v)"),
    ("log = [] | def note(v): log.append(v)", "note(V) | note(len(log))"),
    ("log = [] | def note(into, v): into.append(v)", "note(log, V)"),
    ("log = [] | def apply(f): return f(1)", "apply(lambda v: log.append(v))"),
    ("log = [0] * 4", "log[I] = V"),
    ("log = [0] * 4", "log[I] = V | OUT(len(log))"),
    ("log = np.zeros(4)", "log[I] = 1 | OUT(log.size + log.shape[0])"),
    ("log = {}", "log.setdefault(I, []).append(V)"),
    ("log = {}", "if I not in log: log[I] = [] | log[I].append(V)"),
    ("log = {}", "log[0] = log.get(0, 0) + 1"),
    ("calls = [0]", "calls[0] += 1"),
    ("calls = [0]", "calls[0] = max(calls[0], I)"),
    ("calls = 0", "global calls | calls += 1"),
    ("first = [True]", "if first[0]: print(V); first[0] = False"),
    ("calls, log = [0], []", "calls[0] += 1 | log.append(calls[0])"),
    ("log = []", "if log is not None: log.append(V); OUT(1)"),
    (BOX, "box.log.append(V) | box.total += 1 | OUT(box.tile)"),
    ("state = {'log': [], 'tile': 8, 'n': 0}", "state['log'].append(V) | OUT(state['tile'])"),
    ("state = {'tile': 8, 'n': 0}", "state['n'] += 1 | OUT(state['tile'] + state.get('tile'))"),
    ("import logging | log = logging.getLogger('k')", "log.debug(V) | OUT(1)"),
    # Constants, and what is a block's or a thread's own.
    ("TABLE = [3, 1, 4, 1]", "OUT(TABLE[I] + sum(TABLE))"),
    ("TABLE = np.arange(4)", "OUT(TABLE[I])"),
    ("TABLE = [3, 1]", "mine = TABLE | mine = mine.copy() | mine[0] = V | OUT(mine[0] + TABLE[0])"),
    ("TABLE = [3, 1]", "mine = list(TABLE) | mine.append(V) | OUT(sum(mine))"),
    ("TABLE = [3, 1]", "mine = TABLE[:] | mine[0] += V | OUT(mine[0] + TABLE[0])"),
    ("TABLE = np.arange(4)", "mine = TABLE[[0, 1]] | mine[0] += 1 | OUT(mine[0] + TABLE[0])"),
    ("pass", "mine = [0] | mine[0] += V | OUT(mine[0])"),
    ("pass", "n = 0 | def bump(): nonlocal n; n += 1 | bump() | OUT(n)"),
    ("def bump(a): a[0] += 1", "mine = [0] | bump(mine) | OUT(mine[0])"),
    ("class K: |     def go(self): self.n = 1; return self.n", "OUT(K().go())"),
    ("import functools | @functools.cache | def table(): return [1]", "OUT(table()[0])"),
]
SPELLINGS = {
    blocks: {
        "I": "b",
        "V": "X.get_value(b)",
        "OUT": "(lambda v: Y.set_value(0, v))",
        "WAIT": "asc.sync_all()",
    },
    threads: {
        "I": "t",
        "V": "x[t]",
        "OUT": "(lambda v: simt.atomic_exch(y + t, v))",
        "WAIT": "simt.syncthreads()",
    },
}
either = pytest.mark.parametrize("start", SPELLINGS)


def run(start, host, body):
    body = re.sub(r"\b(I|V|OUT|WAIT)\b", lambda word: SPELLINGS[start][word[0]], body)
    return start(f"{host} | --- | {body}")


def race(start, *arguments):
    with pytest.raises(asc.KernelError) as caught:
        start(*arguments)
    assert caught.value.kind == "race", str(caught.value)
    return caught.value


@either
@pytest.mark.parametrize(("host", "change", "value", "name"), SHARED)
def test_data_passed_through_python_is_a_race(start, host, change, value, name):
    error = race(run, start, host, f"{change} | WAIT | OUT({value})")
    assert error.finding.facts["name"].partition("[")[0] in name.split("|")
    assert f"the {start.__name__} share data" in str(error)


@either
@pytest.mark.parametrize(
    "use",
    [
        "if flag[0]: OUT(1)",
        "if not flag[0]: return | OUT(1)",
        "while not flag[0]: pass | OUT(1)",
        "for i in range(flag[0]): OUT(1)",
        "v = 1 if flag[0] else 2 | OUT(v)",
        "v = 0 | if flag[0]: v = 1 | OUT(v)",
        "v = 0 | for f in flag: v += f | OUT(v)",
        "for i in range(2): |     if flag[0]: continue |     OUT(1)",
    ],
)
def test_so_is_a_decision_that_is_taken_from_it(start, use):
    race(run, start, "flag = [0]", f"if I == 0: flag[0] = 1 | {use}")


def test_reading_a_neighbours_part_with_no_barrier():
    race(threads, "parts = [0] * 4 | --- | parts[t] = x[t] | y[t] = parts[3 - t]")


def test_a_set_of_the_keys_seen_so_far():
    race(threads, "seen = {} | --- | k = x[t] | if k not in seen: seen[k] = 1; y[t] = k")


@either
@pytest.mark.parametrize(("host", "body"), RECORDS)
def test_records_constants_and_own_data_are_left_alone(start, host, body):
    assert not run(start, host, f"{body} | WAIT | OUT(I)").warnings


@either
@pytest.mark.parametrize(
    ("host", "body"),
    [
        ("parts = [0] * 4", "parts[I] = V | WAIT | OUT(parts[I])"),
        ("tmp = [0]", "tmp[0] = V | OUT(tmp[0])"),
        (BOX, "box.total = 0 | for i in range(2): box.total += V | OUT(box.total)"),
        ("tmp = []", "tmp.clear() | tmp.append(V) | OUT(tmp[0])"),
        ("memo = {}", "n = asc.get_block_num() | if n not in memo: memo[n] = n * n | OUT(memo[n])"),
    ],
)
def test_reading_back_only_ones_own_is_a_warning(start, host, body):
    assert [warning.kind for warning in run(start, host, body).warnings] == ["shared-variable"]


@pytest.mark.parametrize(
    "snippet",
    [
        "acc = [0] | def f(acc): acc[0] += 1 | START(f, acc) | Y.set_value(0, acc[0])",
        "acc = [] | def f(): acc.append(1) | START(f) | Y.set_value(0, len(acc))",
        "n = 0 | def f(): nonlocal n; n += 1 | START(f) | Y.set_value(0, n)",
        "acc = [0] | def f(): acc[0] = 1 | def g(y): y[simt.thread_idx()] = acc[0] | "
        "START(f) | START(g, y + 16 * b)",
    ],
)
def test_threads_cannot_hand_a_result_back_through_python(snippet):
    start = "START = lambda f, *args: asc.vf_call(asc.simt_vf(f), 2, *args) | --- | "
    assert "the threads share" in str(race(blocks, start + snippet))


@pytest.mark.parametrize(
    "snippet",
    [
        "log = [] | asc.vf_call(asc.simt_vf(lambda log: log.append(1)), 2, log) | print(log)",
        "sizes = [] | sizes.append(1) | def f(p): p[simt.thread_idx()] = sizes[0] | "
        "asc.vf_call(asc.simt_vf(f), 2, y + 16 * b)",
        "def f(ps): i = simt.thread_idx(); ps[i][0] = 1; ps[i][1] = ps[i][0] | "
        "asc.vf_call(asc.simt_vf(f), 2, [y + 16 * b, y + 16 * b + 8])",
    ],
)
def test_a_block_may_give_its_threads_a_list(snippet):
    assert not blocks(snippet).warnings


def test_a_list_as_a_kernels_argument_is_shared_unless_there_is_one_block():
    @asc.jit
    def kernel(y, total):
        total[0] += 1
        asc.atomic_add(y, total[0])

    y = np.zeros(1, np.int32)
    assert not kernel[1](y, [0]).warnings
    error = race(kernel[2], y, [0])
    assert [(part, site.text) for part, site in error.finding.lines] == [
        ("changes it", "total[0] += 1"),
        ("uses it", "asc.atomic_add(y, total[0])"),
    ]
    with asc.simulate(strict=False):
        assert [finding.kind for finding in kernel[2](y, [0]).findings] == ["race"]
    with asc.simulate(sanitize=False):
        assert not kernel[2](y, [0]).findings


SHARDS = "def work(start, end): {} | aicpu.parallel_for(ctx, 4, 1, work) | y[0] = {}"


@pytest.mark.parametrize(
    "snippet",
    [
        "total = [0] | " + SHARDS.format("total[0] += x[start]", "total[0]"),
        "bins = [0] * 2 | " + SHARDS.format("bins[x[start] % 2] += 1", "bins[0]"),
        "bins = [0] * 8 | " + SHARDS.format("bins[start // 3 * 2 + x[start] % 2] += 1", "bins[0]"),
        "bins = [0] * 4 | " + SHARDS.format("bins[x[start] * 0 + 2 * start - 4] += 1", "bins[0]"),
        "total = 0 | --- | " + SHARDS.format("global total; total += 1", "total"),
    ],
)
def test_shards_may_not_update_one_element(snippet):
    assert "the shards all update the same part" in str(race(cpu, snippet))


@pytest.mark.parametrize(
    ("bins", "index"),
    [
        ("[0] * 2", "int(x[start]) % 2"),
        ("[0] * 2", "[0, 1][start % 2]"),
        ("np.zeros((4, 2), int)", "start, x[start] % 2"),
    ],
)
def test_an_index_that_cannot_be_followed_is_sent_to_a_vector(bins, index):
    error = race(cpu, f"bins = {bins} | " + SHARDS.format(f"bins[{index}] += 1", "np.sum(bins)"))
    assert "cannot check" in error.finding.problem and "aicpu.vector" in error.finding.cure


@pytest.mark.parametrize(
    "snippet",
    [
        "parts = [0] * 4 | " + SHARDS.format("parts[start] += x[start]", "sum(parts)"),
        "bins = [0] * 8 | " + SHARDS.format("bins[2 * start + x[start] % 2] += 1", "sum(bins)"),
        "b = np.zeros(8, int) | "
        + SHARDS.format("k = 2 * start + x[start] % 2; b[k] += 1", "b[0]"),
        "failed = [0] | " + SHARDS.format("failed[0] = 1", "failed[0]"),
        "calls = [0] | --- | " + SHARDS.format("calls[0] += 1", "1"),
        SHARDS.format("mine = [0]; mine[0] += 1; y[start + 1] = mine[0]", "1"),
    ],
)
def test_shards_share_memory_so_a_list_is_an_array_to_them(snippet):
    assert not cpu(snippet).warnings
