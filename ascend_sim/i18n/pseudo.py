"""A language for tests: English in full-width letters, so that untranslated text stands out."""

import re
from gettext import NullTranslations

PSEUDO = "pseudo"

# Fields, markup and character references are matched only to be passed over.
_LETTER = re.compile(r"\{\{|\{[^{}]*\}|%\(\w+\)[a-z]|%[a-z]|</?\w[^<>]*>|&\w+;|([A-Za-z])")
_TO_FULL_WIDTH = ord("Ａ") - ord("A")


class PseudoTranslations(NullTranslations):
    def gettext(self, message: str) -> str:
        return _LETTER.sub(lambda m: chr(ord(m[1]) + _TO_FULL_WIDTH) if m[1] else m[0], message)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self.gettext(msgid1 if n == 1 else msgid2)

    def pgettext(self, context: str, message: str) -> str:
        return self.gettext(message)
