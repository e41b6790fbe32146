"""Who is in a folder of submissions, which may hold classes' folders and platforms' downloads."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path, PurePosixPath

from ascend_sim.course.errors import CommandError
from ascend_sim.course.file_names import as_text
from ascend_sim.course.grading.defects import Defect, Unusable
from ascend_sim.course.grading.files import MANIFEST, File, files_in, is_clutter
from ascend_sim.course.grading.roster.attendance import people_named_in
from ascend_sim.course.grading.roster.people import FileName, Person, key
from ascend_sim.course.grading.submissions import Submission, read_submission, refused, signature
from ascend_sim.course.grading.syllabus import lesson_named, without_lesson
from ascend_sim.course.workfolder import DEFAULT
from ascend_sim.i18n import N_

_SHAPE = "Put each learner's folder or zip into one folder, and name that."
_CLASS = re.compile(r"(班|组|class|group|section)(作业)?[\W_]*(\d+|[a-z])?$", re.IGNORECASE)
_DOWNLOAD = re.compile(r"(?i)[\W\d_]*(downloads?|submissions|下载|作业|第.+次作业)[\W\d_]*")
_MOODLE = re.compile(r".*_\d+_assignsubmission")
_ENDINGS = re.compile(r"(?i)(\.(zip|rar|7z|tar|t?gz|bz2|xz))+$")


@dataclass
class _Item:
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
    def children(self) -> list["_Item"]:
        below = defaultdict(list)
        for file in self.files if not self.file else ():
            below[self.path / file.path.parts[len(self.path.parts)]].append(file)
        return [_Item(path, files) for path, files in below.items()]

    @cached_property
    def signatures(self) -> list[str]:
        return [signature(file) for file in self.files if file.path.name == MANIFEST]

    @property
    def holds_work(self) -> bool:
        return any(file.is_notebook or file.is_archive for file in self.files)

    @property
    def is_a_work_folder(self) -> bool:
        return any(child.path.name in (MANIFEST, "exercises") for child in self.children)


@dataclass
class Found:
    """`strays` are the files that are nobody's work."""

    roster: Sequence[Person]
    submissions: list[Submission] = field(default_factory=list)
    strays: list[PurePosixPath] = field(default_factory=list)

    def look_through(self, items: Iterator[_Item]) -> None:
        """The items of one class: each is a learner, a class of its own, or a loose file."""
        loose: dict[object, list[File]] = defaultdict(list)
        for item in items:
            if not item.file and self._is_a_class(item):
                self.look_through(iter(item.children))
            elif not item.file:
                self._add_folder(item)
            elif item.file.is_archive:
                problem = item.file.open if isinstance(item.file.open, Unusable) else None
                self.add_refused(item.path, problem or Unusable(Defect.EMPTY_ZIP))
            elif item.file.is_notebook and (name := without_lesson(item.path.name)):
                people = people_named_in(name, self.roster)
                loose[people if len(people) == 1 else key(name)].append(item.file)
            else:
                self.strays.append(item.path)
        for files in loose.values():
            self._add_notebooks(files)

    def add_refused(self, path: PurePosixPath, problem: Unusable) -> None:
        self.submissions.append(refused(_Item(path, []).name, str(path), problem))

    def _is_a_class(self, item: _Item) -> bool:
        """Only evidence splits it. `_add_folder` notes what may be a class all the same."""
        if item.is_a_work_folder or _MOODLE.match(item.name):
            return False
        owners = people_named_in(item.name, self.roster)
        named = self._people_in(item)
        if sum(child.holds_work for child in item.children) > 1 and owners:
            named.add(owners)
        if any(one.isdisjoint(other) for one, other in combinations(named, 2)):
            return True
        if owners:
            return False
        if len(set(map(key, item.signatures))) > 1:
            return True
        if any(map(FileName(item.name).has, item.signatures)):
            return False
        is_named_so = _CLASS.search(item.name) or _DOWNLOAD.fullmatch(item.name)
        if is_named_so and (item.signatures or len(_places_of_one_lesson(item)) > 1):
            return True
        return _has_a_second_learner(item) or any(
            _MOODLE.match(child.name) or self._is_a_class(child)
            for child in item.children
            if not child.file
        )

    def _people_in(self, item: _Item) -> set[frozenset[Person]]:
        """For each name just inside it, and each signature, those whom it fits."""
        names = [without_lesson(child.name) for child in item.children if child.holds_work]
        named = (people_named_in(name, self.roster) for name in (*names, *item.signatures))
        return set(filter(None, named))

    def _add_folder(self, item: _Item) -> None:
        files = [replace(file, path=file.path.relative_to(item.path)) for file in item.files]
        submission = read_submission(item.name, str(item.path), files)
        owners, signers = (people_named_in(n, self.roster) for n in (item.name, submission.signed))
        # A platform's own name for it is of no use to the instructor.
        if len(item.path.parts) > 1 and submission.signed and (owners & signers or not owners):
            submission.learner = submission.signed
        if len(places := _places_of_one_lesson(item)) > 1 and not owners:
            doubt = N_(
                "It is graded as one learner's, but it has the same lesson in each of these: "
                "{places}. If they are different people's, give --roster, or move each to the top."
            )
            submission.doubt(doubt.given(places=", ".join(places)))
        self.submissions.append(submission)

    def _add_notebooks(self, files: list[File]) -> None:
        name, folder = without_lesson(files[0].path.name), files[0].path.parent
        named = [replace(file, path=PurePosixPath(file.path.name)) for file in files]
        submission = read_submission(name, str(folder / name), named)
        if submission.notebooks or submission.unusable or people_named_in(name, self.roster):
            self.submissions.append(submission)
        else:
            self.strays += [file.path for file in files]


