"""Is the learner's running instruction `a[i]`, or `a[i] = v`?"""

import dis
from enum import Enum, auto
from types import FrameType

from ascend_sim.frontend.python.frames import AnswersByPosition


class Subscript(Enum):
    READ = auto()
    WRITE = auto()


class Subscripts:
    """`running()` gives the `Subscript`, or None for any other instruction."""

    def __init__(self) -> None:
        self.running = AnswersByPosition(_subscript_at).now


def _subscript_at(frame: FrameType) -> Subscript | None:
    step = [step for step in dis.get_instructions(frame.f_code) if step.offset <= frame.f_lasti][-1]
    if step.opname == "STORE_SUBSCR":
        return Subscript.WRITE
    # From Python 3.14 on, a subscript is one of the binary operators.
    reads = step.opname == "BINARY_SUBSCR" or (step.opname, step.argrepr) == ("BINARY_OP", "[]")
    return Subscript.READ if reads else None
