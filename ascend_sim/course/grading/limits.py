"""How much a submission may hold and use."""

from dataclasses import dataclass

MB = 2**20

NOTEBOOK_BYTES = 100 * MB  # with its outputs
SUBMISSION_BYTES = 400 * MB  # read from one folder or zip, once unpacked
FILES = 5000
CELLS = 1000
CODE_CHARACTERS = 1_000_000  # in a notebook, and in a .py file beside it
COPIES = 4  # of one lesson's notebook
PRINTED_CHARACTERS = 10_000_000  # by one cell or check
MESSAGE_CHARACTERS = 4000
RESTARTS = 10  # for one notebook
TIMEOUTS_PER_NOTEBOOK = 12  # a notebook's time in all, as a multiple of a cell's


@dataclass(frozen=True)
class Limits:
    """The two that an instructor can change: a cell's or a check's time, and a kernel's memory."""

    seconds: float = 30
    memory_mb: int = 2048
