"""A fixture that words each finding of a test again, in the other languages and in both spellings.

The test made it in English, so any text that was worded too early shows as English.
"""

import copy
import re

import pytest
from translating.chinese import faults_of_style

from ascend_sim.cpp.spelling import ASCEND_C
from ascend_sim.i18n import speaking
from ascend_sim.runtime.findings import Findings
from tests.support.languages import english_in

_SPARE_SPACE = re.compile(r".[，。；：？、（）] .|. [，。；：？、（）].|\S  +\S|.\uf8ff.")
# A call, and those of C++'s types that look like words.
_CODE = re.compile(r"\w+\([^()]*\)|\b(?:half|float|double)\b", re.ASCII)
_CPP_NAME = re.compile(r"\b\w+::\w+|\b[A-Z][a-z]+[A-Z]\w*|\b\w+_t\b", re.ASCII)
_known_to_be_good = set()


@pytest.fixture(autouse=True)
def findings_read_well_in_every_language():
    made, keep = [], Findings._keep

    def keep_and_note(self, finding):
        made.append(finding)
        keep(self, finding)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Findings, "_keep", keep_and_note)
        yield
    for finding in made:
        if (words := re.sub(r"\d", "", prose_of(finding, "en"))) not in _known_to_be_good:
            assert not (faults := faults_of_wording(finding)), f"{faults} in {finding}"
            _known_to_be_good.add(words)


def prose_of(finding, language):
    """Its message, without the text of the kernel's lines or Python's own words."""
    with speaking(language):
        lines = finding.message.split("\n")
    for place, (_, site) in enumerate(finding.lines, finding.problem.count("\n") + 1):
        lines[place] = lines[place].removesuffix(site.text.rstrip(": "))
    prose = "\n".join(lines)
    for value in finding.values():
        if isinstance(value, str) and value.startswith(("<function ", "<bound method ")):
            prose = prose.replace(value, "_")
    return prose


def faults_of_wording(finding):
    in_cpp = copy.copy(finding)
    in_cpp.spelling = ASCEND_C
    faults = []
    for spelled in (finding, in_cpp):
        english, chinese = prose_of(spelled, "en"), prose_of(spelled, "zh")
        faults += english_in(_CODE.sub("_", prose_of(spelled, "pseudo")))
        faults += faults_of_style("", chinese) + _SPARE_SPACE.findall(chinese)
        faults += [name for name in _CPP_NAME.findall(english) if name not in chinese]
    return faults
