"""One module per lesson, with the hints and the judge of each exercise. They hold no answers."""

import importlib
import pkgutil
from functools import cache

from ascend_sim.course.checks.exercise import Exercise


@cache
def catalogue() -> dict[str, Exercise]:
    """Every exercise by id, gathered from the lessons' modules."""
    found: list[Exercise] = []
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        defined = vars(importlib.import_module(module.name)).values()
        found += [value for value in defined if isinstance(value, Exercise)]
    return {exercise.id: exercise for exercise in sorted(found, key=lambda e: e.id)}
