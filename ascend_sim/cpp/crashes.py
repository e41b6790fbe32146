"""Findings for what would kill a native process. `native/crashes.h` reports the causes."""

import re
from typing import Any

from ascend_sim.cpp.line_table import Position
from ascend_sim.cpp.names import Names
from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import HOST_MEMORY_FAULTS, KILLED, NO_COMPILE
from ascend_sim.i18n import N_, Message
from ascend_sim.runtime.actor import Words

_ADDRESSED = ("pointer", "host-pointer")  # the causes that come with an address
_UNSET_HALVES = (0xFEFEFEFE, 0xAAAAAAAA)  # what g++ and clang fill a new variable with
NULL_PAGE = 1 << 16
_FAULTS = N_("the kernel stops with an AI Core exception, or reaches other data silently.")
_UNDEFINED = N_("the result is undefined.")

# Each cause with its kind, the names of the facts that come with it, and its words.
_CAUSES: dict[str, tuple[Kind, tuple[str, ...], Words]] = {
    "pointer": (
        Kind.CRASH,
        ("address",),
        (
            N_("a pointer leads to the address {address:#x}, where it cannot be used."),
            _FAULTS,
            N_(
                "check where the pointer comes from, and each offset that is added to it. A write "
                "past the end of a local array may also have damaged it."
            ),
        ),
    ),
    "null": (
        Kind.CRASH,
        (),
        (
            N_("a null pointer is used."),
            _FAULTS,
            N_(
                "give the pointer a value first. If it is a parameter, pass an array for it. "
                "GetTPipePtr() is null until the kernel has made its TPipe."
            ),
        ),
    ),
    "unset-pointer": (
        Kind.CRASH,
        (),
        (
            N_("a pointer is used before it has been given a value."),
            _FAULTS,
            N_("set it first. A member such as `TPipe *pipe` is usually set at the top of Init."),
        ),
    ),
    "host-pointer": (
        Kind.CRASH,
        (),
        (
            N_("a kernel uses an address that is in none of its arrays in GM."),
            HOST_MEMORY_FAULTS,
            N_(
                "give it only addresses from its own parameters. A program must get those from "
                "aclrtMalloc."
            ),
        ),
    ),
    "stack": (
        Kind.CRASH,
        (),
        (
            N_("the stack overflows."),
            N_("a core's stack is far smaller still, so the kernel overwrites other data."),
            N_("end the recursion, or keep a large local array in a TBuf."),
        ),
    ),
    "division": (
        Kind.CRASH,
        (),
        (
            N_("an integer is divided by zero."),
            _UNDEFINED,
            N_("test the divisor first. If it comes from the tiling data, check that it is set."),
        ),
    ),
    "quotient": (
        Kind.CRASH,
        (),
        (
            N_("the lowest number of a signed type is divided by -1, and the result does not fit."),
            _UNDEFINED,
            N_("cast to a wider type first, or test for -1."),
        ),
    ),
    "host-call": (
        Kind.UNSUPPORTED,
        (),
        (
            N_("a kernel makes a call or a launch that only the host can make."),
            NO_COMPILE,
            N_("move it to the host's code, and pass what the kernel needs as an argument."),
        ),
    ),
    "shift": (
        Kind.OPERAND,
        ("amount", "bits"),
        (
            N_("a value of {bits} bits is shifted by {amount} bits."),
            _UNDEFINED,
            N_("shift by less than {bits}, or cast to a wider type first, as in 1ULL << n."),
        ),
    ),
    "negative-shift": (
        Kind.OPERAND,
        ("amount",),
        (
            N_("a value is shifted by {amount} bits."),
            _UNDEFINED,
            N_("a shift cannot be negative: shift in the other direction."),
        ),
    ),
    "index": (
        Kind.BOUNDS,
        ("index", "array"),
        (
            N_("{array} is indexed with {index}."),
            N_("nothing guards an array's ends, so another variable is read or overwritten."),
            N_("test the index first. If the index is right, make the array longer."),
        ),
    ),
    "return": (
        Kind.CRASH,
        (),
        (
            N_("a function that should return a value ends without one."),
            N_("the behaviour is undefined: the compiler may drop the code that leads here."),
            N_("add a return statement, or declare the function void."),
        ),
    ),
    "assertion": (
        Kind.CRASH,
        ("condition", "message"),
        (
            N_("the assertion `{condition}` fails.") + N_("{message}"),
            N_("the kernel stops there, unless assertions are switched off for that build."),
            Message(),
        ),
    ),
    "abort": (
        Kind.CRASH,
        (),
        (
            N_("the code stops itself, with abort, a trap or an exception that nothing catches."),
            N_("the kernel stops with an AI Core exception."),
            Message(),
        ),
    ),
    "exit": (
        Kind.CRASH,
        (),
        (
            N_("the code calls exit."),
            N_("it does not compile: a kernel has no process to end."),
            N_("return from the function."),
        ),
    ),
    "resources": (
        Kind.CRASH,
        (),
        (
            N_("this computer gives the kernel's process no more memory or threads."),
            N_("this is a limit of the simulator's computer, and not of the chip."),
            N_("use smaller arrays or fewer blocks, or close other programs."),
        ),
    ),
    "ended": (
        Kind.CRASH,
        (),
        (
            N_("the process has ended at some point after this line, and has given no cause."),
            _FAULTS,
            N_(
                "look for a store through an invalid pointer. Or the computer may have run out of "
                "memory."
            ),
        ),
    ),
    "silent": (
        Kind.STEP_LIMIT,
        (),
        (
            N_("at some point after this line, the code waits for something that never comes."),
            KILLED,
            N_("a kernel cannot sleep, read input or take a lock of the host's."),
        ),
    ),
}


def is_null(cause: str, *values: Any) -> bool:
    return cause == "null" or (cause in _ADDRESSED and values[0] < NULL_PAGE)


def described(
    names: Names, at: Position, cause: str, *values: Any
) -> tuple[Kind, Words, dict[str, object]]:
    """A finding's kind, words and facts."""
    if is_null(cause, *values):
        cause = "null"
    if cause in _ADDRESSED and values[0] >> 32 in _UNSET_HALVES:
        cause = "unset-pointer"
    if cause == "shift" and values[0] < 0:
        cause = "negative-shift"
    if cause == "index":
        values = values[0], _array(names.indexed(at), values[1])
    kind, fields, words = _CAUSES[cause]
    return kind, words, dict(zip(fields, values, strict=False))


def _array(name: str | None, type_name: str) -> Message:
    array = N_("`{name}`", name=name) if name else N_("an array")
    if length := re.search(r"\[(\d+)\]", type_name):
        return N_("{array}, whose length is {length},", array=array, length=length[1])
    return array
