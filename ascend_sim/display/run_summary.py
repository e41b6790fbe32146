"""The compact profile that a `Run` displays as."""

from collections.abc import Mapping, Sequence

from ascend_sim.display.html import templates
from ascend_sim.display.palette import PIPE_COLOURS

PIPE_TITLES = {
    "scalar": "S (scalar)",
    "mte2": "MTE2 (copy in)",
    "vec": "V (vector)",
    "mte3": "MTE3 (copy out)",
}
_BAR_CELLS = 30


def as_text(
    headline: str, ratios: Mapping[str, float], notes: Sequence[str], warnings: Sequence[str] = ()
) -> str:
    rows = []
    for pipe, title in PIPE_TITLES.items():
        bar = "#" * round(ratios[pipe] * _BAR_CELLS)
        rows.append(f"  {title:<16}{bar:<{_BAR_CELLS}}{ratios[pipe]:5.0%} busy")
    return "\n".join([headline, *rows, *notes, *warnings])


def as_html(
    headline: str, ratios: Mapping[str, float], notes: Sequence[str], warnings: Sequence[str] = ()
) -> str:
    bars = [(title, PIPE_COLOURS[pipe], ratios[pipe]) for pipe, title in PIPE_TITLES.items()]
    template = templates("ascend_sim.display").get_template("run.html")
    return template.render(
        headline=headline, bars=bars, cells=_BAR_CELLS, notes=notes, warnings=warnings
    )
