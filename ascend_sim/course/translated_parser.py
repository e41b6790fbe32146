"""argparse in the current language: its own words, and help that wraps double-width text."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from ascend_sim.i18n import N_, fold, translated

# argparse calls gettext for these, but Python has no catalogue of them. So they go into ours.
_WORDS_OF_ARGPARSE = (
    N_("usage: "),
    N_("options"),
    N_("positional arguments"),
    N_("show this help message and exit"),
    N_("%(prog)s: error: %(message)s\n"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("the following arguments are required: %s"),
    N_("unrecognized arguments: %s"),
    N_("expected one argument"),
    N_("ignored explicit argument %r"),
    N_("ambiguous option: %(option)s could match %(matches)s"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
)


class HelpFormatter(argparse.HelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        return fold(text, width).splitlines()

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "\n".join(indent + line for line in self._split_lines(text, width - len(indent)))


@contextmanager
def translated_argparse() -> Iterator[None]:
    usual, vars(argparse)["_"] = vars(argparse)["_"], translated
    try:
        yield
    finally:
        vars(argparse)["_"] = usual
