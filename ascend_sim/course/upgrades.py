"""Bringing a work folder's files up to date, except those that the learner has changed."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ascend_sim.course import choosing_language, origins
from ascend_sim.course.errors import os_reason
from ascend_sim.course.originals import course_files, fresh_copy, original
from ascend_sim.course.origins import file_digest
from ascend_sim.course.whole_files import add_file, displace_file, replace_file
from ascend_sim.i18n import LANGUAGES


@dataclass(frozen=True)
class Changes:
    """What became of each file. Those `outdated` and `stuck` are among those `kept`."""

    copied: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # changed by the learner and by the course
    stuck: dict[str, str] = field(default_factory=dict)  # why each could not be replaced


class Upgrade:
    """Compares the files in `folder` with the course's in `source`, by default in its language."""

    def __init__(
        self, folder: Path, source: Path, with_solutions: bool, edition: str | None = None
    ) -> None:
        self._folder, self._source = folder, source
        names = course_files(source, with_solutions)
        edition = edition or choosing_language.of_a_folder(folder) or "en"
        self.originals = {name: original(source, name, edition) for name in names}
        self._fresh = {name: fresh_copy(self.originals[name], with_solutions) for name in names}
        self._newest = {name: file_digest(name, self._fresh[name]) for name in names}
        self._origins = origins.recall(folder, course_files(source))
        self._unchanged: dict[str, bytes] = {}  # what each file holds that may be replaced
        self._due = [name for name in names if not os.path.lexists(folder / name)]
        for name in names:
            self._compare(name)

    def _compare(self, name: str) -> None:
        path = self._folder / name
        with suppress(OSError):  # what cannot be read may be anything, so it stays
            if path.is_file() and not path.is_symlink():
                digest = file_digest(name, content := path.read_bytes())
                if digest == self._newest[name]:
                    self._origins[name] = [digest]
                elif digest in self._origins[name] or digest in self._other_forms(name):
                    self._origins[name], self._unchanged[name] = [digest], content
                    self._due.append(name)

    def _other_forms(self, name: str) -> set[str]:
        """As a release gave it, or in another language. The folder's record may have been lost."""
        others = {original(self._source, name, each) for each in LANGUAGES} - {self.originals[name]}
        return origins.released(name).union(*(_digests(name, path) for path in others))

    def outdated(self) -> list[str]:
        """The files that the learner has changed, and of which the course has a newer version."""
        return [name for name in self._fresh if name not in self._due and self._is_behind(name)]

    def _is_behind(self, name: str) -> bool:
        started_from = set(self._origins[name])
        if started_from == {self._newest[name]}:
            return False
        return not started_from or not started_from <= _digests(name, self.originals[name])

    def apply(self) -> Changes:
        # Both versions are recorded first, so that an interruption leaves no file unknown.
        self._record({name: [*self._origins[name], self._newest[name]] for name in self._due})
        changes = Changes()
        for name in self._fresh:
            if name in self._due and self._deliver(name, changes):
                self._origins[name] = [self._newest[name]]
                (changes.refreshed if name in self._unchanged else changes.copied).append(name)
            else:
                changes.kept.append(name)
                if name not in changes.stuck and self._is_behind(name):
                    changes.outdated.append(name)
        self._record({})
        return changes

    def restore(self, name: str) -> Path | None:
        """Put a fresh copy in place, and return the path to which the learner's own was moved."""
        path = self._folder / name
        kept = displace_file(
            path, self._fresh[name], lambda n: path.with_suffix(f".mine-{n}{path.suffix}")
        )
        self._record({name: [self._newest[name]]})
        return kept

    def _deliver(self, name: str, changes: Changes) -> bool:
        path, fresh = self._folder / name, self._fresh[name]
        if name not in self._unchanged:
            return add_file(path, fresh)
        try:
            return replace_file(path, fresh, only_if_still=self._unchanged[name])
        except OSError as error:  # the old version still works, so the course can start
            changes.stuck[name] = os_reason(error)
            return False

    def _record(self, updates: origins.Origins) -> None:
        with suppress(OSError):  # without it, a later upgrade only keeps more files
            origins.remember(self._folder, self._origins | updates)


def _digests(name: str, path: Path) -> set[str]:
    """Links to the solutions, added or taken out, do not make a new version."""
    return {file_digest(name, fresh_copy(path, links)) for links in (True, False)}
