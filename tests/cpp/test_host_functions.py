"""A function without `__aicore__` gets a warning if a kernel calls it, and only then."""

import pytest

from ascend_sim import cpp

CLASS = """class K {
public:
    %s inline void Init() { n = Twice(1); }
private:
    %s inline int Twice(int a) { return 2 * a; }
    int n;
};"""
MARK = "__aicore__"

# The code above the kernel, the kernel's body, and the names in the warning.
CASES = {
    "helper": ("inline int One() { return 1; }", "int n = One();", "One"),
    "template": ("template <class T>\nT One() { return 1; }", "One<int>();", "One"),
    "methods": (CLASS % ("", ""), "K op; op.Init();", "Init, Twice"),
    "inner method": (CLASS % (MARK, ""), "K op; op.Init();", "Twice"),
    "in a comment": ("// __aicore__\nvoid Rest(GM_ADDR x) {}", "Rest(nullptr);", "Rest"),
    "all marked": (CLASS % (MARK, MARK), "K op; op.Init();", None),
    "line above": (f"{MARK}\ninline void Rest() {{}}", "Rest();", None),
    "macro": (f"#define CORE {MARK} inline\nCORE void Rest() {{}}", "Rest();", None),
    "constexpr": ("constexpr int One() { return 1; }", "int n = One();", None),
    "host only": ("int One() { return 1; }\nint Two() { return 2 * One(); }", "", None),
    "overload": (f"void Rest(int) {{}}\n{MARK} void Rest() {{}}", "Rest();", None),
    "our name": ("int GetBlockIdx(int n) { return n; }", "GetBlockIdx();", None),
    "our method": ("struct Host { void Reset() {} };", "TPipe pipe; pipe.Reset();", None),
    "hidden": ("void rest() {}", "auto rest = [] {}; rest();", None),
    "declared": (f"struct K {{ {MARK} void Go(); }};\nvoid K::Go() {{}}", "K k; k.Go();", None),
}


@pytest.mark.parametrize("case", CASES)
def test_a_function_that_is_not_marked(case):
    above, body, names = CASES[case]
    head = '#include "kernel_operator.h"\nusing namespace AscendC;'
    run = cpp.compile(f"{head}\n{above}\n__global__ __vector__ void k() {{ {body} }}").k[2]()
    assert [each.facts["names"] for each in run.warnings] == [names] * bool(names)
    for warning in run.warnings:
        assert warning.kind == "undocumented" and "__aicore__ inline" in warning.cure
        assert names.partition(",")[0] in warning.lines[0][1].text
