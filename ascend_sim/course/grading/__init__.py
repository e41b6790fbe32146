"""Grading: run a learner's notebooks with the course's own checks, and report the outcomes."""
