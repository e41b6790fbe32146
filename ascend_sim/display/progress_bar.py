"""Progress bars. tqdm is imported late, as most programs show none."""

import sys
from typing import TYPE_CHECKING, NoReturn, TypeAlias

from ascend_sim.i18n import Np_, tr

if TYPE_CHECKING:
    from tqdm import tqdm

ProgressBar: TypeAlias = "tqdm[NoReturn]"


def notebook_bar(total: int, label: str = "", *, shown: bool = True) -> ProgressBar:
    """On stdout, and the same text in every run, as a notebook saves it."""
    from tqdm import tqdm

    count = tr("{done} of {total}", done="{n}", total=total)  # tqdm fills in {n}
    return tqdm(
        total=total,
        desc=label,
        bar_format="[{bar:30}] " + count + " {desc}" * bool(label),
        ascii=" #",
        file=sys.stdout,
        ncols=100,
        mininterval=0,
        miniters=1,
        disable=not (shown and total),
    )


def command_bar(total: int) -> ProgressBar:
    """On stderr, with the time left. In a log, it is drawn only twice a minute."""
    from tqdm import tqdm

    interval = 0.1 if sys.stderr.isatty() else 30
    unit = str(Np_("what a progress bar counts in a second", "notebook"))
    return tqdm(total=total, unit=unit, mininterval=interval, miniters=1, disable=not total)
