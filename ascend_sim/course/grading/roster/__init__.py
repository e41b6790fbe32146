"""The class list: who should have handed something in, and whose each submission is."""

from ascend_sim.course.grading.roster.attendance import absentees
from ascend_sim.course.grading.roster.people import Person
from ascend_sim.course.grading.roster.reading import read_roster, roster_notes
from ascend_sim.course.grading.submissions import Submission

__all__ = ["Person", "Submission", "absentees", "read_roster", "roster_notes"]
