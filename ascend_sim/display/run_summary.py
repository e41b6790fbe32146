"""The compact profile that a `Run` displays as."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ascend_sim.display.html import templates
from ascend_sim.display.palette import PIPE_COLOURS
from ascend_sim.i18n import N_, pad_right, tr

# In a browser, a Chinese character is not exactly two columns wide. The bars line up in any font,
# and with no style sheet, because the four translations have equally many wide characters.
PIPE_TITLES = {
    "scalar": N_("S (scalar)"),
    "mte2": N_("MTE2 (copy in)"),
    "vec": N_("V (vector)"),
    "mte3": N_("MTE3 (copy out)"),
}
_TITLE_COLUMNS = 16
_BAR_CELLS = 30


class _Bar(NamedTuple):
    title: str
    colour: str
    filled: int
    share: str


def as_text(
    headline: str, ratios: Mapping[str, float], notes: Sequence[str], warnings: Sequence[str] = ()
) -> str:
    rows = [f"  {bar.title}{'#' * bar.filled:<{_BAR_CELLS}}{bar.share}" for bar in _bars(ratios)]
    return "\n".join([headline, *rows, *notes, *warnings])


def as_html(
    headline: str, ratios: Mapping[str, float], notes: Sequence[str], warnings: Sequence[str] = ()
) -> str:
    template = templates("ascend_sim.display").get_template("run.html")
    return template.render(
        headline=headline, bars=_bars(ratios), cells=_BAR_CELLS, notes=notes, warnings=warnings
    )


def _bars(ratios: Mapping[str, float]) -> list[_Bar]:
    return [
        _Bar(
            pad_right(str(title), _TITLE_COLUMNS),
            PIPE_COLOURS[pipe],
            round(ratios[pipe] * _BAR_CELLS),
            tr("{share:5.0%} busy", share=ratios[pipe]),
        )
        for pipe, title in PIPE_TITLES.items()
    ]
