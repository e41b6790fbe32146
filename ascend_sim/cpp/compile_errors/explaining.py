"""From a compiler's error to the learner's line, and to a cure if the mistake is a common one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path

from ascend_sim.cpp import unsimulated
from ascend_sim.cpp.compile_errors import cures
from ascend_sim.cpp.compile_errors.braces import lone_brace, unended_class
from ascend_sim.cpp.compile_errors.characters import look_alikes, meant_by
from ascend_sim.cpp.compile_errors.complaints import Complaint, Note, Place, missing_header
from ascend_sim.cpp.compile_errors.glosses import gloss
from ascend_sim.cpp.compile_errors.headers import Headers
from ascend_sim.cpp.preprocessed import Preprocessed, alias_of, number_of
from ascend_sim.cpp.sources import Source
from ascend_sim.cpp.spelling import ASCEND_C
from ascend_sim.cpp.toolchain import INCLUDE
from ascend_sim.diagnostics.findings import source_line
from ascend_sim.i18n import N_, Message, Np_, as_ranges, tr
from ascend_sim.trace.sites import Site

_LONGEST_TEXT = 300
_FORMS_SHOWN = 8

# Each has g++'s wordings first, and then clang's.
_MISSING_NAME = re.compile(
    r"'(?:\w+::)*(\w+)' (?:was not declared|has not been declared|does not name a"
    r"|is not a namespace|is not a member of 'AscendC'|in namespace 'AscendC' does not)"
    r"|there are no arguments to '(\w+)' that"
    r"|(?:undeclared identifier|unknown type name|no template named) '(\w+)'(?! in '| in namespace)"
    r"|named '(\w+)' in namespace 'AscendC'"
)
_MISSING_MEMBER = re.compile(
    r"has no member named '(\w+)'|'(\w+)' is not a member of|no (?:member|type) named '(\w+)' in"
)
_NO_MATCH = re.compile(
    r"no matching (?:(?:member )?function for call to|constructor for initialization of)"
    r" '(?P<call>.*)'"
)
_NO_REASON = re.compile(
    r"^(?:candidate|template argument deduction|while |there (?:is|are) \d)|provided$"
)
_UNKNOWN_TILING = "TheStructNamedBy_REGISTER_TILING_DEFAULT"  # see `tiling_data.h`
_TYPE_MACRO = re.compile(r"\b(?:ORIG_)?DTYPE_\w+")
_MISSING_SEMICOLON = re.compile(r"expected (?:';'|',' or ';'|initializer) before '(.+?)'")


@dataclass
class Explanation:
    problem: Message
    cure: Message = field(default_factory=Message)
    details: list[Message | str] = field(default_factory=list)  # a text is code
    causes_others: bool = False  # the errors after it are probably only its effects
    lines: list[tuple[Message, Site]] = field(default_factory=list)
    subject: str | None = None

    @property
    def keys(self) -> set[str]:
        """Another error that shares one of these adds nothing."""
        return {str(self.lines[0][1] if self.lines else self.problem), self.subject or ""} - {""}

    def text(self) -> str:
        parts = [str(self.problem)]
        if self.lines:
            (_, first), *others = self.lines
            parts = [tr("{site}: {problem}", site=first, problem=self.problem), f"    {first.text}"]
            parts += [source_line(site, part) for part, site in others]
        parts += [f"    {each}" if isinstance(each, str) else str(each) for each in self.details]
        if self.cure:
            parts.append(tr("Fix: {text}", text=self.cure))
        return "\n".join(parts)


class Explainer:
    def __init__(self, main: Source, source: Preprocessed | None, defines: Iterable[str]) -> None:
        self._defines = defines
        self._source = source or Preprocessed("", main)
        self._headers = Headers(self._source)

    def explain(self, complaint: Complaint) -> Explanation:
        if complaint.undefined:
            return self._undefined(complaint.undefined, complaint.places)
        if explanation := self._lone_brace() or self._unended_class():
            return explanation
        own = [place for place in complaint.places if self._file(place)]
        if not own:
            return self._clashing_macro(complaint) or self._outside_the_code(complaint)
        place = self._missing_semicolon(complaint.text, own[0]) or own[0]
        explanation = (
            self._look_alike(place)
            or self._not_simulated(complaint.text, place)
            or self._missing_header(complaint.text)
            or self._missing_name(complaint.text, place)
            or self._missing_member(complaint.text)
            or self._no_match(complaint)
            or self._as_it_is(complaint, place)
        )
        explanation.lines.insert(0, (Message(), self._site(place)))
        # The types that our header could not take may have been chosen further out.
        if own[0] != complaint.places[0]:
            explanation.subject = complaint.text
            if own[-1][:2] != own[0][:2]:
                explanation.lines.append((N_("instantiated from"), self._site(own[-1])))
        return explanation

    def _look_alike(self, place: Place) -> Explanation | None:
        source = self._file(place)
        found = look_alikes(source) if source else {}
        if place.line not in found:
            return None
        pairs = [
            tr("{typed} -> {meant}", typed=each, meant=meant)
            if (meant := meant_by(each) or "").strip()
            else f"U+{ord(each):04X}"
            for each in found.pop(place.line)
        ]
        problem = N_("the line has full-width punctuation or invisible characters.")
        cure = N_("switch the keyboard to English, and type these parts of the code again.")
        if found:
            cure += N_("Other lines have them too: {lines}.", lines=as_ranges(found))
        details: list[Message | str] = [N_("They are:"), "     ".join(pairs)]
        return Explanation(problem, cure, details, causes_others=True)

    def _not_simulated(self, text: str, place: Place) -> Explanation | None:
        name = _first_group(_MISSING_NAME, text)
        reason = unsimulated.for_line(self._site(place).text)
        if reason:
            return Explanation(reason, causes_others=True)
        if name and (reason := unsimulated.for_name(name)):
            return Explanation(reason + unsimulated.way_round(name), subject=name)
        return None

    def _missing_header(self, text: str) -> Explanation | None:
        if not (name := missing_header(text)):
            return None
        cure = N_(
            "put your own header beside the source, or name its folder with include_dirs= or -I. "
            "Of CANN's headers, the simulator has only those that its supported calls need."
        )
        ours = [path.relative_to(INCLUDE).as_posix() for path in INCLUDE.rglob("*.h")]
        if nearest := _nearest(name, ours):
            cure = N_('write #include "{header}".', header=nearest)
        return Explanation(N_("there is no header {name}.", name=name), cure)

    def _missing_name(self, text: str, place: Place) -> Explanation | None:
        name, line, code = _first_group(_MISSING_NAME, text), self._code(place), self._source.code
        if name and _TYPE_MACRO.fullmatch(name):
            return _missing_types(name, code)
        if name == _UNKNOWN_TILING:
            cure = N_(
                "run the project's folder with cpp.Operator. Or name the struct first, with "
                "REGISTER_TILING_DEFAULT(YourTilingData);"
            )
            problem = N_("GET_TILING_DATA does not know which struct the tiling data is.")
            return Explanation(problem, cure, causes_others=True)
        problem = N_("{name} is not declared.", name=name or "AscendC")
        needs_header = re.search(r"\bAscendC\b", line) or (name and ASCEND_C.has(name))
        if needs_header and not self._headers.includes("kernel_operator.h"):
            cure = N_('write #include "kernel_operator.h" at the top.')
            return Explanation(problem, cure, causes_others=True)
        if name is None:
            return None
        if cure := cures.for_name(name, line):
            return Explanation(problem, cure, subject=name)
        names, members = self._headers.names
        if name in names:
            cure = N_("write AscendC::{name}, or put using namespace AscendC; after the #include.")
            return Explanation(problem, cure.given(name=name), causes_others=True)
        if name in members and ASCEND_C.has(name):
            cure = N_("it is a member: call it on its object, as in x.{name}(...).", name=name)
            return Explanation(problem, cure, subject=name)
        nearest = ASCEND_C.constant(name) or _nearest(name, names)
        suggested = re.search(r"did you mean '(.+?)'", text)
        if nearest := nearest or (suggested and suggested[1]):
            problem += N_("Did you mean {name}?", name=nearest)
        return Explanation(problem, subject=name)

    def _missing_member(self, text: str) -> Explanation | None:
        name, (classes, members) = _first_group(_MISSING_MEMBER, text), self._headers.names
        owner = re.search(r"^'(?:class |struct )?(\w+)[^']*' has| (?:of|in) '(\w+)", text)
        if name is None or owner is None or (owner[1] or owner[2]) not in classes:
            return None
        if reason := unsimulated.for_name(name):
            return Explanation(reason, subject=name)
        problem = N_("{owner} has no member {name}.", owner=owner[1] or owner[2], name=name)
        if name not in members and (nearest := _nearest(name, members)):
            problem += N_("Did you mean {name}?", name=nearest)
        return Explanation(problem, cures.for_member(owner[1] or owner[2], name), subject=name)

    def _no_match(self, complaint: Complaint) -> Explanation | None:
        if not (found := _NO_MATCH.match(complaint.text)):
            return None
        callee, bracket, given = found["call"].partition("(")
        while re.search(r"<[^<>]*>", callee):
            callee = re.sub(r"<[^<>]*>", "", callee)
        name = callee.split("::")[-1]
        if not name.isidentifier():
            return None
        if name == "Entry" and not any(self._file(note.place) for note in complaint.notes):
            return _no_entry()
        explanation = Explanation(N_("no form of {name} takes these arguments.", name=name))
        if bracket:
            explanation.details += [N_("It is given:"), _short(f"({given.replace('&', '')}")]
        elif count := re.search(
            r"but (\d+) .*provided", "\n".join(n.text for n in complaint.notes)
        ):
            explanation.details.append(N_("Number of arguments given: {count}.", count=count[1]))
        candidates = [note for note in complaint.notes if re.match(r"candidate(?! exp)", note.text)]
        is_ours = not any(self._file(note.place) for note in candidates)
        forms = [self._headers.form(name, note.place) for note in candidates]
        if listed := sorted(set(filter(None, forms)), key=lambda form: (len(form), form)):
            heading = N_("The simulator has these forms:") if is_ours else N_("Its forms are:")
            explanation.details += [heading, *listed[:_FORMS_SHOWN]]
            explanation.details += ["..."] * (len(listed) > _FORMS_SHOWN)
        if reason := _closest_miss(complaint):
            explanation.details.append(N_("The compiler says: {text}", text=reason))
        if is_ours:
            explanation.cure = cures.for_arguments(name, reason or "", complaint)
        return explanation

    def _as_it_is(self, complaint: Complaint, place: Place) -> Explanation:
        has_kernels = self._headers.includes("kernel_operator.h")
        cure = cures.for_error(complaint, self._code(place), self._headers.names[0], has_kernels)
        explanation = replace(_quoted(complaint), cure=cure)
        notes = (n for n in complaint.notes if self._file(n.place) and n.place[:2] != place[:2])
        if (note := next(notes, None)) and "#include" in note.text:
            explanation.details.append(N_("The compiler says: {text}", text=note.text))
        elif note:
            explanation.lines.append((N_("{text}", text=_short(note.text)), self._site(note.place)))
        return explanation

    def _missing_semicolon(self, text: str, place: Place) -> Place | None:
        """g++ may name the line after the one that lacks it."""
        found = _MISSING_SEMICOLON.match(text)
        before, rest = (code := self._code(place))[: place.column - 1], code[place.column - 1 :]
        if found and not before.strip() and rest.startswith(found[1]):
            start = next(self._source.spans_of(place.file, place.line)).start
            if above := self._source.code[:start].rstrip():
                source, line = self._source.line_at(len(above) - 1)
                return Place(alias_of(source), line, 0)
        return None

    def _lone_brace(self) -> Explanation | None:
        brace = lone_brace(self._source)
        if brace is None or any(map(look_alikes, self._source.sources)):
            return None
        problem = N_("there are more }} than {{. This one probably has no partner.")
        cure = N_("remove it, or add the missing {{ above it.")
        if brace.opens:
            problem = N_("there are more {{ than }}. This one is probably never closed.")
            cure = N_("add the missing }}. It may belong to a block inside this one.")
        return Explanation(problem, cure, causes_others=True, lines=[(Message(), brace.site)])

    def _unended_class(self) -> Explanation | None:
        if not (site := unended_class(self._source)):
            return None
        problem = N_("there is no ';' after the class or struct that ends here.")
        cure = N_("a class or a struct ends with }}; so add the semicolon.")
        return Explanation(problem, cure, causes_others=True, lines=[(Message(), site)])

    def _clashing_macro(self, complaint: Complaint) -> Explanation | None:
        """One that is defined before a header of ours, and replaces a word of it."""
        place, lines = complaint.places[0], dict[str, list[tuple[Message, Site]]]()
        if not (header := Path(place.file)).is_relative_to(INCLUDE) or not header.is_file():
            return None
        for source in self._source.sources:
            for number, line in enumerate(source.lines, 1):
                if defined := re.match(r"\s*#\s*define\s+(\w+)", line):
                    lines.setdefault(defined[1], [(Message(), source.site(number))])
        words = self._headers.words_at(header, place.line)
        if not (name := next((each for each in [*lines, *self._defines] if each in words), None)):
            return None
        return Explanation(
            N_("the macro {name} replaces a name that the Ascend C headers use.", name=name),
            N_("rename the macro, or define it after the #include lines."),
            causes_others=True,
            lines=lines.get(name, []),
        )

    def _outside_the_code(self, complaint: Complaint) -> Explanation:
        """In a header, or in what is added after the learner's last line."""
        places = [*(note.place for note in complaint.notes), *complaint.included_at]
        lines = [(Message(), self._site(place)) for place in places if self._file(place)][:1]
        return replace(_quoted(complaint), lines=lines)

    def _undefined(self, symbol: str, places: list[Place]) -> Explanation:
        explanation = Explanation(
            N_("{name} is declared and used, but never defined.", name=_short(symbol)),
            N_(
                "give it a body, with the same name and parameters. Only one source file is "
                "compiled, so #include any other that it needs."
            ),
            subject=symbol,
        )
        name = re.sub(r"<.*", "", symbol.partition("(")[0].split("::")[-1])
        uses = [*re.finditer(rf"\b{re.escape(name)}\b", self._source.code)]
        if not places and uses:  # this linker names no line
            number, line = self._source.line_at(uses[-1].start())
            places = [Place(alias_of(number), line, 0)]
        explanation.lines = [(Message(), self._site(place)) for place in places]
        return explanation

    def _file(self, place: Place) -> Source | None:
        """None unless it is the learner's. The preprocessor still knows a header by its path."""
        if re.fullmatch(r"learner_\d+", place.file):
            return self._source.sources[number_of(place.file)]
        path = Path(place.file)
        is_own = not self._source.text and path.is_file() and not path.is_relative_to(INCLUDE)
        return Source.read(path) if is_own else None

    def _site(self, place: Place) -> Site:
        source = self._file(place)
        assert source
        return source.site(place.line)

    def _code(self, place: Place) -> str:
        """A line of the learner's, with its macros expanded."""
        line = next(self._source.spans_of(place.file, place.line), range(0))
        return self._source.code[line.start : line.stop]


