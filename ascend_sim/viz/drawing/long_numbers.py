"""Letters for numbers that are too long for their boxes, and a list of what they stand for."""

from collections.abc import Iterable
from itertools import count, product
from string import ascii_uppercase

from ascend_sim.display.palette import MUTED
from ascend_sim.i18n import N_
from ascend_sim.viz.drawing.style import LINE, MARGIN, ROOM, SMALL_POINTS, Picture
from ascend_sim.viz.drawing.text import MONO, advance

_NAMED = {2**63 - 1: "max", -(2**63): "min"}
_HEADING = N_("Letters stand for long numbers, in rising order:")


class LongNumbers:
    """Cutting such numbers short would make different ones look alike."""

    def __init__(self, values: Iterable[int], characters: int) -> None:
        long = sorted({v for v in values if len(_NAMED.get(v, str(v))) > characters})
        names = ("".join(name) for n in count(1) for name in product(ascii_uppercase, repeat=n))
        self._letters = dict(zip(long, names, strict=False))
        entries = [f"{name} = {value}" for value, name in self._letters.items()]
        width = max(map(len, entries), default=0) + 3
        columns = int(ROOM / advance("0", SMALL_POINTS, family=MONO) / width)
        self._lines = [
            "".join(entry.ljust(width) for entry in entries[first : first + columns]).rstrip()
            for first in range(0, len(entries), columns)
        ]
        self.height = LINE * (len(self._lines) + bool(entries))

    def text(self, value: int) -> str:
        return self._letters.get(value) or _NAMED.get(value, str(value))

    def explain(self, picture: Picture) -> None:
        """In the `height` inches at the foot of the picture."""
        down = picture.get_figheight() - self.height + 0.05
        if self._lines:
            picture.write(MARGIN, down, _HEADING, color=MUTED, fontsize=SMALL_POINTS)
        for row, line in enumerate(self._lines, 1):
            picture.write(MARGIN, down + LINE * row, line, family=MONO, fontsize=SMALL_POINTS)
