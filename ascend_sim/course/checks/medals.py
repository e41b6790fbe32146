"""Medals for the modelled time of a right answer."""

import ascend_sim as asc
from ascend_sim.aicpu.run import CpuRun
from ascend_sim.course.checks.exercise import Cause, CheckFailed, CycleBudget, Passed


def award(passed: Passed, budget: CycleBudget) -> tuple[str, str]:
    """The medal, and a report of the time. An answer that is too slow for bronze fails."""
    run = passed.run
    factors = {"bronze": budget.bronze, "silver": budget.silver, "gold": budget.gold}
    limits = {medal: int(factor * budget.reference_cycles) for medal, factor in factors.items()}
    listed = ", ".join(
        f"{medal} {limit:,} ({limit / run.chip.clock_mhz:,.1f} µs)"
        for medal, limit in limits.items()
    )
    report = (
        f"It takes {run.cycles:,} modelled cycles ({run.duration_us:,.1f} µs) with {passed.case}.\n"
        f"The limits are: {listed}."
    )
    if won := [medal for medal, limit in limits.items() if run.cycles <= limit]:
        return won[-1], report

    picture, bottleneck = 'viz.waterfall({"mine": last_run()})', ""
    if isinstance(run, CpuRun):
        picture = "viz.shard_timeline(last_run())"
    elif isinstance(run, asc.Run):
        picture = "viz.line_costs(last_run())"
        bottleneck = f"\n{run.profile.verdict}" if run.partition.first_simt_call else ""
    raise CheckFailed(
        f"Its results are right, but it takes too long. {report} "
        f"To see where the time goes, try {picture}.{bottleneck}",
        cause=Cause.TOO_SLOW,
        run=run,
    )
