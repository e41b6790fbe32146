"""Advice for the Python errors that come from guessing at the kernel language."""

from difflib import get_close_matches
from types import FrameType, ModuleType

import numpy as np

from ascend_sim.diagnostics.findings import KernelError
from ascend_sim.frontend.python import brackets, missing_names
from ascend_sim.frontend.python.dataflow import Node, Op
from ascend_sim.frontend.python.frames import is_learners
from ascend_sim.frontend.python.scopes import UNKNOWN, Scope
from ascend_sim.i18n import N_, Message, tr

_CONVERT_TENSOR = N_("Convert a tensor with asc.cast(dst, src, round_mode, count).")
_CONVERT_SCALAR = N_("Convert a typed scalar with value.cast(asc.uint64).")
_MISSING_METHODS = {
    ("Scalar", "astype"): _CONVERT_SCALAR,
    ("Scalar", "reinterpret_cast"): _CONVERT_SCALAR,
    ("LocalTensor", "cast"): _CONVERT_TENSOR,
    ("LocalTensor", "astype"): _CONVERT_TENSOR,
    ("LocalTensor", "view"): N_("For another view of the same bytes, use tensor.reinterpret_cast."),
}
_FOR_SCALARS = N_(
    "On a typed scalar use Python's operators, min, max, abs, `a if c else b` and value.cast(...)."
)
_FOR_TENSORS = N_(
    "On a tensor in UB use vector calls, such as asc.add, asc.mins and asc.reduce_sum. Its length "
    "is get_size(), and an element is get_value(i)."
)
_FOR_POINTERS = N_("Through an address take one element at a time, as in p[i].")
_NO_NUMPY = _FOR_SCALARS + _FOR_TENSORS
_NOT_FOR_NUMPY = N_(
    "NumPy runs only on the host, and cannot compute with a kernel's typed scalars or tensors. Use "
    "Python's operators, min and max, or the vector calls."
)
_LIKE_ARRAYS = {
    "Scalar": _FOR_SCALARS,
    **dict.fromkeys(("LocalTensor", "GlobalTensor"), _FOR_TENSORS),
    **dict.fromkeys(("UbAddress", "Pointer"), _FOR_POINTERS),
    "Tensor": N_("A tensor of the AI CPU has get_data(), num_elements() and get_tensor_shape()."),
}
WRAP_ADDRESS = N_("Write `t = asc.GlobalTensor()`, and then `t.set_global_buffer(address, n)`.")


def annotate(error: Exception, where: Message) -> None:
    """Add to a Python error in a kernel who met it, and the likely cure."""
    if not isinstance(error, KernelError):
        error.add_note(str(where))
        if isinstance(error, AttributeError) and error.name and _is_ours(error.obj):
            _explain_member(error, error.name)
        if (cure := advice(error)) is _NO_NUMPY:
            # Its own message speaks only of ufuncs.
            error.args = (str(_NOT_FOR_NUMPY),)
        if cure:
            error.add_note(tr("Fix: {text}", text=cure))


def advice(error: Exception) -> Message | None:
    cure, step, failed = None, error.__traceback__, None
    while step and isinstance(error, TypeError | AttributeError):
        failed, step = step if is_learners(step.tb_frame) else failed, step.tb_next
    if failed:
        cure = for_operands(failed.tb_frame, failed.tb_lasti, isinstance(error, TypeError))
    if isinstance(error, AttributeError) and error.name:
        return cure or _for_attribute(error.obj, error.name)
    return cure


def for_operands(frame: FrameType, offset: int, or_numpy: bool = False) -> Message | None:
    """For an operation that has failed in this frame."""
    scope = Scope.of(frame)
    if not (failed := scope.graph.at.get(offset)):
        return None
    if cure := brackets.among_operands(scope, failed):
        return cure
    return _NO_NUMPY if or_numpy and _mixes_in_numpy(scope, failed) else None


def _mixes_in_numpy(scope: Scope, failed: Node) -> bool:
    """NumPy has good messages of its own, as long as it is given nothing of the device's."""
    if failed.op not in (Op.CALL, Op.OPERATOR):
        return False
    operands = [scope.value(node) for node in failed.inputs]
    if isinstance(operands[0], np.ufunc) and any(operand is UNKNOWN for operand in operands):
        return True
    sources = [scope.value(source) for source in failed.sources() - {failed}]
    of_numpy = sources
    if failed.op is Op.CALL:
        of_numpy = [scope.value(source) for source in failed.inputs[0].sources()]
    return any(
        value is np or isinstance(value, np.ufunc | np.ndarray) for value in of_numpy
    ) and any(type(value).__name__ in (*_LIKE_ARRAYS, "GlobalAddress") for value in sources)


def _is_ours(owner: object) -> bool:
    kind = owner if isinstance(owner, type) else type(owner)
    home = owner.__name__ if isinstance(owner, ModuleType) else kind.__module__
    return home.startswith("ascend_sim")


def _explain_member(error: AttributeError, name: str) -> None:
    if reason := missing_names.for_member(error.obj, name):
        # Without its name, the error gets no guess at a typo, from Python or from `advice`.
        error.args, error.name = (missing_names.with_reason(error, reason),), None


def _for_attribute(owner: object, name: str) -> Message | None:
    if not _is_ours(owner):
        return None
    if type(owner).__name__ == "GlobalAddress":
        only_address = N_("Inside a kernel an array is only an address. A SIMT thread uses p[i].")
        return only_address + WRAP_ADDRESS
    close = get_close_matches(name, [known for known in dir(owner) if known[0] != "_"], 1)
    guess = N_("Did you mean `{name}`?", name=close[0]) if close else None
    kind = type(owner).__name__
    if kind in _LIKE_ARRAYS and hasattr(np.ndarray, name):
        guess = N_("That is NumPy's, and a kernel has no NumPy.") + _LIKE_ARRAYS[kind]
    return _MISSING_METHODS.get((kind, name), guess)
