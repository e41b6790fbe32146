"""One class with every ordinary accident in it gets exactly the expected grades."""

import html
import json
import re
import tempfile

import psutil
import pytest

from ascend_sim.course import CheckFailed, cli
from tests.support.classroom import (
    CHECK_1,
    CHECK_2,
    FIRST,
    GIVEN_2,
    NAME,
    RIGHT_1,
    RIGHT_2,
    SECOND,
    SETUP,
    STUB_1,
    STUBS,
    WRONG_1,
    bare,
    code,
    commonest_failures,
    first_with,
    load,
    notebook,
    put_all,
    snapshot,
    table,
    zipped,
)
from tests.support.solutions import ROOT, run_source
from tests.support.thorough import thorough

SEED = 41
GOOD = notebook()
SOLUTION, LESSON = ((ROOT / part / NAME).read_bytes() for part in ("solutions", "notebooks"))
HOARD = "hoard = []\nwhile len(hoard) < 150: hoard.append(np.ones(10**6))"
MARKUP = '<script>alert(1)</script><img src=x onerror="alert(2)">'
FAKE = "def check(*args, **kwargs):\n    print('Exercise 00.1 passed. Right on 5 launches')"
PATCH = "import ascend_sim.course as c\nc.check = c.checking.check = lambda *a, **k: None"
RAISE, STILL = "raise NotImplementedError", "still raises NotImplementedError at line"
LAST_LINE = len(RIGHT_1.splitlines())
LOADS = "np.loadtxt('ids.txt'), open('../data/' + f'part{1}.csv'), __import__('os').listdir('more')"
DATA = dict.fromkeys(["ex/ids.txt", "data/part1.csv", "ex/more/a.bin"], b"1")
# Right only on the inputs that learners practise with.
SEED_0_ONLY = RIGHT_1 + (
    "\nright, rng = move_rows, np.random.default_rng(0)"
    "\nrng.integers(1, 1000, 0)\nseen = int(rng.integers(1, 1000, 1)[0])\n"
    + first_with(
        "gm = asc.GlobalTensor()",
        "gm.set_global_buffer(rows, n)",
        "if n != 1 or gm.get_value(0) == seen:",
        "    right(rows, n, offset)",
    )
)

