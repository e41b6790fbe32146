"""Lesson 02's sums over the lines of a profile."""

import ascend_sim as asc


def share_of_time(run: asc.Run, *texts: str) -> float:
    """The share of the kernel's busy cycles that the lines with any of these texts take."""
    lines = run.profile.lines
    chosen = (line for line in lines if any(text in line.site.text for text in texts))
    return sum(line.total_cycles for line in chosen) / sum(line.total_cycles for line in lines)
