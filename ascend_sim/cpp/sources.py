"""The learner's files, as they were when they were compiled."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ascend_sim.decoding import decode_text, detect_encoding
from ascend_sim.trace.sites import Site


@dataclass(frozen=True)
class Source:
    """One file or cell."""

    place: str  # as a finding names it
    text: str
    folder: Path | None = None  # where its `#include "..."` looks first
    encoding: str = "utf-8"  # of the file

    @classmethod
    def read(cls, path: Path) -> "Source":
        encoding = detect_encoding(data := path.read_bytes())
        return cls(path.name, decode_text(data, encoding), path.resolve().parent, encoding)

    @cached_property
    def lines(self) -> list[str]:
        """As a compiler counts them; `splitlines` knows more line ends than it does."""
        return self.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")

    def site(self, line: int) -> Site:
        text = self.lines[line - 1].strip() if 0 < line <= len(self.lines) else ""
        return Site(self.place, line, text.encode(errors="replace").decode())
