"""Questions on tiling and double buffering."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "A tile takes 4 µs to load, 6 µs to compute and 1 µs to store. There are 100 tiles. "
        "About how long does the loop take with two buffers in each queue?",
        right=Option(
            "600 µs",
            "The stages overlap, so each tile after the first adds only the longest stage: "
            "11 + 99 × 6 = 605.",
        ),
        wrong=(
            Option(
                "500 µs",
                "That is half of the time with one buffer. But V alone has 100 × 6 µs of work, "
                "and a second buffer does not make V faster.",
            ),
            Option(
                "1,000 µs",
                "That is the time with one buffer, where each load waits for the computation "
                "before it.",
            ),
            Option(
                "300 µs",
                "There are two buffers, but still only one vector unit. It computes one tile at "
                "a time.",
            ),
        ),
    ),
    Question(
        "A kernel calls `inq.enque(h)` and then `inq.deque(...)`. The load has not finished yet. "
        "Who waits?",
        right=Option(
            "V waits, and S continues with the next line",
            "`deque` only issues a wait to V. That is why S can issue the next tile's load early.",
        ),
        wrong=(
            Option(
                "S waits inside `deque` until the data arrives",
                "A queue in Python works like that. Here S only issues instructions, and the "
                "wait goes to V.",
            ),
            Option(
                "Nobody waits, because `enque` has copied the data",
                "Queue calls move no data. `enque` only tells MTE2 to set a flag when its load is "
                "complete.",
            ),
        ),
    ),
    Question(
        "In a loop over tiles, nothing makes MTE2 wait before it refills an input buffer. On a "
        "real chip, the kernel gives the right result in 1,000 tests. What do you know?",
        right=Option(
            "It has a race, and a later run may be wrong",
            "MTE2 may overwrite a tile that V still needs. The timing was lucky in these "
            "tests, and it can change with the size or with other work on the chip.",
        ),
        wrong=(
            Option(
                "It is safe, because the load is issued later",
                "The order of the lines holds only within one pipe. V and MTE2 are different "
                "pipes.",
            ),
            Option(
                "It is safe if each queue has two buffers",
                "The third tile uses the first buffer again, so its load must still wait until V "
                "has finished the first tile.",
            ),
        ),
    ),
)
