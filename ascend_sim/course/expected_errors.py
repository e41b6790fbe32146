"""`expect_error`: how a lesson runs a faulty kernel on purpose and carries on."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from typing import Any

from ascend_sim.course.checks.exercise import CheckFailed
from ascend_sim.diagnostics.findings import KernelError

_BOX = (
    "border-left:4px solid #D55E00;background-color:rgba(213,94,0,0.07);padding:8px 12px;"
    "margin:4px 0;white-space:pre-wrap;word-break:normal;font-size:13px"
)


@dataclass(repr=False)
class Caught:
    """The error's message, and the run up to it for the pictures in `viz`."""

    message: str = ""
    run: Any = None

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        return f'<pre style="{_BOX}">{escape(self.message)}</pre>'


@contextmanager
def expect_error(kind: str) -> Iterator[Caught]:
    """Show the `KernelError` of this kind that the block raises; "check" expects a failed check.

    Any other error is raised as usual, and so is an `AssertionError` if there is none.
    """
    from IPython.display import display

    caught = Caught()
    try:
        yield caught
    except (KernelError, CheckFailed) as error:
        if getattr(error, "kind", "check") != kind:
            raise
        caught.message = f"{type(error).__name__}: {error}"
        caught.run = error.run
        display(caught)
    else:
        raise AssertionError(
            f"expected an error of kind {kind!r}, but there was none. If you have fixed the "
            "kernel, well done: launch it without `with expect_error(...)`."
        )
