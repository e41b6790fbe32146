"""Jinja2 templates, in which every value is escaped and `trans` blocks are translated."""

from functools import cache
from typing import TYPE_CHECKING

from ascend_sim.i18n.languages import catalogue, language, translated

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def templates(package: str) -> "Environment":
    """Those in a package's `templates` folder."""
    import jinja2  # here, as most launches are never shown

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.i18n"],
    )
    environment.policies["ext.i18n.trimmed"] = True
    environment.globals["language"] = language
    # Each call asks for the catalogue, as the language can change.
    environment.install_gettext_callables(  # type: ignore[attr-defined]
        translated,
        lambda singular, plural, count: catalogue().ngettext(singular, plural, count),
        pgettext=lambda context, text: catalogue().pgettext(context, text),
        newstyle=True,
    )
    return environment