def _quoted(complaint: Complaint) -> Explanation:
    """The compiler's words are never translated. Another language explains them below."""
    words = Np_("the compiler's own words", "{text}", text=_short(complaint.text))
    return Explanation(words, details=[*filter(None, [gloss(complaint.text)])])


def _missing_types(first: str, code: str) -> Explanation:
    macros = dict.fromkeys([first, *_TYPE_MACRO.findall(code)])
    values = {name: "DT_FLOAT16" if name.startswith("ORIG_") else "half" for name in macros}
    cure = N_(
        "give cpp.compile or cpp.load defines={{{entries}}}, with the types that you want. After "
        "%%ascendc or ascend-sim run, write {options}. In an operator project, each such macro "
        "is named after an input or an output.",
        entries=", ".join(f'"{name}": "{value}"' for name, value in values.items()),
        options=" ".join(f"-D {name}={value}" for name, value in values.items()),
    )
    return Explanation(N_("the macro {name} is not defined.", name=first), cure, [], True)


def _no_entry() -> Explanation:
    """`rewriting.py` puts one after each kernel."""
    return Explanation(
        N_("the kernel that ends here cannot be found by its name."),
        N_(
            "rename it if another function has that name, perhaps in C's library. For a template, "
            "check the arguments that .of(...) gives it."
        ),
    )


