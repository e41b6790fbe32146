"""Why a file, or a whole folder or zip, cannot be graded."""

from enum import Enum

from ascend_sim.i18n import N_

_CHECKPOINT = N_("An earlier save may be in the folder .ipynb_checkpoints beside the original.")


class Defect(Enum):
    """Each has its sentences, in which `file` is the name of what has the defect."""

    LINK = N_("{file} is a link or a device, which is not followed.")
    UNREADABLE = N_("{file} cannot be read ({reason}).")
    TOO_LARGE = N_("{file} is over the limit of {limit} MB.")
    TOO_MANY_FILES = N_("{file} holds over {limit:,} files.")
    TOO_MANY_ZIPS = N_("{file} is in a zip that holds over {limit:,} MB of zips. Unpack that.")
    TOO_DEEP = N_("{file} is inside {limit} other zips, and was not opened.")
    OTHER_ARCHIVE = N_("{file} is an archive that was not opened, as only zips are.")
    NO_NOTEBOOK = N_("{file} holds no notebook.")
    DAMAGED_ZIP = N_("{file} is cut short, damaged or not a zip.")
    PASSWORD = N_("{file} needs a password.")
    LARGE_NOTEBOOK = TOO_LARGE + N_("Clear its outputs, and save it again.")
    LARGE_ATTACHMENT = TOO_LARGE + N_("A notebook that uses it is graded without it.")
    EMPTY = N_("{file} is empty.") + _CHECKPOINT
    NOT_JSON = N_("{file} is cut short or damaged (it is not valid JSON).") + _CHECKPOINT
    NOT_A_NOTEBOOK = N_("{file} is not a Jupyter notebook of format 4.")
    TOO_MANY_CELLS = N_("{file} has {count:,} cells, and the limit is {limit:,}.")
    TOO_MUCH_CODE = N_("{file} has over {limit:,} characters of code.")


class Unusable(Exception):
    """`facts` are the fields of the cause's sentences."""

    def __init__(self, cause: Defect, **facts: object) -> None:
        super().__init__(cause.name)
        self.cause, self.facts = cause, facts

    def about(self, file: object) -> str:
        return self.cause.value.text({"file": file, **self.facts})