def find_learners(folder: Path, roster: Sequence[Person] = ()) -> Found:
    """`folder` may be a zip. Each submission is called by its own folder, zip or manifest."""
    found = Found(roster)
    found.look_through(_items_in(folder, found) if folder.is_dir() else _items_in_a_zip(folder))
    if not found.submissions:
        raise CommandError(f"{folder} holds no folder and no zip. {_SHAPE}")
    return found


def tell_apart(submissions: Sequence[Submission]) -> None:
    """Give each a name of its own, and note those that may be one person's."""
    names = Counter(each.learner for each in submissions if each.handed_in)
    signed = Counter(key(each.signed) for each in submissions if each.signed)
    taken: set[str] = set()
    for each in submissions:
        if each.handed_in and not each.listed_name and not each.doubts:
            count = max(names[each.learner], signed[key(each.signed)])
            doubt = N_("It is one of {count} submissions under the name {name}.", count=count)
            if count > 1:
                each.doubt(doubt.given(name=each.signed or each.learner))
        if names[each.learner] > 1 and ("/" in each.source or each.learner in taken):
            each.learner = each.source or each.learner
        while each.learner in taken:
            each.learner += "_"
        taken.add(each.learner)


def _items_in(folder: Path, found: Found) -> Iterator[_Item]:
    """One at a time, so that only one item's zips are in memory."""
    if any((folder / "exercises").glob("*.ipynb")):
        raise CommandError(f"{folder} is one learner's work folder, not a class. {_SHAPE}")
    for path in sorted(folder.iterdir(), key=lambda path: (not path.is_dir(), path.name)):
        label = PurePosixPath(as_text(path.name))
        try:
            if not is_clutter(path.name):
                yield _Item(label, files_in(path))
        except Unusable as problem:
            found.add_refused(label, problem)


def _items_in_a_zip(path: Path) -> Iterator[_Item]:
    if path.suffix.lower() != ".zip" or not path.exists():
        problem = f"{path} is a file." if path.exists() else f"{path} is missing."
        raise CommandError(f"{problem} {_SHAPE}")
    try:
        whole = _Item(PurePosixPath(as_text(path.name)), files_in(path))
        if whole.file and isinstance(whole.file.open, Unusable):
            raise whole.file.open
    except Unusable as unusable:
        raise CommandError(f"{unusable.about(path)} {_SHAPE}") from None
    return iter([whole] if whole.is_a_work_folder else whole.children)


def _has_a_second_learner(item: _Item) -> bool:
    """Whether a folder or zip with another name or ID lies beside one that `submit` signed."""
    parts = [c for c in item.children if c.holds_work and not (c.file and c.file.is_notebook)]
    ids = {found[0] for c in parts if (found := re.search(r"\d{4,}", c.name))}
    unsigned = (FileName(c.name) for c in parts if not c.signatures and c.name != DEFAULT)
    return (
        bool(item.signatures)
        and len(parts) > 1
        and (len(ids) > 1 or any(not name.has(item.signatures[0]) for name in unsigned))
    )


def _places_of_one_lesson(item: _Item) -> list[str]:
    """The folders, zips and named notebooks in it that have a lesson in common."""
    while len(folders := [c for c in item.children if c.holds_work]) == 1 and not folders[0].file:
        item = folders[0]
    places: dict[object, set[str]] = defaultdict(set)
    for child in item.children if not item.is_a_work_folder else ():
        if place := without_lesson(child.name) if child.file else child.path.name:
            for file in child.files:
                if file.is_notebook and "notebooks" not in file.path.parts[-2:-1]:
                    places[lesson_named(file.path.name)].add(place)
    places.pop(None, None)
    return max((sorted(each) for each in places.values()), key=len, default=[])
