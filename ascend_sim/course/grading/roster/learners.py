"""Who is in a folder of submissions, which may hold classes' folders and platforms' downloads."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from ascend_sim.course.errors import CommandError
from ascend_sim.course.file_names import as_text
from ascend_sim.course.grading.defects import Defect, Unusable
from ascend_sim.course.grading.files import File, files_in, is_clutter
from ascend_sim.course.grading.roster.layout import Item, by_uploader, is_a_class, may_be_learners
from ascend_sim.course.grading.roster.people import FileName, Person, key, people_named_in
from ascend_sim.course.grading.submissions import Submission, read_submission, refused
from ascend_sim.course.grading.syllabus import without_lesson
from ascend_sim.i18n import N_, Message, joined, listed

_SHAPE = N_("Put each learner's folder or zip into one folder, and name that.")


@dataclass
class Found:
    """`strays` are files that are no work. `nameless` are notebooks with no sign of an owner."""

    roster: Sequence[Person]
    submissions: list[Submission] = field(default_factory=list)
    strays: list[PurePosixPath] = field(default_factory=list)
    nameless: list[PurePosixPath] = field(default_factory=list)

    def look_through(self, items: Iterable[Item]) -> None:
        """The items of one class: each is a learner, a class of its own, or a loose file."""
        loose: dict[object, list[File]] = defaultdict(list)
        for item in by_uploader(items):
            if not item.file and is_a_class(item, self.roster):
                self._add_class(item)
            elif not item.file:
                self._add_folder(item)
            elif item.file.is_archive:
                problem = item.file.open if isinstance(item.file.open, Unusable) else None
                self.add_refused(item.path, problem or Unusable(Defect.NO_NOTEBOOK))
            elif item.file.is_notebook and (name := without_lesson(item.path.name)):
                people = people_named_in(name, self.roster)
                loose[people if len(people) == 1 else key(name)].append(item.file)
            else:
                (self.nameless if item.file.is_notebook else self.strays).append(item.path)
        for files in loose.values():
            self._add_notebooks(files)

    def add_refused(self, path: PurePosixPath, problem: Unusable) -> None:
        self.submissions.append(refused(Item(path, []).name, str(path), problem))

    def _add_class(self, item: Item) -> None:
        first = len(self.submissions)
        self.look_through(item.children)
        # With no roster, a zip that was made under a wrong name looks like a classmate's.
        owner = next(filter(FileName(item.name).has, item.signatures), "")
        if owner and not self.roster:
            doubt = N_("It is graded on its own, but the folder around it is named after {name}.")
            for each in self.submissions[first:]:
                if each.signed != owner:
                    each.doubt(doubt.given(name=owner))

    def _add_folder(self, item: Item) -> None:
        files = [replace(file, path=file.path.relative_to(item.path)) for file in item.files]
        submission = read_submission(item.name, str(item.path), files)
        owners, signers = (people_named_in(n, self.roster) for n in (item.name, submission.signed))
        # A platform's own name for it is of no use to the instructor.
        if len(item.path.parts) > 1 and submission.signed and (owners & signers or not owners):
            submission.learner = submission.signed
        paths = [each.path for copies in submission.notebooks.values() for each in copies]
        others = [
            path
            for path in dict.fromkeys(paths)
            if (named := people_named_in(without_lesson(path), self.roster)) and not named & owners
        ]
        if owners and others:
            doubt = N_("It is graded as one learner's, but these name somebody else: {paths}.")
            submission.doubt(doubt.given(paths=listed(others)))
        elif not owners and (places := may_be_learners(item)):
            doubt = N_(
                "It is graded as one learner's, but these in it may be different people's: "
                "{places}. If so, move each to the top of the submissions, and grade again."
            )
            submission.doubt(doubt.given(places=listed(places)))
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
        raise _wrong_shape(N_("{folder} holds no folder and no zip.", folder=folder))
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


def _wrong_shape(problem: Message | str) -> CommandError:
    return CommandError(joined(problem, _SHAPE))


def _items_in(folder: Path, found: Found) -> Iterator[Item]:
    """One at a time, so that only one item's zips are in memory."""
    if any((folder / "exercises").glob("*.ipynb")):
        raise _wrong_shape(N_("{folder} is one learner's work folder, not a class.", folder=folder))
    for path in sorted(folder.iterdir(), key=lambda path: (not path.is_dir(), path.name)):
        label = PurePosixPath(as_text(path.name))
        try:
            if not is_clutter(path.name):
                yield Item(label, files_in(path))
        except Unusable as problem:
            found.add_refused(label, problem)


def _items_in_a_zip(path: Path) -> Iterator[Item]:
    if path.suffix.lower() != ".zip" or not path.exists():
        problem = N_("{path} is a file.") if path.exists() else N_("{path} is missing.")
        raise _wrong_shape(problem.given(path=path))
    try:
        whole = Item(PurePosixPath(as_text(path.name)), files_in(path))
        if whole.file and isinstance(whole.file.open, Unusable):
            raise whole.file.open
    except Unusable as unusable:
        raise _wrong_shape(unusable.about(path)) from None
    return iter([whole] if whole.is_a_work_folder else whole.children)
