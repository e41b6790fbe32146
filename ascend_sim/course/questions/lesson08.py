"""Questions on scans: places, doubling, and the barrier between cores."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "Four users have histories of lengths `[2, 0, 3, 1]`. You pack the histories into one "
        "array, in that order. Where does each one start?",
        right=Option(
            "`[0, 2, 2, 5]`",
            "This is the exclusive scan: the total length of all the earlier histories. The empty "
            "history takes no space, so the next one starts at the same place.",
        ),
        wrong=(
            Option(
                "`[2, 2, 5, 6]`",
                "That is the inclusive scan. It says where each history ends.",
            ),
            Option(
                "`[1, 1, 4, 5]`",
                "That is the inclusive scan minus 1. To get the start, subtract each history's "
                "own length.",
            ),
            Option(
                "`[0, 2, 0, 3]`",
                "That is only the previous length. A history starts after all the earlier ones.",
            ),
        ),
    ),
    Question(
        "You scan 16 lanes that all hold 1, but you stop after the shifts 1, 2 and 4. What does "
        "the last lane hold?",
        right=Option(
            "8",
            "Each step doubles the number of inputs in a lane's sum: 2, then 4, then 8. The shift "
            "of 8 is still needed to reach 16.",
        ),
        wrong=(
            Option(
                "4",
                "A step adds the neighbour's current sum, and not its original input. So the "
                "three steps add 1, 2 and 4.",
            ),
            Option(
                "7",
                "The three steps add 1 + 2 + 4. The lane also keeps its own input.",
            ),
            Option(
                "16",
                "Three steps finish only the first 8 lanes. Sixteen lanes need four steps.",
            ),
        ),
    ),
    Question(
        "Block 0 needs no carry. So you change `with_barrier`: block 0 copies its total to GM and "
        "returns 0, without calling `sync_all`. What happens on 4 blocks?",
        right=Option(
            "The other three blocks wait for ever",
            "A barrier ends only when every block has called it, even a block that needs nothing "
            "from the others. The simulator reports a deadlock.",
        ),
        wrong=(
            Option(
                "It works, and block 0 finishes earlier",
                "Block 0 needs nothing from the barrier, but the others still wait for it there.",
            ),
            Option(
                "The other blocks may read an old total",
                "That race happens when no block waits. Here the others never pass the barrier.",
            ),
            Option(
                "The others continue when block 0 ends",
                "Ending is not the same as calling `sync_all`. The barrier still waits for it.",
            ),
        ),
    ),
)
