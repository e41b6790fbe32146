"""With no Chinese font, pictures are in English. All else stays in the chosen language."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from string import Formatter
from typing import ParamSpec, TypeVar

from ascend_sim.i18n import language, speaking
from ascend_sim.i18n.languages import LOCALE
from ascend_sim.viz.drawing import fonts
from ascend_sim.viz.drawing.text import drawable

# The English of the labels that the Chinese lessons pass. `make notebooks` writes it.
LABELS = LOCALE / "zh" / "labels.json"
_LONGEST_LABEL = 120

_Arguments = ParamSpec("_Arguments")
_Drawn = TypeVar("_Drawn")


def legible(draw: Callable[_Arguments, _Drawn]) -> Callable[_Arguments, _Drawn]:
    """For a function that only draws. One that launches would give its warnings in English."""

    @wraps(draw)
    def in_a_language_with_a_font(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Drawn:
        if language() != "en" and not fonts.chinese_font():
            # After an error it is called again, so that the error is in the reader's language.
            with suppress(Exception), speaking("en"):
                return draw(*args, **kwargs)
        return draw(*args, **kwargs)

    return in_a_language_with_a_font


def as_label(given: object) -> str:
    """A caller's label or title, ready to draw. A lesson's has an English form to fall back on."""
    text = str(given)
    return drawable(text if text.isascii() or fonts.chinese_font() else _in_english(text))


def _in_english(label: str) -> str:
    if label.isascii() or len(label) > _LONGEST_LABEL:
        return label
    for pattern, english in _labels():
        if found := pattern.fullmatch(label):
            fields = {name: _in_english(text) for name, text in found.groupdict().items()}
            return english.format_map(fields)
    return label


@cache
def _labels() -> list[tuple[re.Pattern[str], str]]:
    """The most specific first."""
    table: dict[str, str] = json.loads(LABELS.read_text(encoding="utf-8"))
    in_order = sorted(table, key=lambda chinese: -len(re.sub(r"\{\w+\}| ", "", chinese)))
    return [(_pattern(chinese), table[chinese]) for chinese in in_order]


def _pattern(template: str) -> re.Pattern[str]:
    """A message loses its space beside a field that is Chinese too."""
    pattern = ""
    for words, name, _, _ in Formatter().parse(template):
        pattern += re.escape(words).replace(r"\ ", " ?")
        if name:
            pattern += f"(?P={name})" if f"(?P<{name}>" in pattern else f"(?P<{name}>.+?)"
    return re.compile(pattern)
