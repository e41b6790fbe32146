"""Advice for the Python errors that come from guessing at the kernel language."""

from difflib import get_close_matches
from types import ModuleType

from ascend_sim.diagnostics.findings import KernelError
from ascend_sim.i18n import N_, Message

_MISSING_CALLS = {
    **{
        name: N_(
            "There is no form for a number: fill a scratch tensor with asc.duplicate, and use "
            "asc.{call}.",
            call=call,
        )
        for name, call in {"ors": "bitwise_or", "xors": "bitwise_xor", "divs": "div"}.items()
    },
    "subs": N_("To subtract a number, use asc.adds with its negative."),
    "xor": N_("XOR of two tensors is asc.bitwise_xor."),
    **dict.fromkeys(
        ("mod", "mods", "rem"),
        N_(
            "The vector unit has no remainder: mask with asc.ands, or divide, multiply and "
            "subtract."
        ),
    ),
}
_CONVERT_TENSOR = N_("Convert a tensor with asc.cast(dst, src, round_mode, count).")
_CONVERT_SCALAR = N_("Convert a typed scalar with value.cast(asc.uint64).")
_MISSING_METHODS = {
    ("Scalar", "astype"): _CONVERT_SCALAR,
    ("Scalar", "reinterpret_cast"): _CONVERT_SCALAR,
    ("LocalTensor", "cast"): _CONVERT_TENSOR,
    ("LocalTensor", "astype"): _CONVERT_TENSOR,
    ("LocalTensor", "view"): N_("For another view of the same bytes, use tensor.reinterpret_cast."),
}
WRAP_ADDRESS = N_("Write `t = asc.GlobalTensor()`, and then `t.set_global_buffer(address, n)`.")


def annotate(error: Exception, where: Message) -> None:
    """Add to a Python error in a kernel who met it, and the likely cure."""
    if not isinstance(error, KernelError):
        error.add_note(str(where))
        if cure := advice(error):
            error.add_note(str(N_("Cure: {text}", text=cure)))


def advice(error: Exception) -> Message | None:
    if not isinstance(error, AttributeError) or error.name is None:
        return None
    owner, name = error.obj, error.name
    home = owner.__name__ if isinstance(owner, ModuleType) else type(owner).__module__
    if not home.startswith("ascend_sim"):
        return None
    if type(owner).__name__ == "GlobalAddress":
        only_address = N_("Inside a kernel an array is only an address. A SIMT thread uses p[i].")
        return only_address + WRAP_ADDRESS
    if isinstance(owner, ModuleType) and name in _MISSING_CALLS:
        return _MISSING_CALLS[name]
    close = get_close_matches(name, [known for known in dir(owner) if known[0] != "_"], 1)
    guess = N_("Did you mean `{name}`?", name=close[0]) if close else None
    return _MISSING_METHODS.get((type(owner).__name__, name), guess)
