"""Characters that look like C++'s own, as a Chinese keyboard or a web page gives them."""

import re
import unicodedata

from ascend_sim.cpp.sources import Source

_NO_CODE = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'""", re.DOTALL)
# Unicode itself knows the full-width forms and the spaces.
_LOOK_ALIKES = dict(zip("“”‘’。、【】《》–—−×", "\"\"''.,[]<>---*", strict=True))


def meant_by(character: str) -> str | None:
    """The ASCII for it, which is empty for one that cannot be seen."""
    if character.isascii():
        return None
    if unicodedata.category(character) == "Cf":
        return ""
    meant = _LOOK_ALIKES.get(character) or unicodedata.normalize("NFKC", character)
    return meant if meant.isascii() else None


def look_alikes(source: Source) -> dict[int, str]:
    """Those outside comments and strings, by line."""
    code = _NO_CODE.sub(lambda text: "\n" * text[0].count("\n"), "\n".join(source.lines))
    found = {
        number: "".join(each for each in dict.fromkeys(line) if meant_by(each) is not None)
        for number, line in enumerate(code.split("\n"), 1)
    }
    return {number: characters for number, characters in found.items() if characters}
