"""Answers that a learner might give. Each module lists those of one lesson, or of the drills.

WRONG holds (id, attempt, words that the failure must have), and RIGHT holds (id, attempt, medal).
An attempt is a whole cell, or a list [old, new, old, new, ...] of changes to the solution's cell.
"""

import importlib
import pkgutil
from collections import Counter

import pytest

from tests.support.thorough import thorough


def listed(name):
    modules = pkgutil.iter_modules(__path__, f"{__name__}.")
    return [row for each in modules for row in getattr(importlib.import_module(each.name), name)]


def cases(name, quick):
    """For `parametrize`. Only `make test-full` goes beyond the first `quick` of each exercise."""
    seen = Counter()
    for row in listed(name):
        seen[row[0]] += 1
        marks = [thorough] * (seen[row[0]] > quick)
        yield pytest.param(*row, marks=marks, id=f"{row[0]}-{seen[row[0]]}")
