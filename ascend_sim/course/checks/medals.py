"""Medals for the modelled time of a right answer."""

import ascend_sim as asc
from ascend_sim.aicpu.run import CpuRun
from ascend_sim.course.checks.cpp_answers import refuse_scalar_work
from ascend_sim.course.checks.exercise import Cause, CheckFailed, CycleBudget, Passed
from ascend_sim.course.checks.first_timing import BRONZE_LIMITS, as_first_timed
from ascend_sim.diagnostics.phrases import UNCHARGED
from ascend_sim.i18n import N_, Np_, joined, listed, tr
from ascend_sim.runtime.settings import Simulation

MEDAL_NAMES = {
    "bronze": Np_("medal", "bronze"),
    "silver": Np_("medal", "silver"),
    "gold": Np_("medal", "gold"),
}
_LIMIT = N_("{medal} {cycles:,} ({us:,.1f} µs)")


def award(exercise_id: str, passed: Passed, budget: CycleBudget) -> tuple[str, str]:
    """The medal, and a report of the time. An answer that is too slow for bronze fails."""
    run = passed.run
    if in_cpp := [each for each in _launches(run) if not each.charges_arithmetic]:
        refuse_scalar_work(in_cpp, passed.elements, budget.scalar_accesses)
    factors = {"bronze": budget.bronze, "silver": budget.silver, "gold": budget.gold}
    limits = {medal: int(factor * budget.reference_cycles) for medal, factor in factors.items()}
    report = tr(
        "It takes {cycles:,} modelled cycles ({us:,.1f} µs) with {case}.\n"
        "The limits are: {limits}.",
        cycles=run.cycles,
        us=run.duration_us,
        case=passed.case,
        limits=listed(
            _LIMIT.given(medal=MEDAL_NAMES[medal], cycles=limit, us=limit / run.chip.clock_mhz)
            for medal, limit in limits.items()
        ),
    )
    if in_cpp:
        report += f"\n{UNCHARGED}"
    if won := [medal for medal, limit in limits.items() if run.cycles <= limit]:
        return won[-1], report
    if _earned_bronze_when_first_timed(exercise_id, run):
        kept = N_("It keeps bronze, because it met the limit with the costs of the first release.")
        return "bronze", f"{report}\n{kept}"

    picture, bottleneck = 'viz.waterfall({"mine": last_run()})', ""
    if isinstance(run, CpuRun):
        picture = "viz.shard_timeline(last_run())"
    elif isinstance(run, asc.Run):
        picture = "viz.line_costs(last_run())"
        bottleneck = f"\n{run.profile.verdict}" if run.partition.first_simt_call else ""
    problem = tr("Its results are right, but it takes too long.")
    advice = tr("To see where the time goes, try {call}.", call=picture)
    raise CheckFailed(joined(problem, report, advice) + bottleneck, cause=Cause.TOO_SLOW, run=run)


def _launches(timed: asc.Run | Simulation) -> list[asc.Run]:
    return timed.runs if isinstance(timed, Simulation) else [timed]


def _earned_bronze_when_first_timed(exercise_id: str, timed: asc.Run | Simulation) -> bool:
    if exercise_id not in BRONZE_LIMITS:
        return False
    us = sum(
        run.duration_us if isinstance(run, CpuRun) else as_first_timed(run).duration_ns / 1000
        for run in _launches(timed)
    )
    return round(us * timed.chip.clock_mhz) <= BRONZE_LIMITS[exercise_id]
