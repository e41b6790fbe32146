"""What the program says, in the language that was chosen. `docs/translating.md` has the rules."""

from ascend_sim.i18n.columns import columns, fold, pad_left, pad_right
from ascend_sim.i18n.languages import LANGUAGES, language, set_language, speaking, translated
from ascend_sim.i18n.messages import (
    N_,
    PYTHON,
    Label,
    Message,
    Nn_,
    Np_,
    Sentence,
    Spelling,
    as_ranges,
    joined,
    listed,
    tr,
    trn,
)

__all__ = [
    "LANGUAGES", "N_", "PYTHON", "Label", "Message", "Nn_", "Np_", "Sentence", "Spelling",
    "as_ranges", "columns", "fold", "joined", "language", "listed", "pad_left", "pad_right",
    "set_language", "speaking", "tr", "translated", "trn",
]  # fmt: skip
