"""Advice for the Python errors that come from guessing at the kernel language."""

from __future__ import annotations

from difflib import get_close_matches
from types import ModuleType

from ascend_sim.diagnostics.findings import KernelError

_BY_TENSOR = "has no form for a number: fill a scratch tensor with asc.duplicate, and use"
_MISSING_CALLS = {
    "ors": f"OR {_BY_TENSOR} asc.bitwise_or.",
    "xors": f"XOR {_BY_TENSOR} asc.bitwise_xor.",
    "divs": f"Division {_BY_TENSOR} asc.div.",
    "subs": "To subtract a number, use asc.adds with its negative.",
    "xor": "XOR of two tensors is asc.bitwise_xor.",
    **dict.fromkeys(
        ("mod", "mods", "rem"),
        "The vector unit has no remainder: mask with asc.ands, or divide, multiply and subtract.",
    ),
}
_CONVERT_TENSOR = "Convert a tensor with asc.cast(dst, src, round_mode, count)."
_CONVERT_SCALAR = "Convert a typed scalar with value.cast(asc.uint64)."
_MISSING_METHODS = {
    ("Scalar", "astype"): _CONVERT_SCALAR,
    ("Scalar", "reinterpret_cast"): _CONVERT_SCALAR,
    ("LocalTensor", "cast"): _CONVERT_TENSOR,
    ("LocalTensor", "astype"): _CONVERT_TENSOR,
    ("LocalTensor", "view"): "For another view of the same bytes, use tensor.reinterpret_cast.",
}
_WRAP = "Write `t = asc.GlobalTensor()`, and then `t.set_global_buffer(address, n)`."
_TYPE_ERRORS = {
    "GlobalTensor.__init__": _WRAP,
    "GlobalTensor.set_global_buffer() missing": _WRAP,
    "'DataType' object is not callable": f"{_CONVERT_SCALAR} Make one with asc.number(1, dtype).",
}


def annotate(error: Exception, who: str) -> None:
    """Add to a Python error in a kernel who met it, and the likely cure."""
    if not isinstance(error, KernelError):
        error.add_note(f"(in {who} of the kernel)")
        if cure := advice(error):
            error.add_note(f"Cure: {cure}")


def advice(error: Exception) -> str | None:
    if isinstance(error, TypeError):
        return next((cure for sign, cure in _TYPE_ERRORS.items() if sign in str(error)), None)
    if not isinstance(error, AttributeError) or error.name is None:
        return None
    owner, name = error.obj, error.name
    home = owner.__name__ if isinstance(owner, ModuleType) else type(owner).__module__
    if not home.startswith("ascend_sim"):
        return None
    if type(owner).__name__ == "GlobalAddress":
        return (
            f"Inside a kernel an array is only an address. A SIMT thread uses p[i]. Else: {_WRAP}"
        )
    if isinstance(owner, ModuleType) and name in _MISSING_CALLS:
        return _MISSING_CALLS[name]
    close = get_close_matches(name, [known for known in dir(owner) if known[0] != "_"], 1)
    guess = f"Did you mean `{close[0]}`?" if close else None
    return _MISSING_METHODS.get((type(owner).__name__, name), guess)
