"""The compact profile that a `Run` displays as."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape

# From Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
PIPE_COLOURS = {"scalar": "#CC79A7", "mte2": "#0072B2", "vec": "#009E73", "mte3": "#E69F00"}
PIPE_TITLES = {
    "scalar": "S (scalar)",
    "mte2": "MTE2 (copy in)",
    "vec": "V (vector)",
    "mte3": "MTE3 (copy out)",
}
_BAR_CELLS = 30


def as_text(headline: str, ratios: Mapping[str, float], notes: Sequence[str]) -> str:
    rows = []
    for pipe, title in PIPE_TITLES.items():
        bar = "#" * round(ratios[pipe] * _BAR_CELLS)
        rows.append(f"  {title:<16}{bar:<{_BAR_CELLS}}{ratios[pipe]:5.0%} busy")
    return "\n".join([headline, *rows, *notes])


def as_html(headline: str, ratios: Mapping[str, float], notes: Sequence[str]) -> str:
    """Bars are coloured text, which survives in an untrusted notebook and in a plain viewer."""
    rows = []
    for pipe, title in PIPE_TITLES.items():
        filled = round(ratios[pipe] * _BAR_CELLS)
        bar = f'<span style="color:{PIPE_COLOURS[pipe]}">{"■" * filled}</span>'
        track = f'<span style="color:#D0D0D0">{"■" * (_BAR_CELLS - filled)}</span>'
        rows.append(f"{title:<16}{bar}{track}{ratios[pipe]:5.0%} busy")
    lines = [f"<b>{escape(headline)}</b>", *rows, *map(escape, notes)]
    return '<pre style="white-space:pre-wrap">' + "\n".join(lines) + "</pre>"