def _closest_miss(complaint: Complaint) -> str | None:
    """Why a form with the right number of arguments does not fit."""
    texts = (re.sub(r"^candidate [\w ]+: ", "", note.text) for note in _on_our_forms(complaint))
    reasons = [text for text in texts if not _NO_REASON.search(text)]
    # These come only once the kinds of tensor are right.
    if "DataCopy" in complaint.text:  # its forms differ in their kinds of tensor
        reasons = [text for text in reasons if not re.search("derived from|not match", text)]
    nearly = [text for text in reasons if re.search("conflicting types|no known conversion", text)]
    return next(map(_short, nearly or reasons), None)


def _on_our_forms(complaint: Complaint) -> Iterator[Note]:
    """The notes, without those about a form that is not simulated."""
    is_simulated = True
    for note in complaint.notes:
        if re.match(r"candidate(?! exp)", note.text):
            is_simulated = Path(note.place.file).name != "unsimulated_forms.h"
        if is_simulated:
            yield note


def _first_group(pattern: re.Pattern[str], text: str) -> str | None:
    found = pattern.search(text)
    return next(filter(None, found.groups())) if found else None


def _nearest(name: str, known: Iterable[str]) -> str | None:
    """Case and underscores do not count, so a Python name finds its namesake."""
    by_key = {each.replace("_", "").lower(): each for each in sorted(known)}
    key = name.replace("_", "").lower()
    close = get_close_matches(key, by_key, 1, cutoff=0.85) if len(key) > 2 else []
    return by_key[close[0]] if close else None


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "..."
