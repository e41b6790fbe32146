"""Concept questions on the scalar kernel."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "A kernel loads the int64 value -9 with `get_value`, and computes `value % 4`. What is "
        "the result?",
        right=Option(
            "`-1`",
            "A typed scalar follows C. The division truncates to -2, and `-9 - (-2 * 4)` is -1.",
        ),
        wrong=(
            Option(
                "`3`",
                "That is the result for a Python integer. A value from memory is a typed scalar, "
                "whose remainder has the sign of the left side.",
            ),
            Option(
                "`1`",
                "The sign is not dropped. In C, the remainder has the sign of the left side.",
            ),
        ),
    ),
    Question(
        "Your new hash kernel runs on 1,000 random keys, and the simulator reports no fault. What "
        "do you now know?",
        right=Option(
            "It broke no rule of the chip on these keys.",
            "The simulator checks only that a run is legal. To learn whether the buckets are "
            "right, compare them with a reference.",
        ),
        wrong=(
            Option(
                "It gave the right buckets for these keys.",
                "The simulator does not know what you meant to compute. `hash_signed` has no "
                "fault either, and most of its buckets are wrong.",
            ),
            Option(
                "None of its products wrapped on these keys.",
                "Wrapping is legal, and a hash depends on it. It is not a fault.",
            ),
        ),
    ),
    Question(
        "A kernel takes 100 cycles for each key: 60 for memory, 30 for a remainder and 10 for "
        "mixing. Which change saves the most?",
        right=Option(
            "Making the memory accesses twice as fast.",
            "That saves 30 cycles. A small gain in a large cost can be the best change.",
        ),
        wrong=(
            Option(
                "Making the remainder three times as fast.",
                "That saves 20 cycles, as 30 become 10. Half of the time for memory is 30 cycles.",
            ),
            Option(
                "Making the mixing a hundred times as fast.",
                "That saves under 10 cycles. A change can never save more than the cost of the "
                "part that it changes.",
            ),
        ),
    ),
)
