"""Concept questions for the tour."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "A batch has the offsets `[0, 2, 2, 6]`. What do you know about it?",
        right=Option(
            "It has three users, with 2, 0 and 4 IDs.",
            "Each user's history lies between two neighbouring offsets, so there is one more "
            "offset than there are users.",
        ),
        wrong=(
            Option(
                "It has four users, with 0, 2, 2 and 6 IDs.",
                "An offset is a position in the array of IDs, and not a length. A length is the "
                "difference of two offsets.",
            ),
            Option(
                "It has two users, with 2 and 4 IDs.",
                "The repeated 2 is a user too. That user's history starts and ends at position 2, "
                "so it is empty.",
            ),
        ),
    ),
    Question(
        "The array `rows` has five elements. What does `move_rows[1](rows, 4, 5000)` do?",
        right=Option(
            "It moves four elements, and no error is reported.",
            "The kernel stays inside the array, so it breaks no rule. Only a test of the results "
            "shows that one element was left out.",
        ),
        wrong=(
            Option(
                "It moves all five, because the array has five.",
                "A kernel gets only an address. It knows no length except the `n` that you give.",
            ),
            Option(
                "It stops with a `bounds` error, because 4 is not 5.",
                "That error is for an access outside the array. To use only a part of an array is "
                "legal.",
            ),
        ),
    ),
    Question(
        "`move_rows` took about 1.9 µs for 5 rows. About how long does it take for 10 rows?",
        right=Option(
            "About 2 µs, nearly the same.",
            "Most of the time is the launch and the start-up, which do not depend on the number "
            "of rows.",
        ),
        wrong=(
            Option(
                "About 3.8 µs, twice as long.",
                "Only the work on the rows doubles, and that is a small part of the time. The "
                "launch and the start-up happen once.",
            ),
            Option(
                "About 1 µs, because more cores help.",
                "The number in square brackets chooses how many cores work. With `[1]` it is "
                "always one, and more rows never take less time.",
            ),
        ),
    ),
)
