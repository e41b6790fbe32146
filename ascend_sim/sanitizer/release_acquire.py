"""What a thread has learnt from others, through a fence and then an atomic or volatile write.

A full clock for each of a hundred thousand threads would not fit, and nearly all would never be
read. So news is passed on as links, and is unpacked only as far as a question needs.
"""

from __future__ import annotations

from dataclasses import dataclass

# Who did it (a thread, all the threads of a call, or a block's pipe), and when.
Fact = tuple[object, int]


@dataclass(eq=False, slots=True, repr=False)
class News:
    """Each doer's work up to that time is complete, and so is all that `earlier` tells of."""

    facts: tuple[Fact, ...]
    earlier: tuple[News, ...]


def joined(*news: News | None) -> News | None:
    parts = tuple(dict.fromkeys(filter(None, news)))
    return News((), parts) if len(parts) > 1 else next(iter(parts), None)


class Hearsay:
    """One listener's news. `all` is what it can pass on."""

    __slots__ = ("_heard", "_known", "_unread", "all")

    def __init__(self) -> None:
        self.all: News | None = None
        self._heard: set[News] = set()
        self._unread: list[News] = []
        self._known: dict[object, int] = {}

    def hear(self, news: News | None) -> None:
        if news is not None and news is not self.all and news not in self._heard:
            self._heard.add(news)
            self._unread.append(news)
            self.all = News((), (self.all, news)) if self.all else news

    def confirms(self, *claims: Fact) -> bool:
        """Is any one of these known to be complete? The latest news is read first."""
        known = self._known
        while not any(known.get(doer, -1) >= time for doer, time in claims):
            if not self._unread:
                return False
            news = self._unread.pop()
            for doer, time in news.facts:
                known[doer] = max(known.get(doer, -1), time)
            self._unread += [part for part in news.earlier if part not in self._heard]
            self._heard.update(news.earlier)
        return True
