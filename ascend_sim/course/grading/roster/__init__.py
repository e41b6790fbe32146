"""Whose work is whose: the learners among the submissions, and the class list."""

from ascend_sim.course.grading.roster.attendance import absentees
from ascend_sim.course.grading.roster.reading import Roster, read_roster
from ascend_sim.course.grading.submissions import Submission

__all__ = ["Roster", "Submission", "absentees", "read_roster"]
