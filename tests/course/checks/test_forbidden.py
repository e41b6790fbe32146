"""Each way to reach something ready-made. An answer that passed in a release still passes."""

import pytest

from ascend_sim.course import CheckFailed, check
from tests.support.answers import edited

IMPORTS = """
import ascend_sim, functools, numpy, types
from ascend_sim import hashing, ops
"""
# For each kind of answer: an exercise, the start of its definition, and a line of its body.
PLACES = {
    "function": ("04.1", "def largest_tile(", "    return ub_bytes //"),
    "host": ("16.1", "def rewired(", "    distinct, inverse"),
    "kernel": ("00.2", "@asc.jit", "    for u in"),
}
TARGETS = {
    "hashing": "hashing.fmix64(numpy.zeros(1, numpy.int64))",
    "specification": "other_spec()",
    "numpy": "numpy.sort([2, 1])",
}
# What stands above the answer, and the line in it. CALL is one of the targets.
ROUTES = {
    "direct": ("", "CALL"),
    "unreached": ("", "len('') and CALL"),
    "helper": ("def helper(): CALL", "helper()"),
    "recursive helper": ("def helper(n): return helper(n - 1) if n else CALL", "helper(1)"),
    "wrapped helper": ("@functools.lru_cache(0)\ndef helper(): CALL", "helper()"),
    "inner function": ("", "(lambda: CALL)()"),
    "closure": ("helper = (lambda inner: lambda: inner())(lambda: CALL)", "helper()"),
    "default argument": ("def helper(inner=lambda: CALL): inner()", "helper()"),
    "class": ("class Helper:\n    def go(self): CALL", "Helper().go()"),
    "dict": ("helpers = {0: lambda: CALL}", "helpers[0]()"),
}
EVERY_ROUTE = set(ROUTES)
THROUGH_GLOBALS = {"direct", "unreached", "helper", "recursive helper", "wrapped helper"}
IN_THE_CODE = THROUGH_GLOBALS | {"inner function", "closure", "class"}
REFUSED = {
    ("function", "hashing"): EVERY_ROUTE - {"unreached"},
    ("function", "specification"): {"direct", "unreached"},
    ("function", "numpy"): set(),
    ("host", "hashing"): THROUGH_GLOBALS,
    ("host", "specification"): THROUGH_GLOBALS,
    ("host", "numpy"): THROUGH_GLOBALS,
    ("kernel", "hashing"): IN_THE_CODE,
    ("kernel", "specification"): IN_THE_CODE,
    ("kernel", "numpy"): set(),
}
ONE_KEY = "(numpy.zeros(1, numpy.int64))"
SPELLINGS = [
    ("import ascend_sim.hashing as h", f"h.fmix64{ONE_KEY}", {"function", "host", "kernel"}),
    ("mix = hashing.fmix64", f"mix{ONE_KEY}", {"function", "kernel"}),
    ("", f"from ascend_sim.hashing import fmix64 as mix; mix{ONE_KEY}", {"function", "kernel"}),
    ("", f"ascend_sim.hashing.fmix64{ONE_KEY}", {"function", "kernel"}),
    ("", "ops.unique", {"kernel"}),
    ("del hashing", "from ascend_sim import hashing as h", {"kernel"}),
    ("", "import ascend_sim.ops.hashing", {"kernel"}),
    ("", "numpy.zeros(2, numpy.int32).sort()", set()),
    ("", "numpy.iinfo(numpy.int32)", set()),
    ("def unique(): numpy.sort([1])", "types.SimpleNamespace(unique=1).unique", set()),
]


def cause(kind, above, line):
    """Of the solution with these additions, which change no result. None if it passes."""
    exercise_id, start, inside = PLACES[kind]
    above = f"{IMPORTS}\ndef other_spec(): pass\n{above}\n"
    attempt = edited(exercise_id, start, above + start, inside, f"    {line}\n{inside}")
    try:
        check(exercise_id, attempt)
    except CheckFailed as failure:
        return failure.cause
    return None


@pytest.mark.parametrize(("kind", "target"), REFUSED)
def test_the_routes_that_are_refused(kind, target):
    causes = {
        route: cause(kind, *(code.replace("CALL", TARGETS[target]) for code in codes))
        for route, codes in ROUTES.items()
    }
    refusal = "host-work" if target == "numpy" else "ready-made"
    assert causes == {r: refusal if r in REFUSED[kind, target] else None for r in ROUTES}


@pytest.mark.parametrize(("above", "line", "refused"), SPELLINGS)
def test_aliases_and_late_imports(above, line, refused):
    causes = {kind: cause(kind, above, line) for kind in PLACES}
    assert causes == {kind: "ready-made" if kind in refused else None for kind in PLACES}


def test_a_method_that_calls_the_specification_is_refused():
    class Answer:
        def largest_tile(self, *arguments):
            return self.largest_tile_spec(*arguments)

    with pytest.raises(CheckFailed, match="calls largest_tile_spec"):
        check("04.1", Answer().largest_tile)


def test_an_answer_cannot_swallow_its_refusal():
    above = "def helper():\n    try: CALL\n    except Exception: pass"
    assert cause("function", above.replace("CALL", TARGETS["hashing"]), "helper()") == "ready-made"
