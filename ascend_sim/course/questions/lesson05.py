"""Questions on tails and cores."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "An int32 array ends with a tail of 12 values. What length do you put in "
        "`DataCopyExtParams` to load it, and what count do you give to the vector calls?",
        right=Option(
            "a length of 48, and a count of 12",
            "The padded copy counts bytes, and 12 values of 4 B are 48 B. Vector calls count "
            "elements.",
        ),
        wrong=(
            Option(
                "a length of 12, and a count of 12",
                "The length is in bytes, so this loads only 3 values. The other 9 are junk.",
            ),
            Option(
                "a length of 64, and a count of 16",
                "That reads past the end of the array. Neither the length nor the count "
                "has to fill whole 32 B blocks.",
            ),
        ),
    ),
    Question(
        "Four blocks each write one int64 with `set_value`. Block `b` writes element `b * step` "
        "of one array. What is the smallest safe `step`?",
        right=Option(
            "8",
            "Eight int64 values are 64 B, so each block then writes to its own cache line.",
        ),
        wrong=(
            Option(
                "1",
                "The elements are different, but they are in one cache line. Each core writes "
                "the whole cache line back.",
            ),
            Option(
                "4",
                "That is 32 B, the unit of UB. A cache line has 64 B, so two blocks would share "
                "each one.",
            ),
            Option(
                "16",
                "That is safe, but it is not the smallest. The lesson needed 16 because its "
                "values had 4 B each.",
            ),
        ),
    ),
    Question(
        "A kernel takes the same time on 32 cores as on 64, and HBM is busy 95% of the time. "
        "Which change can make it clearly faster?",
        right=Option(
            "Keep its input as int32 instead of int64",
            "The kernel is memory-bound, so the only fix is to move fewer bytes.",
        ),
        wrong=(
            Option(
                "Remove one of its three vector calls",
                "That helps a compute-bound kernel. Here V already waits for the data.",
            ),
            Option(
                "Give each of its queues a third buffer",
                "The loads would start earlier, but HBM already works at nearly full speed.",
            ),
            Option(
                "Launch 128 blocks instead of 64 blocks",
                "All blocks share one HBM, and the extra blocks must also wait for a core.",
            ),
        ),
    ),
)