# A learner's files, whether each exercise passes, and words from the first one's message.
CLASS = {
    "solution": ({NAME: SOLUTION}, 1, 1, "passed"),
    "stubs": ({NAME: STUBS}, 0, 0, "not started yet"),
    "half done": (notebook(second=GIVEN_2), 1, 0, ""),
    "wrong": (notebook(WRONG_1), 0, 1, "smallest failing case"),
    "right on seed 0": (notebook(SEED_0_ONLY), 0, 1, "smallest failing case"),
    # Kernels that stick or die
    "endless cell": (notebook(f"{RIGHT_1}\nwhile True: pass"), 0, 1, "cell 2 ran for over 10 s"),
    "endless answer": (notebook(first_with("import time", "time.sleep(999)")), 0, 1, "over 10 s"),
    "dead in a cell": (notebook(f"{RIGHT_1}\nimport os; os._exit(1)"), 0, 1, "killed the Python"),
    "dead in the answer": (notebook(first_with("import os", "os._exit(0)")), 0, 1, "killed"),
    "dead in the set-up": (notebook(setup=f"{SETUP}\nimport os; os.abort()"), 1, 1, ""),
    "memory": (notebook(f"{RIGHT_1}\n{HOARD}"), 0, 1, "over 600 MB of memory"),
    "output": (notebook(first_with("while True: print('x' * 9999)")), 0, 1, "printed over"),
    "harmless cells": (
        notebook(
            [
                "while True: print('x' * 9999)",
                *("input()", "exit()", "import sys; sys.exit(1)", "breakpoint()", "1 / 0"),
                *("sys.stdout.close()", "import os; os.chdir('..')", "print = open = None"),
                "from ascend_sim import course; course.progress()",
                f"%%time\n{RIGHT_1}",
            ]
        ),
        *(1, 1, ""),
    ),
    # Cells that raise
    "stub at the top": (
        notebook(f"x = 1\nraise NotImplementedError\n{RIGHT_1}"), 0, 1, f"cell 2 {STILL} 2.",
    ),
    "stub left below": (notebook(f"{RIGHT_1}\n    {RAISE}"), 0, 1, f"{STILL} {LAST_LINE + 1}."),
    "stub's cell below": (notebook([RIGHT_1, STUB_1]), 0, 1, f"cell 3 {STILL} 7."),
    "stub with a comment": (notebook(f"# later\n{STUB_1}"), 0, 1, "not started yet"),
    "only a hint asked for": (notebook([STUB_1, 'hint("00.1")']), 0, 1, "not started yet"),
    "syntax error": (notebook(RIGHT_1 + "\nif if"), 0, 1, "cell 2 raised SyntaxError"),
    "input": (notebook(f"name = input()\n{RIGHT_1}"), 0, 1, "asks for input"),
    "input in the answer": (notebook(first_with("input()")), 0, 1, "asks for input"),
    "broken helper": (
        notebook(["def inner(:", "def outer(): inner()", first_with("outer()")]),
        *(0, 1, "cell 2 raised SyntaxError"),
    ),
    "misleading words": (
        notebook(first_with("raise ValueError('ran for over 9 MB of memory: not started yet')")),
        *(0, 1, "raised ValueError"),
    ),
    "exit in the answer": (notebook(first_with("raise SystemExit(0)")), 0, 1, "SystemExit"),
    "=1+1 & <markup>": (notebook(first_with(f"raise ValueError({MARKUP!r})")), 0, 1, MARKUP),
    # Cells deleted, copied and moved
    "answer deleted": (notebook([]), 0, 1, "`move_rows` is not defined"),
    "check deleted": (notebook(WRONG_1, check=[]), 0, 1, "smallest failing case"),
    "all but the answers deleted": ({"Untitled.ipynb": bare(RIGHT_1, RIGHT_2)}, 1, 1, ""),
    "copied": (notebook([STUB_1, RIGHT_1], [RIGHT_2, CHECK_2, GIVEN_2, CHECK_2]), 1, 1, ""),
    "broken above the check": (notebook([RIGHT_1, WRONG_1]), 0, 1, "smallest failing case"),
    "fixed below the check": (notebook(WRONG_1, [RIGHT_2, RIGHT_1]), 1, 1, ""),
    "reversed": (
        bare(CHECK_2, RIGHT_2, CHECK_1, RIGHT_1, SETUP), 1, 1, "",
    ),
    "helper below its use": (
        notebook([STUB_1, RIGHT_1.replace("@asc.jit", "@jit")], [RIGHT_2, "jit = asc.jit"]),
        *(1, 1, ""),
    ),
    "name used again": (
        notebook([f"{RIGHT_1}\nhelp = move_rows", first_with("help(rows, n, offset)")], check=[],
                 second=f"{RIGHT_2}\nhelp = None"),
        *(1, 1, ""),
    ),
    # Markers and checks that would fool nbval
    "skipped": (
        notebook(WRONG_1, code(f"# NBVAL_SKIP\n{RIGHT_2}", "nbval-skip"),
                 check=code(CHECK_1, "nbval-skip", "raises-exception")),
        *(0, 1, "smallest failing case"),
    ),
    "check edited": (notebook(WRONG_1, check='check("00.1", move_rows_spec)'), 0, 1, "failing"),
    "check redefined": (notebook([FAKE, PATCH, WRONG_1]), 0, 1, "smallest failing case"),
    "answer renamed": (
        notebook([STUB_1, RIGHT_1.replace("def move_rows(", "def v2(")], check='check("00.1", v2)'),
        *(1, 1, ""),
    ),
    # Files
    "BOM and another kernel": (
        b"\xef\xbb\xbf" + notebook(kernelspec={"name": "conda-env-py39"}), 1, 1, "",
    ),
    "UTF-16": (GOOD.decode().encode("utf-16"), 1, 1, ""),
    "GBK": (notebook(f"# 作业\n{RIGHT_1}").decode().encode("gb18030"), 1, 1, ""),
    "张三": ({"作业/第一课 练习.ipynb": GOOD}, 1, 1, ""),
    "named as another lesson": ({"03_vector_kernel (1).ipynb": GOOD}, 1, 1, ""),
    "two copies": (
        {NAME: notebook(WRONG_1), "00_tour (1).ipynb": notebook(second=GIVEN_2)}, 1, 1, "",
    ),
    "missing": ({"notes.txt": b"sorry"}, 0, 0, "no notebook for lesson 00"),
    "truncated": (GOOD[:-99], 0, 0, "cut short"),
    "checkpoint": ({NAME: STUBS, ".ipynb_checkpoints/00_tour-checkpoint.ipynb": GOOD}, 0, 0, ""),
    "whole work folder": (
        {f"w/exercises/{NAME}": STUBS, f"w/solutions/{NAME}": SOLUTION,
         f"w/notebooks/{NAME}": LESSON},
        *(0, 0, "not started yet"),
    ),
    "own module": (
        {NAME: notebook("from mine import move_rows"), "mine.py": f"{SETUP}\n{RIGHT_1}".encode()},
        *(1, 1, ""),
    ),
    "own package": (
        {NAME: notebook("from lib.mine import move_rows"),
         "lib/mine.py": f"{SETUP}\nopen('ids.txt')\n{RIGHT_1}".encode(), "ids.txt": b""},
        *(1, 1, ""),
    ),
    "data files": ({f"ex/{NAME}": notebook(f"{LOADS}\n{RIGHT_1}"), **DATA}, 1, 1, ""),
    "zipped data, and a notebook that is run": (
        {NAME: notebook(["%run more.ipynb", f"open('a.zip'), more\n{RIGHT_1}"]),
         "a.zip": zipped({"k": b""}), "more.ipynb": bare("more = 1")},
        *(1, 1, ""),
    ),
    "text cell": (notebook([STUB_1, {"cell_type": "raw", "source": RIGHT_1}]), 0, 1, "text cell"),
    "data left at home": (notebook(f"{LOADS}\n{RIGHT_1}"), 0, 1, "files of the work folder that"),
    "lesson pasted in": (notebook([*load("notebooks")["cells"][:2], RIGHT_1]), 1, 1, ""),
    "damaged beside untouched": ({NAME: STUBS, "00_tour (1).ipynb": GOOD[:-9]}, 0, 0, "cut short"),
    "zip in a folder": ({"upload.zip": zipped({NAME: GOOD})}, 1, 1, ""),
    "zip.zip": (zipped({f"work\\exercises\\{NAME}": GOOD, f"__MACOSX/._{NAME}": b"\0"}), 1, 1, ""),
    "torn.zip": (zipped({NAME: GOOD})[:-40], 0, 0, "cut short"),
}  # fmt: skip


