"""Lesson 18: an operator project. A tiling function, a prototype, a tolerance, and all of them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

import ascend_sim as asc
from ascend_sim.course.checks import judging
from ascend_sim.course.checks.comparing import Tolerance
from ascend_sim.course.checks.exercise import (
    Answer,
    Array,
    CheckFailed,
    Level,
    Passed,
    exercise,
    hints,
)
from ascend_sim.course.checks.forbidden import AnswerKind
from ascend_sim.course.checks.kernels import OUTPUT, Trial, kernel_trials
from ascend_sim.course.checks.launches import check_launches
from ascend_sim.course.checks.short_stores import short_store
from ascend_sim.course.checks.techniques import vector_unit
from ascend_sim.diagnostics.findings import WarningKind
from ascend_sim.i18n import N_, Nn_
from ascend_sim.runtime.settings import Settings, Simulation, using
from ascend_sim.trace.pipes import MTE3
from ascend_sim.trace.records import Copy, VectorCall

_CHUNK_BYTES, _SECTOR_BYTES, _LEAST_OF_UB = 4096, 512, 0.9
_ADAGRAD_TOLERANCE = Tolerance(absolute=1e-5, relative=1e-3)
_CELU_TOLERANCES = {"float16": Tolerance(1e-3, 1e-3), "float32": Tolerance(1e-4, 1e-4)}
_VECTORS_FROM, _CORES_FROM, _LARGEST_SHARE = 1000, 1_000_000, 0.05


def _operator_trial(
    arguments: dict[str, Any], y: Array, chip: str, tolerance: float | Tolerance = 0
) -> Trial:
    x = arguments["x"]
    array = N_("{dtype} of shape {shape}", dtype=x.dtype.name, shape=x.shape)
    attributes = [f"{name} = {v}" for name, v in arguments.items() if not np.ndim(v)]
    name = N_("{case}, on the {chip}", case=judging.as_a_case([array, *attributes]), chip=chip)
    return Trial(arguments, {"y": y}, chip=chip, tolerance=tolerance, name=name)


def _stores(run: asc.Run) -> list[Copy]:
    return [each for each in run.trace if isinstance(each, Copy) and each.pipe == MTE3]


def _bytes_stored(run: asc.Run) -> Counter[int]:
    """By each block."""
    stored = Counter(dict.fromkeys(range(run.blocks), 0))
    for each in _stores(run):
        stored[each.block] += each.work.length * each.work.rows
    return stored


def _has_gaps() -> bool:
    return any(each.kind == WarningKind.UNWRITTEN for each in judging.last_run().warnings)


def _no_warnings(launches: Simulation, trial: Trial) -> str | None:
    has_one = any(run.warnings for run in launches.runs)
    return str(N_("It must run with no warning.")) if has_one else None


def _lost_precision(got: Array, trial: Trial) -> str | None:
    """From the size of the first error, and the vector calls that the latest launch made."""
    (expected,) = trial.expected.values()
    assert isinstance(trial.tolerance, Tolerance)
    first = np.flatnonzero(trial.tolerance.misses(got, expected))[0]
    found, wanted = float(got.flat[first]), float(expected.flat[first])
    is_near = abs(found - wanted) <= 0.02 * (1 + abs(wanted))
    calls = [each for each in judging.last_run().trace if isinstance(each, VectorCall)]
    if is_near and any(call.op in ("reciprocal", "rsqrt") for call in calls):
        cause = N_(
            "Reciprocal and Rsqrt are estimates, with about 8 correct bits in any type. Use Div, "
            "and Sqrt if you need a root."
        )
    elif not any(call.op != "cast" and call.work.dtype is asc.float16 for call in calls):
        return None
    elif is_near:
        cause = N_(
            "the steps are computed in float16, and each one rounds to 11 bits. Compute in "
            "float32, and round once at the end."
        )
    else:
        cause = N_(
            "a value in between is too large or too small for float16, and becomes infinity or "
            "0. Compute in float32."
        )
    return str(cause)


def _a_block_for_each_chunk(launches: Simulation, trial: Trial) -> str | None:
    chunks = -(-trial.arguments["x"].nbytes // _CHUNK_BYTES)
    blocks, cores = launches.runs[0].blocks, launches.chip.cores
    if blocks == min(chunks, cores):
        return None
    complaint = N_(
        "It launches {blocks}, and should launch {wanted}: the data has {chunks} of 4,096 B, and "
        "this chip has {cores} cores.",
        blocks=Nn_("{count} block", "{count} blocks", blocks),
        wanted=min(chunks, cores),
        chunks=Nn_("{count} chunk", "{count} chunks", chunks),
        cores=cores,
    )
    return str(complaint)


def _even_shares_of_chunks(launches: Simulation, trial: Trial) -> str | None:
    shares = list(_bytes_stored(launches.runs[0]).values())
    chunks = [-(-share // _CHUNK_BYTES) for share in shares]
    if max(chunks) - min(chunks) > 1:
        complaint = N_(
            "One block has {most:,} chunks, and another has {least:,}. They may differ by only 1.",
            most=max(chunks),
            least=min(chunks),
        )
    elif uneven := [share for share in shares[:-1] if share % _CHUNK_BYTES]:
        complaint = N_(
            "A share has {size:,} B, which is not a whole number of chunks of 4,096 B.",
            size=uneven[0],
        )
    else:
        return None
    return str(complaint)


def _large_aligned_tiles(launches: Simulation, trial: Trial) -> str | None:
    (run,) = launches.runs
    stores, used = _stores(run), sum(buffer.size for buffer in run.buffers[0])
    if len(stores) > run.blocks and used < _LEAST_OF_UB * run.chip.ub_bytes:
        complaint = N_(
            "A share needs several tiles, but the buffers use only {used:,} B of the {size:,} B "
            "of UB. They must use at least 90%.",
            used=used,
            size=run.chip.ub_bytes,
        )
    elif any((each.work.start - stores[0].work.start) % _SECTOR_BYTES for each in stores):
        complaint = N_(
            "A tile has {size:,} B, which is not a multiple of 512 B.",
            size=max(each.work.length for each in stores),
        )
    else:
        return None
    return str(complaint)


def _shares_too_short(got: Array, trial: Trial) -> str | None:
    cause = N_(
        "the shares do not cover the whole length. Round the number of chunks up, give the spare "
        "chunks to the full blocks, and count every field in elements."
    )
    return str(cause) if _has_gaps() else None


@exercise("18.1", "A tiling function", level=Level.EXTRA, minutes=15, cpp=True)
@hints(
    "Work in chunks first: how many there are, how many blocks, and how many chunks each block "
    "gets. Change to elements only when you fill in the fields.",
    "With 100 chunks on 48 blocks, 100 / 48 is 2 and 100 % 48 is 4. So 4 full blocks take 3 chunks "
    "each, and the other 44 take 2.",
    "`fullBlocks` is `chunks % blocks`, `tailShare` is `chunks / blocks * chunk`, and `fullShare` "
    "is one chunk more. One buffer has `ubBytes / 6 / 512 * 512` bytes. Divide that by the size of "
    "the type to get `tile`. Call `SetBlockDim` too.",
)
def _weigh(answer: Answer, seed: int) -> Passed:
    rng = np.random.default_rng(seed)

    def trial(n: int, dtype: str, chip: str = "910B") -> Trial:
        x, w = (rng.integers(-40, 41, (2, n), np.int8) / np.float32(8)).astype(dtype)
        return _operator_trial({"x": x, "w": w}, x * w, chip)

    trials = [
        trial(1, "float32"),
        trial(1024, "float32"),
        trial(1025, "float32"),
        trial(2048, "float16"),
        trial(5000, "float16"),
        trial(48 * 1024, "float32"),
        trial(48 * 1024 + 1, "float32"),
        trial(100_003, "float16", "910B4"),
        trial(int(rng.integers(100_000, 200_000)), "float32"),
        trial(800_001, "float32", "950"),
        trial(1_000_003, "float16"),
    ]
    rules = [_a_block_for_each_chunk, _even_shares_of_chunks, _large_aligned_tiles]
    return check_launches(
        answer, AnswerKind.KERNEL, trials, seed, rules=rules, explain=_shares_too_short
    )


def _require_refusal(answer: Answer, shape: tuple[int, ...], dim: int) -> None:
    x = np.ones(shape, np.float32)
    case = _operator_trial({"x": x, "dim": dim}, x, "910B").name
    with judging.trying(case), using(Settings()), asc.simulate("910B"):
        try:
            answer(x, dim=dim)
        except asc.KernelError as error:
            if error.kind == "operand" and error.run is None:
                return
        problem = N_(
            "That dimension has an odd length, so it has no two halves. InferShape must return "
            "GRAPH_FAILED, so that the kernel is not launched."
        )
        raise CheckFailed(str(problem))


def _wrong_shape(got: Array, trial: Trial) -> str | None:
    if got.shape == trial.expected["y"].shape:
        return None
    if got.shape in ((), trial.arguments["x"].shape):
        cause = N_(
            "InferShape does not give the output its new shape. Set it through the pointer, "
            "gert::Shape *y = context->GetOutputShape(0); A variable without the * is only a copy."
        )
    else:
        cause = N_(
            "InferShape must copy the input's shape, and halve only dimension `dim`. Check the "
            "default of `dim` too, and what you do if it is negative."
        )
    return str(cause)


@exercise("18.2", "A prototype and its shapes", level=Level.EXTRA, minutes=10, cpp=True)
@hints(
    "The prototype is like the lesson's, with two types. An integer attribute ends in `.Int(-1)`, "
    "where the lesson has `.Float(1.0)`. Register the two functions too.",
    "In `InferShape`, first copy the input's shape to the output. Then change one dimension of the "
    "output. The tiling function shows how to read `dim`, and what to do if it is negative.",
    "After `gert::Shape *y = context->GetOutputShape(0);` and `*y = *context->GetInputShape(0);`, "
    "return `GRAPH_FAILED` if `y->GetDim(dim) % 2 != 0`. Otherwise call "
    "`y->SetDim(dim, y->GetDim(dim) / 2)`.",
)
def _reglu(answer: Answer, seed: int) -> Passed:
    rng = np.random.default_rng(seed)

    def trial(shape: tuple[int, ...], dtype: str, **attributes: int) -> Trial:
        x = (rng.integers(-40, 41, shape) / 8).astype(dtype)
        gate, value = np.split(x, 2, attributes.get("dim", -1))
        return _operator_trial({"x": x, **attributes}, np.maximum(gate, 0) * value, "910B")

    trials = [
        trial((6,), "float32", dim=0),
        trial((3, 4), "float32", dim=1),
        trial((4, 3), "float16", dim=0),
        trial((4, 6), "float32", dim=-1),
        trial((2, 4, 6), "float16"),
        trial((3, 8, 5), "float32", dim=-2),
        trial((5, 3, 4, 2 * int(rng.integers(10, 99))), "float16", dim=3),
    ]
    passed = check_launches(
        answer, AnswerKind.KERNEL, trials, seed, rules=[_no_warnings], explain=_wrong_shape
    )
    _require_refusal(answer, (2, 5), -1)
    _require_refusal(answer, (3, 4), 0)
    return passed


def _explain_step(got: Array, trial: Trial) -> str | None:
    return short_store(got, trial) or _lost_precision(got, trial)


@exercise("18.3", "Meet the tolerance", level=Level.EXTRA, minutes=10, cpp=True)
@hints(
    "Read the failure's inputs and its error. Is the result a little wrong, or completely wrong? "
    "The kernel has one bug of each kind.",
    "One of the calls is only an estimate. Also, float16 cannot hold the square of 0.0001, or of "
    "1,000, or the number 1e-10.",
    "Add three `TBuf`s of `TILE` floats. Cast the inputs into two, with `RoundMode::CAST_NONE`. "
    "The third is for the square. Compute with `Sqrt` and `Div`, and cast the result into "
    "`result` with `RoundMode::CAST_RINT`.",
)
@kernel_trials(vector_unit, explain=_explain_step)
def _adagrad_step(rng: np.random.Generator) -> Iterator[Trial]:
    def trial(grad: Array, total: Array, blocks: int = 1) -> Trial:
        grad, total = grad.astype(np.float16), total.astype(np.float16)
        wide = grad.astype(np.float64)
        step = (wide / np.sqrt(total + wide * wide + 1e-10)).astype(np.float16)
        arguments = {"grad": grad, "total": total, "step": OUTPUT, "n": grad.size}
        return Trial(arguments, {"step": step}, blocks, chip="910B", tolerance=_ADAGRAD_TOLERANCE)

    yield trial(np.array([1, -2, 0.5]), np.array([0, 12, 0.75]))
    yield trial(np.array([0.0001, -1000, 0, 0.00001]), np.array([0, 4, 0, 0]))
    for n, blocks in ((1000, 1), (4097, 2), (50_001, 8)):
        grad = rng.choice([-1, 1], n) * 10 ** rng.uniform(-5, 3, n)
        yield trial(grad, rng.integers(0, 2, n) * 10 ** rng.uniform(-6, 4.8, n), blocks)


def _celu_of(x: Array, alpha: float, inner_alpha: float | None = None) -> Array:
    wide = x.astype(np.float64)
    below = alpha * np.expm1(np.minimum(wide, 0) / (inner_alpha or alpha))
    result: Array = (np.maximum(wide, 0) + below).astype(x.dtype)
    return result


def _celu_mistake(got: Array, trial: Trial) -> str | None:
    x, y, alpha = trial.arguments["x"], trial.expected["y"], trial.arguments.get("alpha", 1.0)
    if (got.shape, got.dtype) != (y.shape, y.dtype):
        return str(N_("shape inference must give y the shape and the type of x."))
    tolerance = _CELU_TOLERANCES[x.dtype.name]
    missed = tolerance.misses(got, y)
    if _has_gaps():
        cause = N_(
            "some elements are never written. The shares must cover the whole length, and a tail "
            "needs DataCopyPad, whose length is in bytes."
        )
    elif not tolerance.misses(got, _celu_of(x, 1.0)).any():
        cause = N_("it always uses α = 1. Pass the attribute to the kernel in the tiling data.")
    elif not tolerance.misses(got, _celu_of(x, alpha, inner_alpha=1.0)).any():
        cause = N_("x must be divided by α before Exp.")
    elif (x[missed] > 0).all() and not np.isfinite(got[missed].astype(np.float32)).any():
        cause = N_("Exp of a large x is infinity. Give Exp only min(x, 0).")
    elif (x[missed] > 0).all():
        cause = N_("only positive inputs are wrong. For them, the part with Exp must be 0.")
    elif precision := _lost_precision(got, trial):
        return precision
    elif "alpha" not in trial.arguments:
        cause = N_("this call gives no α, so its default in the prototype must be 1.")
    else:
        cause = N_("a step of the formula is missing, or a call writes over a value still needed.")
    return str(cause)


def _uses_vector_calls(launches: Simulation, trial: Trial) -> str | None:
    return vector_unit(launches.runs[0], trial) if trial.elements >= _VECTORS_FROM else None


def _uses_the_cores(launches: Simulation, trial: Trial) -> str | None:
    (run,) = launches.runs
    largest = max(_bytes_stored(run).values()) / trial.expected["y"].nbytes
    if run.blocks > run.chip.cores:
        complaint = N_(
            "It launches {blocks:,} blocks, but this chip has {cores} cores. Ask the platform.",
            blocks=run.blocks,
            cores=run.chip.cores,
        )
    elif trial.elements >= _CORES_FROM and largest > _LARGEST_SHARE:
        complaint = N_(
            "One block computes {share:.1%} of the elements, and the limit is 5%. Share the work "
            "among the chip's {cores} cores.",
            share=largest,
            cores=run.chip.cores,
        )
    else:
        return None
    return str(complaint)


@exercise("18.4", "A whole operator", level=Level.EXTRA, minutes=45, cpp=True)
@hints(
    "Start with the header: the length, the share, the tile and α. Then write the host's file, and "
    "then a kernel for float32 only. Run the check after each file: it tells you what is missing.",
    "Both parts of the sum need x, so compute each part in its own tensor. Compute `1 / α` on "
    "the host, and pass it in the tiling data: then `Muls` can do the division.",
    "With a float32 scratch tensor `low`: `Mins(low, x, 0.0f, count)`, `Muls` by `1.0f / alpha`, "
    "`Exp`, `Adds` of `-1.0f`, and `Muls` by `alpha`. Then `Maxs(y, x, 0.0f, count)`, and `Add`. "
    "For float16, cast before and after. Count every scratch buffer when you choose the tile.",
)
def _celu(answer: Answer, seed: int) -> Passed:
    rng = np.random.default_rng(seed)

    def trial(x: Array, dtype: str, chip: str = "910B", **attributes: float) -> Trial:
        x = x.astype(dtype)
        y = _celu_of(x, attributes.get("alpha", 1.0))
        return _operator_trial({"x": x, **attributes}, y, chip, _CELU_TOLERANCES[dtype])

    def values(*shape: int) -> Array:
        """Of either sign, from 0.001 to 60,000."""
        sizes = 10 ** rng.uniform(-3, np.log10(60_000), shape)
        return np.where(rng.random(shape) < 0.5, -sizes, sizes)

    by_hand = np.array([-3, -1, -0.5, 0, 0.5, 1, 2, 3])
    trials = [
        trial(by_hand, "float32", alpha=1.0),
        trial(by_hand, "float32", alpha=2.0),
        trial(by_hand, "float32"),
        trial(np.array([-2]), "float32", alpha=0.5),
        trial(values(3, 7), "float32", alpha=0.3),
        trial(np.r_[by_hand, 100 * by_hand], "float16", alpha=1.0),
        trial(values(17), "float16", alpha=0.5),
        trial(values(1000), "float16", alpha=12.0),
        trial(values(2, 3, 1025), "float32", alpha=12.0),
        trial(values(int(rng.integers(50_000, 100_000)) | 1), "float16", "910B4", alpha=0.1),
        trial(values(7, 142_859), "float16", alpha=3.0),
        trial(values(2_000_003), "float32", "910B4", alpha=1.5),
    ]
    rules = [_uses_vector_calls, _uses_the_cores, _no_warnings]
    return check_launches(
        answer, AnswerKind.KERNEL, trials, seed, rules=rules, explain=_celu_mistake
    )
