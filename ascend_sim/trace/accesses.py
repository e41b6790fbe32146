"""The kinds of access to one element, by a SIMT thread, the scalar unit or the AI CPU."""

from enum import IntEnum

from ascend_sim.i18n import Label, Message, Np_


class AccessKind(Label):
    """The last four touch no element, but take their turn among those that do."""

    LOAD = "load"
    STORE = "store"
    VOLATILE_LOAD = "volatile load"  # not prose
    VOLATILE_STORE = "volatile store"  # not prose
    GET_VALUE = "get_value"
    SET_VALUE = "set_value"
    ATOMIC_ADD = "atomic_add"
    ATOMIC_CAS = "atomic_cas"
    ATOMIC_EXCH = "atomic_exch"
    ATOMIC_MAX = "atomic_max"
    ATOMIC_MIN = "atomic_min"
    ATOMIC_LOAD = "atomic_load"
    ATOMIC_STORE = "atomic_store"
    FETCH_ADD = "fetch_add"
    SYNCTHREADS = "syncthreads"
    THREADFENCE = "threadfence"
    DCCI = "dcci"
    DCCI_ALL = "dcci all"  # not prose


_K = AccessKind
LOADS = frozenset({_K.LOAD, _K.VOLATILE_LOAD, _K.GET_VALUE, _K.ATOMIC_LOAD})
STORES = frozenset({_K.STORE, _K.VOLATILE_STORE, _K.SET_VALUE, _K.ATOMIC_STORE})
READ_MODIFY_WRITES = frozenset(
    {_K.ATOMIC_ADD, _K.ATOMIC_CAS, _K.ATOMIC_EXCH, _K.ATOMIC_MAX, _K.ATOMIC_MIN, _K.FETCH_ADD}
)
ATOMICS = READ_MODIFY_WRITES | {_K.ATOMIC_LOAD, _K.ATOMIC_STORE}

# The others are the names of calls.
_IN_WORDS: dict[str, Message] = {
    _K.LOAD: Np_("of one element", "load"),
    _K.STORE: Np_("of one element", "store"),
    _K.VOLATILE_LOAD: Np_("of one element", "volatile load"),
    _K.VOLATILE_STORE: Np_("of one element", "volatile store"),
}


def in_words(op: str) -> str | Message:
    """What a sentence calls the `op` of an access or an instruction."""
    return _IN_WORDS.get(op, op)


class Mode(IntEnum):
    """What a thread's access did to its element, as races are judged. One bit each."""

    NONE = 0
    READ = 1
    WRITE = 2
    POLL = 4  # a volatile load, or a CAS that fails
    UPDATE = 8  # a volatile store, or any other atomic


READ, WRITE, POLL, UPDATE = Mode.READ, Mode.WRITE, Mode.POLL, Mode.UPDATE
WRITES = WRITE | UPDATE
PLAIN = READ | WRITE
