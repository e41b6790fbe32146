"""What a thread learns from others, through a fence and then an atomic or volatile write.

A full vector clock for each of a hundred thousand threads would not fit, and nearly all would never
be read. So a release passes on links, and they are merged only as far as a question needs.
"""

from __future__ import annotations

from dataclasses import dataclass

# An agent (a thread, all the threads of a call, or a block's pipe), and a time on its clock.
Epoch = tuple[object, int]


@dataclass(eq=False, slots=True, repr=False)
class ReleaseSet:
    """Each agent's work up to its epoch is complete, and so is all that `earlier` covers."""

    epochs: tuple[Epoch, ...]
    earlier: tuple[ReleaseSet, ...]


def joined(*releases: ReleaseSet | None) -> ReleaseSet | None:
    parts = tuple(dict.fromkeys(filter(None, releases)))
    return ReleaseSet((), parts) if len(parts) > 1 else next(iter(parts), None)


class LazyVectorClock:
    """All that one agent has acquired. `acquired` is what it can release in turn."""

    __slots__ = ("_merged", "_seen", "_unmerged", "acquired")

    def __init__(self) -> None:
        self.acquired: ReleaseSet | None = None
        self._seen: set[ReleaseSet] = set()
        self._unmerged: list[ReleaseSet] = []
        self._merged: dict[object, int] = {}

    def acquire(self, release: ReleaseSet | None) -> None:
        if release is not None and release is not self.acquired and release not in self._seen:
            self._seen.add(release)
            self._unmerged.append(release)
            self.acquired = ReleaseSet((), (self.acquired, release)) if self.acquired else release

    def covers(self, *epochs: Epoch) -> bool:
        """Is any one of these known to be complete? The latest release is merged first."""
        merged = self._merged
        while not any(merged.get(agent, -1) >= time for agent, time in epochs):
            if not self._unmerged:
                return False
            release = self._unmerged.pop()
            for agent, time in release.epochs:
                merged[agent] = max(merged.get(agent, -1), time)
            self._unmerged += [part for part in release.earlier if part not in self._seen]
            self._seen.update(release.earlier)
        return True