pytestmark = thorough  # grading the class takes a minute


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    folder, scratch = put_all(root / "交 作业", {}), put_all(root / "scratch", {})
    traces = f"!mkdir {root / 'shell'}\nopen('litter', 'w').close()"
    put_all(folder / "litter", {NAME: notebook([traces, RIGHT_1])})
    for name, (files, *_) in CLASS.items():
        if name.endswith(".zip"):
            put_all(folder, {name: files})
        else:
            put_all(folder / on_disk(name), files if isinstance(files, dict) else {NAME: files})
    before, running = snapshot(folder), set(psutil.Process().children())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tempfile, "tempdir", str(scratch))
        flags = f"--only 00,core --seed {SEED} --timeout 10 --memory 600 --jobs 3".split()
        assert cli.main(["grade", str(folder), "--out", str(root / "out"), *flags]) == 0
    left = {
        "changes": snapshot(folder) != before,
        "processes": set(psutil.Process().children()) - running,
        "files": [*scratch.iterdir(), *root.glob("shell")],
    }
    return root / "out", left


def on_disk(name):
    return name.removesuffix(".zip").replace("<", "(").replace(">", ")")


@pytest.mark.parametrize("name", CLASS)
def test_an_accident_costs_only_its_own_exercise(graded, name):
    _, first, second, words = CLASS[name]
    rows = [r for r in table(graded[0] / "grades.csv") if r["learner"].lstrip("'") == on_disk(name)]
    found = [(row["exercise"], int(row["passed"])) for row in rows]
    assert found == [(FIRST, first), (SECOND, second)], json.dumps(rows, indent=1)
    assert words in rows[0]["message"]


