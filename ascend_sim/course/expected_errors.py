"""`expect_error`: how a lesson runs a faulty kernel on purpose and carries on."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ascend_sim.course.checks.cpp_answers import is_compile_error
from ascend_sim.course.checks.exercise import CheckFailed
from ascend_sim.diagnostics.findings import KernelError
from ascend_sim.display.html import templates
from ascend_sim.i18n import N_


@dataclass(repr=False)
class Caught:
    """The error's message, and the run up to it for the pictures in `viz`."""

    message: str = ""
    run: Any = None

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        return templates("ascend_sim.display").get_template("error.html").render(text=self.message)


@contextmanager
def expect_error(kind: str) -> Iterator[Caught]:
    """Show the `KernelError` of this kind that the block raises; "check" expects a failed check.

    "compile-error" expects a `cpp.CompileError`. Any other error is raised as usual, and so is an
    `AssertionError` if there is none.
    """
    from IPython.display import display

    caught = Caught()
    try:
        yield caught
    except Exception as error:
        if _kind_of(error) != kind:
            raise
        caught.message = f"{type(error).__name__}: {error}"
        caught.run = getattr(error, "run", None)
        display(caught)
    else:
        problem = N_(
            "expected an error of kind {kind!r}, but there was none. If you have fixed the "
            "kernel, well done: launch it without `with expect_error(...)`."
        )
        raise AssertionError(problem.text({"kind": kind}))


def _kind_of(error: Exception) -> str | None:
    if isinstance(error, KernelError | CheckFailed):
        return getattr(error, "kind", "check")
    return "compile-error" if is_compile_error(error) else None
