"""Concept questions on the vector kernel."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "`t` is a tensor of 64 int32 values in UB. Which call follows the 32-byte rule?",
        right=Option(
            "`asc.adds(t[8:], t[8:], 1, 5)`",
            "Element 8 starts at byte 32. The count of a vector call does not have to fill whole "
            "32 B blocks.",
        ),
        wrong=(
            Option(
                "`asc.adds(t[4:], t[4:], 1, 8)`",
                "Four int64 values make 32 bytes, but four int32 values make only 16. The slice "
                "starts in the middle of a 32 B block.",
            ),
            Option(
                "`asc.adds(t[1:], t[1:], 1, 32)`",
                "The rule is about where the slice starts, and this one starts at byte 4. A count "
                "of 32 does not help.",
            ),
        ),
    ),
    Question(
        "You want `h = h + (h << 3)`, and `tmp` is a scratch tensor that nothing has written. "
        "Which two calls do it?",
        right=Option(
            "`shift_left(tmp, h, 3, n)`, then `add(h, h, tmp, n)`",
            "The shifted value goes to `tmp`, so `h` still holds the old value for the addition.",
        ),
        wrong=(
            Option(
                "`shift_left(h, h, 3, n)`, then `add(h, h, h, n)`",
                "The shift overwrites `h`, which is still needed. The result is 16 times `h`, and "
                "not 9 times.",
            ),
            Option(
                "`shift_left(h, tmp, 3, n)`, then `add(h, h, tmp, n)`",
                "The destination comes first. So this shifts the junk in `tmp`, and overwrites "
                "`h` with it.",
            ),
        ),
    ),
    Question(
        "An int64 tensor holds the value `2**32 + 5`. What does `asc.cast` write for it in an "
        "int32 tensor?",
        right=Option(
            "`2**31 - 1`, the largest int32.",
            "The vector cast saturates. To keep the low bits, mask before you cast.",
        ),
        wrong=(
            Option(
                "`5`, the low 32 bits of the value.",
                "That is what NumPy and the scalar unit give. The vector unit's cast saturates.",
            ),
            Option(
                "Nothing, because it stops with an error.",
                "Saturating is the normal work of this instruction, so no error is reported.",
            ),
        ),
    ),
)
