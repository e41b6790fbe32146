"""Whose each submission is, and who has none. Whatever is less than certain gets a note."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import PurePosixPath

from ascend_sim.course.grading.roster.people import FileName, Mention, Person, key, people_named_in
from ascend_sim.course.grading.submissions import Submission
from ascend_sim.course.grading.syllabus import without_lesson
from ascend_sim.i18n import N_, Message, Np_, listed, speaking

_UNMATCHED = N_("No submission could be matched to this name. Ask the instructor.")
_WRONG_KIND = N_("{file} was handed in, but only notebooks, folders and zips can be graded.")

_Labels = dict[Person, Message | str]


def absentees(
    roster: Sequence[Person],
    submissions: Sequence[Submission],
    strays: Sequence[PurePosixPath] = (),
) -> list[Submission]:
    """An empty submission for each person who has none. The others learn whose they are."""
    labels = _labels(roster)
    owned: dict[Person, list[Submission]] = defaultdict(list)
    undecided: dict[tuple[Person, ...], list[Submission]] = defaultdict(list)
    for submission in submissions:
        search = _Search(submission, roster, labels)
        if len(owners := search.owners()) == 1:
            owned[owners[0]].append(submission)
            submission.listed_name, submission.listed_id = owners[0].name, owners[0].id
        else:
            undecided[owners or search.rounded_from()].append(submission)
    for person, theirs in owned.items():
        for submission in theirs if len(theirs) > 1 else ():
            doubt = N_("It is one of {count} submissions from {name}.", count=len(theirs))
            submission.doubt(doubt.given(name=labels[person]))

    absent = {p: _absent(p, labels[p]) for p in roster if p not in owned}
    for people, theirs in undecided.items():
        left = [person for person in people if person in absent]
        for person in left:
            absent[person].refusal = str(_UNMATCHED)
            doubt = N_("Their work may be among these, which match no single name: {names}.")
            absent[person].doubt(doubt.given(names=_some(each.learner for each in theirs)))
        if len({key(p.name) for p in people}) == 1 < len(people) and people[0].names:
            # Which of the namesakes handed in is not known, but how many did is.
            count = len({_upload(each) for each in theirs})
            for person in left[:count]:
                del absent[person]
            for number, person in enumerate(left[count:], 1):
                label = N_("{name} (absent namesake {number})", name=person.name, number=number)
                absent[person].listed_id = ""
                _rename(absent[person], label)
    for stray in strays:
        if len(named := people_named_in(stray.stem, roster)) == 1 and named <= absent.keys():
            theirs_alone = absent[next(iter(named))]
            theirs_alone.handed_in, theirs_alone.source = True, str(stray)
            theirs_alone.refusal = _WRONG_KIND.text({"file": stray})
            theirs_alone.note(theirs_alone.refusal)
    return list(absent.values())


def _upload(submission: Submission) -> object:
    """Equal for two downloads of one file."""
    work = (each.cells for copies in submission.notebooks.values() for each in copies)
    return FileName(submission.source or submission.learner).text.replace(" ", ""), *work


def _absent(person: Person, label: Message | str) -> Submission:
    absent = Submission("", handed_in=False, listed_name=person.name, listed_id=person.id)
    _rename(absent, label)
    return absent


def _rename(submission: Submission, label: Message | str) -> None:
    with speaking("en"):
        submission.learner = str(label)
    submission.worded_name = "" if str(label) == submission.learner else str(label)


def _labels(roster: Sequence[Person]) -> _Labels:
    """A name, with whatever tells it from its namesakes."""
    names = Counter(key(person.name) for person in roster)
    labels = {
        p: f"{p.name} {p.id or p.group}".strip() if names[key(p.name)] > 1 else p.name
        for p in roster
    }
    used = Counter(labels.values())
    with_line = Np_("a person on the roster", "{name} (line {line})")
    return {
        p: with_line.given(name=label, line=p.line) if used[label] > 1 else label
        for p, label in labels.items()
    }


def _some(names: Iterable[object], most: int = 6) -> str:
    every = list(names)
    return listed([*every[:most], *["..."] * (len(every) > most)])


class _Search:
    """Looks for one submission's owner, and notes on it what is doubtful."""

    def __init__(self, submission: Submission, roster: Sequence[Person], labels: _Labels) -> None:
        self._submission, self._roster, self._labels = submission, roster, labels
        source = PurePosixPath(submission.source or submission.learner)
        own = source.name.removesuffix(".zip") if submission.source else submission.learner
        self._own, self._signed = FileName(own), FileName(submission.signed)
        self._around = [FileName(folder.name) for folder in source.parents if folder.name]

    def owners(self) -> tuple[Person, ...]:
        """One person; or all those whose it could be."""
        by_name, by_signature = (name.mentions(self._roster) for name in (self._own, self._signed))
        mentions = [m for m in by_name if m.person in _people(by_signature)] or by_name
        mentions = mentions or by_signature or self._in_its_notebooks()
        people = self._narrowed(_people(mentions))
        if len(people) == 1:
            self._note_doubts(people[0], [*mentions, *by_signature])
        elif people:
            doubt = N_("It could be the work of any of these, so none is credited: {names}.")
            self._submission.doubt(doubt.given(names=_some(map(self._labels.__getitem__, people))))
        else:
            self._submission.doubt(N_("It matches no single name on the roster."))
            if rounded := self.rounded_from():
                doubt = N_("Its ID may be one that a spreadsheet rounded to {id} on the roster.")
                self._submission.doubt(doubt.given(id=rounded[0].rounded_id))
        return people

    def rounded_from(self) -> tuple[Person, ...]:
        """Those whose ID may have been a number in its name."""
        numbers = [*self._own.words, *self._signed.words]
        return tuple(p for p in self._roster if any(map(p.rounds_from, numbers)))

    def _in_its_notebooks(self) -> list[Mention]:
        paths = (each.path for copies in self._submission.notebooks.values() for each in copies)
        return [m for path in paths for m in FileName(without_lesson(path)).mentions(self._roster)]

    def _narrowed(self, people: tuple[Person, ...]) -> tuple[Person, ...]:
        """Namesakes may differ in an ID that is short or rounded, or in their class."""
        if len({key(person.name) for person in people}) != 1:
            return people
        names, rounded = [self._own, self._signed, *self._around], self.rounded_from()

        def is_in_the_class(person: Person) -> bool:
            folders = ("".join(name.words) for name in self._around)
            return any(name.has(person.group) for name in names) or any(
                FileName(person.group).has(folder) for folder in folders
            )

        tests: list[Callable[[Person], bool]] = [
            lambda person: not set(person.ids).isdisjoint(re.split(r"[\W_]+", self._own.text)),
            _people(self._in_its_notebooks()).__contains__,
            _people(m for name in self._around for m in name.mentions(self._roster)).__contains__,
            rounded.__contains__,
            is_in_the_class,
        ]
        for test in tests:
            people = tuple(filter(test, people)) or people
        return people

    def _note_doubts(self, owner: Person, mentions: list[Mention]) -> None:
        doubt, name = self._submission.doubt, self._labels[owner]
        theirs = [mention for mention in mentions if mention.person is owner]
        if all(mention.inside for mention in theirs):
            note = N_("It is credited to {name}, whose name is only part of {word}.")
            doubt(note.given(name=name, word=theirs[0].inside))
        elif all(mention.with_other_zeros for mention in theirs):
            note = N_(
                "It is credited to {name}, whose ID {id} differs from {number} only in leading "
                "zeros, which a spreadsheet drops."
            )
            doubt(note.given(name=name, id=owner.id, number=theirs[0].with_other_zeros))
        signed_by = _people(self._signed.mentions(self._roster))
        if signed_by and owner not in signed_by:
            note = N_("It is credited to {name}, but it was made with `submit --name {signed}`.")
            doubt(note.given(name=name, signed=self._submission.signed))
        numbers = [w for w in self._own.words if w.isdigit() and len(w) == len(owner.id) > 4]
        if numbers and not {n.lstrip("0") for n in numbers} & {i.lstrip("0") for i in owner.ids}:
            note = N_("It is credited to {name}, whose ID is {id}, but its name has {number}.")
            doubt(note.given(name=name, id=owner.id, number=numbers[0]))


def _people(mentions: Iterable[Mention]) -> tuple[Person, ...]:
    return tuple(dict.fromkeys(mention.person for mention in mentions))
