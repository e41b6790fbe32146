"""One module per lesson, each with a list `EXERCISES`. They hold no answers."""

import importlib
import pkgutil
from functools import cache

from ascend_sim.course.checks.exercise import Exercise


@cache
def catalogue() -> dict[str, Exercise]:
    """Every exercise by id, gathered from the `EXERCISES` of each lesson's module."""
    found: list[Exercise] = []
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        found += importlib.import_module(module.name).EXERCISES
    return {exercise.id: exercise for exercise in sorted(found, key=lambda e: e.id)}
