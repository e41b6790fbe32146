"""Concept questions on porting to the A2."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "A 64-bit number is held as `low` and `high`. Which step computes `h ^= h >> 40`?",
        right=Option(
            "`low ^= high >> 8`, with an unsigned shift",
            "The high half starts at bit 32, so 8 more bits are shifted out. Zeros must come in at "
            "the top, and the high half does not change.",
        ),
        wrong=(
            Option(
                "`low ^= high >> 8`, with a signed shift",
                "A signed shift copies the top bit of `high`. The result is wrong for half of all "
                "numbers.",
            ),
            Option(
                "`high ^= low >> 8`, with an unsigned shift",
                "A shift to the right moves bits from the high half to the low half, and never the "
                "other way.",
            ),
        ),
    ),
    Question(
        "`Sort32` has sorted 512 float32 scores. How many rounds of `MrgSort`, with four lists in "
        "each merge, make one sorted list?",
        right=Option(
            "Two",
            "There are 16 lists of 32 records. The first round makes 4 lists of 128, and the "
            "second makes one list of 512.",
        ),
        wrong=(
            Option("One", "A merge takes at most four lists, and there are 16."),
            Option("Four", "That would be right if each merge took only two lists."),
        ),
    ),
    Question(
        "You need `dst[index] = src` on the 910B, for 64 elements. For which `index` can you sort "
        "the pairs (index, src) and take the `src` values as `dst`?",
        right=Option(
            "Each number from 0 to 63 once, in any order",
            "Then exactly `i` numbers are smaller than `i`, so the pair with index `i` arrives at "
            "place `i`.",
        ),
        wrong=(
            Option(
                "Any 64 different numbers that are below 2²⁴",
                "The sort is right, but it leaves no gaps. With the indices 0, 2, 4 and so on, the "
                "value for place 2 arrives at place 1.",
            ),
            Option(
                "Any numbers from 0 to 63, even with repeats",
                "A repeated index takes two places, and moves the pairs after it. With 0, 0, 1, "
                "the value for place 1 arrives at place 2.",
            ),
        ),
    ),
)