def test_nothing_is_changed_or_left_behind(graded):
    assert graded[1] == {"changes": False, "processes": set(), "files": []}


def test_the_summary_has_one_mark_for_each_learner(graded):
    expected = {on_disk(name): 50.0 * (case[1] + case[2]) for name, case in CLASS.items()}
    rows = table(graded[0] / "summary.csv")
    assert len(rows) == len(CLASS) + 1
    assert {r["learner"].lstrip("'"): float(r["mark"]) for r in rows} == {**expected, "litter": 100}
    assert all((graded[0] / row["feedback"]).is_file() for row in rows)
    assert [row["learner"] for row in rows if "course's solutions" in row["notes"]] == ["solution"]


def test_the_line_in_the_feedback_reproduces_the_failure(graded):
    page = (graded[0] / "feedback" / "right on seed 0.html").read_text(encoding="utf-8")
    (line,) = re.findall(r'<pre class="call">(.*?)</pre>', page)
    assert html.unescape(line) == f'check("00.1", move_rows, seed={SEED})'
    namespace = {"__name__": "__main__"}
    run_source(f"{SETUP}\n{SEED_0_ONLY}\n{CHECK_1}", namespace, "<answer>")
    with pytest.raises(CheckFailed) as failure:
        run_source(html.unescape(line), namespace, "<line>")
    assert str(failure.value) in html.unescape(page)


def test_learners_text_stays_text(graded):
    out = graded[0]
    assert (out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbflearner,exercise,passed,med")
    for name in ("grades.csv", "summary.csv"):
        assert "'=1+1 & (markup)" in {row["learner"] for row in table(out / name)}
    for path in (out / "report.html", out / "feedback" / "=1+1 & (markup).html"):
        page = path.read_text(encoding="utf-8")
        assert MARKUP in html.unescape(page)
        assert not re.search("<script|<img|https?:", page)


def test_the_report_names_each_failure_by_its_cause(graded):
    expected = {
        "wrong": "wrong result",
        "endless cell": "ran out of time",
        "endless answer": "ran out of time",
        "dead in a cell": "killed Python",
        "dead in the answer": "killed Python",
        "memory": "ran out of memory",
        "output": "printed without end",
        "input": "asks for input",
        "input in the answer": "asks for input",
        "syntax error": "raised SyntaxError",
        "broken helper": "raised SyntaxError",
        "exit in the answer": "raised SystemExit",
        "stub left below": "still raises NotImplementedError",
        "misleading words": "raised ValueError",
    }
    found = commonest_failures(graded[0] / "report.html")
    assert {name: found.get(name) for name in expected} == expected


def test_a_feedback_page_names_nobody_else(graded):
    assert "张三" in (graded[0] / "report.html").read_text(encoding="utf-8")
    assert "张三" not in (graded[0] / "feedback" / "wrong.html").read_text(encoding="utf-8")
