"""The language that the process speaks, and the catalogue of its translations."""

import gettext
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from ascend_sim.i18n.pseudo import PSEUDO, PseudoTranslations

LANGUAGES = ("en", "zh")
VARIABLE = "ASCEND_SIM_LANG"
DOMAIN = "ascend_sim"
LOCALE = Path(__file__).parents[1] / "locale"

_current = "en"


def language() -> str:
    return _current


def set_language(language: str) -> None:
    """Give messages, hints, pictures and controls in "zh", for Chinese, or in "en" from now on."""
    global _current
    _current = language_named(language)


def language_named(name: object) -> str:
    """Also from a locale's name, such as zh_CN.UTF-8."""
    code = re.split(r"[-_.]", name.strip().lower())[0] if isinstance(name, str) else ""
    if code not in (*LANGUAGES, PSEUDO):
        problem = translated('there is no language {name!r}; choose "zh" (中文) or "en" (English)')
        raise ValueError(problem.format(name=name))
    return code


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = _current
    set_language(language)
    try:
        yield
    finally:
        set_language(before)


def catalogue() -> gettext.NullTranslations:
    return _catalogue_of(_current)


def translated(text: str) -> str:
    """For text that has no fields, and is marked where it is written, as a hint is."""
    return text and catalogue().gettext(text)


@cache
def _catalogue_of(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    if language == PSEUDO:
        return PseudoTranslations()
    return gettext.translation(DOMAIN, LOCALE, [language])


try:
    set_language(os.environ.get(VARIABLE) or "en")
except ValueError as unknown:
    warnings.warn(f"{VARIABLE}: {unknown}", stacklevel=1)
