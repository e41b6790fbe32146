"""How much a submission may hold and use."""

from dataclasses import dataclass

MB = 2**20

NOTEBOOK_BYTES = 100 * MB  # with its outputs
ATTACHMENT_BYTES = 50 * MB  # a module or a data file
SUBMISSION_BYTES = 400 * MB  # read from one learner's folder or zip, once unpacked
FILES = 5000  # in one learner's folder or zip
CLASS_FILES = 100_000  # in a folder or zip that may hold a whole class
INNER_ZIP_BYTES = 1000 * MB  # of the zips within zips there, which are kept in memory
ZIP_DEPTH = 4
FOLDERS_UP = 3  # from a notebook to a file that it names
CELLS = 1000
CODE_CHARACTERS = 1_000_000  # in a notebook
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
