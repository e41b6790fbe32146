"""A likely cause that many exercises share: a store whose length counts elements, and not bytes."""

from ascend_sim.course.checks import judging
from ascend_sim.course.checks.exercise import Array
from ascend_sim.course.checks.kernels import Trial
from ascend_sim.i18n import N_
from ascend_sim.trace.pipes import MTE2, MTE3
from ascend_sim.trace.records import Copy


def short_store(got: Array, trial: Trial) -> str | None:
    """For a kernel that loads all its inputs, but stores too few bytes for each element."""
    copies = [each for each in judging.last_run().trace if isinstance(each, Copy)]
    loaded, stored = (
        sum(each.work.length * each.work.rows for each in copies if each.pipe == pipe)
        for pipe in (MTE2, MTE3)
    )
    loads_all = loaded >= sum(array.nbytes for array in trial.arrays.values())
    if not (loads_all and 0 < stored < got.nbytes and stored % got.size == 0):
        return None
    cause = N_(
        "it stores only {stored:,} B, but the output has {size:,} B. The length in "
        "DataCopyExtParams is in bytes, so multiply the count by {item}, the size of one {dtype}.",
        stored=stored,
        size=got.nbytes,
        item=got.itemsize,
        dtype=got.dtype.name,
    )
    return str(cause)
