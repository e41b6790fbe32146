"""The kernel language's named constants, spelled as in Ascend C."""

from enum import Enum, auto
from typing import TypeVar

from ascend_sim.i18n import N_, listed
from ascend_sim.trace.pipes import MTE2, MTE3, S, V

_E = TypeVar("_E", bound=Enum)


class TPosition(Enum):
    """What a buffer is for. All three positions lie in UB."""

    VECIN = auto()
    VECOUT = auto()
    VECCALC = auto()


class HardEvent(Enum):
    """`A_B` is a flag that pipe A sets and pipe B waits for."""

    MTE2_V = (MTE2, V)
    V_MTE2 = (V, MTE2)
    V_MTE3 = (V, MTE3)
    MTE3_V = (MTE3, V)
    MTE2_MTE3 = (MTE2, MTE3)
    MTE3_MTE2 = (MTE3, MTE2)
    S_V = (S, V)
    V_S = (V, S)
    S_MTE2 = (S, MTE2)
    MTE2_S = (MTE2, S)
    S_MTE3 = (S, MTE3)
    MTE3_S = (MTE3, S)


class PipeID(Enum):
    """Which pipe `pipe_barrier` holds."""

    PIPE_S = S
    PIPE_V = V
    PIPE_MTE2 = MTE2
    PIPE_MTE3 = MTE3
    PIPE_ALL = -1


class RoundMode(Enum):
    """How `cast` rounds: RINT to the nearest, ties to even; ROUND, ties away from zero."""

    CAST_NONE = auto()
    CAST_RINT = auto()
    CAST_FLOOR = auto()
    CAST_CEIL = auto()
    CAST_ROUND = auto()
    CAST_TRUNC = auto()
    CAST_ODD = auto()


class CMPMODE(Enum):
    """Which comparison `compare` makes."""

    LT = auto()
    GT = auto()
    EQ = auto()
    LE = auto()
    GE = auto()
    NE = auto()


class SelMode(Enum):
    """How `select` reads its mask: on and on, or (CMPMASK_SPR) the first repeat's bits again."""

    VSEL_CMPMASK_SPR = auto()
    VSEL_TENSOR_SCALAR_MODE = auto()
    VSEL_TENSOR_TENSOR_MODE = auto()


class MaskMode(Enum):
    """What a mask means: the lanes of each repeat, or (COUNTER) the elements of a whole call."""

    NORMAL = auto()
    COUNTER = auto()


class ReduceOrder(Enum):
    """What a repeat's maximum or minimum is stored with, and in which order."""

    ORDER_VALUE_INDEX = auto()
    ORDER_INDEX_VALUE = auto()
    ORDER_ONLY_VALUE = auto()
    ORDER_ONLY_INDEX = auto()


class CacheLine(Enum):
    """How much of the scalar cache `data_cache_clean_and_invalid` reaches."""

    SINGLE_CACHE_LINE = auto()
    ENTIRE_DATA_CACHE = auto()


class DcciDst(Enum):
    """Which memory's lines `data_cache_clean_and_invalid` reaches. Only GM is cached here."""

    CACHELINE_ALL = auto()
    CACHELINE_OUT = auto()


class CacheMode(Enum):
    """Whether a tensor's copies go through L2."""

    CACHE_MODE_DISABLE = auto()
    CACHE_MODE_NORMAL = auto()


def require_enum(enum: type[_E], value: object, name: str) -> _E:
    """Check that an argument is one of an enumeration's constants."""
    if not isinstance(value, enum):
        problem = N_("{name} must be one of asc.{enum}'s {choices}, not {given!r}", given=value)
        facts = {"name": name, "enum": enum.__name__, "choices": listed(enum.__members__)}
        raise TypeError(problem.text(facts))
    return value
