"""Whether a folder or zip is one learner's or a class's, judged by the names in it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import PurePosixPath

from ascend_sim.course.grading.files import MANIFEST, File
from ascend_sim.course.grading.roster.people import HAN, FileName, Person, key, people_named_in
from ascend_sim.course.grading.submissions import signature
from ascend_sim.course.grading.syllabus import lesson_named, without_lesson
from ascend_sim.course.originals import WORK_FOLDER

_CLASS = re.compile(r"(?i)(班|组|class|group|section)(作业)?[\W_]*(\d+|[a-z])?$")
_DOWNLOAD = re.compile(r"(?i)[\W\d_]*(downloads?|submissions|下载|作业|第.+次作业)[\W\d_]*")
_MOODLE = re.compile(r".*_\d+_assignsubmission")
# Where Moodle or Canvas puts all files in one folder: the uploader, and the file's own name.
_UPLOAD = re.compile(r"(?:(.*_\d+_assignsubmission_file)|([^_]+(?:_LATE)?_\d+)_\d{4,})_(.+)")
_ENDINGS = re.compile(r"(?i)(\.(zip|rar|7z|tar|t?gz|bz2|xz))+$")
_ID = re.compile(r"(?<!\d)(?!(?:20\d\d)?[01]\d[0-3]\d(?!\d)|20\d\d(?!\d))\d{4,}")  # but no date
_CHINESE_NAME = re.compile(
    rf"[\W\d_]*(?!.*[第课版份]|作业|练习|实验|代码|最终)[{HAN}]{{2,3}}[\W\d_]*"
)


@dataclass
class Item:
    """A file, a folder or a zip, with all that it holds."""

    path: PurePosixPath
    files: list[File]

    @property
    def name(self) -> str:
        return _ENDINGS.sub("", self.path.name)

    @property
    def file(self) -> File | None:
        """Itself, if it is neither a folder nor a zip that was opened."""
        return next((file for file in self.files[:1] if file.path == self.path), None)

    @cached_property
    def children(self) -> list["Item"]:
        below = defaultdict(list)
        for file in self.files if not self.file else ():
            below[self.path / file.path.parts[len(self.path.parts)]].append(file)
        return [Item(path, files) for path, files in below.items()]

    @cached_property
    def signatures(self) -> list[str]:
        return [signature(file) for file in self.files if file.path.name == MANIFEST]

    @property
    def holds_work(self) -> bool:
        return any(file.is_notebook or file.is_archive for file in self.files)

    @property
    def parts(self) -> list["Item"]:
        """The folders and archives in it that may hold work."""
        return [c for c in self.children if c.holds_work and (not c.file or c.file.is_archive)]

    @property
    def is_a_work_folder(self) -> bool:
        return any(child.path.name in (MANIFEST, "exercises") for child in self.children)


def by_uploader(items: Iterable[Item]) -> Iterator[Item]:
    """With each learner's loose files from a platform gathered, as if in a folder."""
    uploads: dict[PurePosixPath, list[File]] = defaultdict(list)
    for item in items:
        if item.file and not item.file.is_archive and (found := _UPLOAD.fullmatch(item.path.name)):
            folder = item.path.with_name(found[1] or found[2])
            uploads[folder].append(replace(item.file, path=folder / found[3]))
        else:
            yield item
    yield from (Item(folder, files) for folder, files in uploads.items())


def is_a_class(item: Item, roster: Sequence[Person]) -> bool:
    """Only evidence splits it. `may_be_learners` finds what is left in doubt."""
    if item.is_a_work_folder or _MOODLE.match(item.name):
        return False
    signed = {key(name) for name in item.signatures}
    signers = _people(item.signatures, roster)
    if owners := people_named_in(item.name, roster):
        # A learner's folder may name a classmate, and a class's may name its monitor.
        others = {named for named in _people(_names(item.parts), roster) if not named & owners}
        return len(others) > 1 or (len(signed) > 1 and any(not s & owners for s in signers))
    if len(signed) > 1:
        return True
    if any(map(FileName(item.name).has, item.signatures)):
        return False
    named = signers | _people(_names(c for c in item.children if c.holds_work), roster)
    if any(one.isdisjoint(other) for one, other in combinations(named, 2)):
        return True
    if _CLASS.search(item.name) or _DOWNLOAD.fullmatch(item.name):
        return bool(signed or named or may_be_learners(item) or _holds_a_class(item, roster))
    return _has_two_learners(item, roster) or _holds_a_class(item, roster)


def may_be_learners(item: Item) -> list[str]:
    """The folders, zips and notebooks in it that have a lesson in common, or people's names."""
    while len(item.parts) == sum(c.holds_work for c in item.children) == 1:
        item = item.parts[0]
    if item.is_a_work_folder:
        return []
    places: dict[object, set[str]] = defaultdict(set)
    for child in item.children:
        if place := without_lesson(child.name) if child.file else child.path.name:
            for file in child.files:
                if file.is_notebook and file.path.parent.name != "notebooks":
                    places[lesson_named(file.path.name)].add(place)
    places[None] = {part.path.name for part in item.parts if _CHINESE_NAME.fullmatch(part.name)}
    return max((sorted(each) for each in places.values() if len(each) > 1), key=len, default=[])


def _holds_a_class(item: Item, roster: Sequence[Person]) -> bool:
    return any(
        _MOODLE.match(child.name)
        or _UPLOAD.fullmatch(child.path.name)
        or (not child.file and is_a_class(child, roster))
        for child in item.children
    )


def _has_two_learners(item: Item, roster: Sequence[Person]) -> bool:
    """Whether its parts have different IDs, or one is known to be somebody's and another is not."""
    parts = [part for part in item.parts if part.name != WORK_FOLDER]
    if len({found[0] for part in parts if (found := _ID.search(part.name))}) > 1:
        return True
    known = [
        bool(part.signatures or people_named_in(part.name, roster))
        or any(map(FileName(part.name).has, item.signatures))
        for part in parts
    ]
    return any(known) and not all(known)


def _names(items: Iterable[Item]) -> Iterator[str]:
    return (without_lesson(item.name) for item in items)


def _people(names: Iterable[str], roster: Sequence[Person]) -> set[frozenset[Person]]:
    """For each name, those whom it fits."""
    return set(filter(None, (people_named_in(name, roster) for name in names)))
