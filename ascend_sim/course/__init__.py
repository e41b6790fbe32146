"""The course around the simulator: exercise checks, hints and the learner's work folder."""

from ascend_sim.course.checking import check, hint
from ascend_sim.course.exercise import CheckFailed

__all__ = ["CheckFailed", "check", "hint"]
