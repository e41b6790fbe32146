"""Finding the text that bypassed translation, in what was said in the pseudo-locale."""

import re

_CODE = re.compile(r"`[^`\n]*`|:  \S.*")  # a name, or a source line after its place
_ENGLISH = re.compile(
    r"(?<![\w.`'\"/-])(?:[A-Za-z][a-z]+,? [a-z]{2,}|[\d,]+ [a-z]{4,}"
    r"|the|and|an|of|to|in|is|by|at|for|from|with|not)(?![\w(`'\"=/-]|\.\w)",
    re.ASCII,
)


def english_in(text):
    """Two words together, a number with a noun, or a word that is never a name."""
    return _ENGLISH.findall(_CODE.sub("", text))
