"""The course around the simulator: exercise checks, hints and the learner's work folder."""

from ascend_sim.course.checking import check, hint
from ascend_sim.course.checks.exercise import CheckFailed
from ascend_sim.course.checks.judging import last_run, last_schedule
from ascend_sim.course.expected_errors import expect_error
from ascend_sim.course.notebook_progress import progress
from ascend_sim.course.operator_projects import OperatorProject
from ascend_sim.course.quizzes import quiz

__all__ = [
    "CheckFailed",
    "OperatorProject",
    "check",
    "expect_error",
    "hint",
    "last_run",
    "last_schedule",
    "progress",
    "quiz",
]
