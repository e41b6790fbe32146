"""What `help` says about a call's element types, written from the chips' own tables."""

from textwrap import fill

from ascend_sim.machine.chips import CHIPS

_CHIPS = {"950": "The 950", "A2": "The A2, the 910B and the A3", "310B": "The 310B"}  # not prose
_TYPES = (
    "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64",
    "float16", "bfloat16", "float32", "float64",
)  # fmt: skip


def type_notes(call: str) -> str:
    """Lines for the end of a docstring: the types that each chip takes and refuses."""
    notes = ""
    for chip, label in _CHIPS.items():
        taken = CHIPS[chip].types.get(call, frozenset())
        yes = ", ".join(name for name in _TYPES if name in taken)
        no = ", ".join(name for name in _TYPES if name not in taken)
        note = (
            f"{label}: takes {yes}. Refuses {no}." if taken else f"{label}: no such call."
        )  # not prose
        notes += "\n" + fill(note, 96, initial_indent=" " * 4, subsequent_indent=" " * 8)
    return notes
