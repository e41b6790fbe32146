"""Concept questions on hot rows and cold rows."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "A hash has scattered 640 hot rows over a very large table. Each row is one float32. "
        "About how many cache lines do the hot rows need, before and after reordering?",
        right=Option(
            "640 before, and 20 after",
            "Scattered rows each bring their own cache line. Together, 32 of them fit in 128 B.",
        ),
        wrong=(
            Option(
                "20 before, and 20 after",
                "A cache cannot pack rows together. It holds whole sectors, with the cold "
                "neighbours.",
            ),
            Option(
                "640 before, and 0 after",
                "Reordering puts nothing into UB. The rows are still in GM, and use the cache.",
            ),
        ),
    ),
    Question(
        "A lookup copies 120 KiB of hot rows into UB. You now share the same batch among 8 cores "
        "instead of 1. What happens to the work of each core?",
        right=Option(
            "It has an eighth of the reads, but the same copy",
            "Any core may need any hot row, so each copies them all. More cores make a large hot "
            "set less useful.",
        ),
        wrong=(
            Option(
                "It has an eighth of the reads, and of the copy",
                "A thread can read only its own core's UB, so the cores cannot share the copy.",
            ),
            Option(
                "It has an eighth of the reads, and only one core copies",
                "The cores share L2, but each has its own UB, and must fill it itself.",
            ),
        ),
    ),
    Question(
        "Threads add to 16 equally hot int64 counters in GM, with `atomic_add`. Which layout has "
        "the most contention?",
        right=Option(
            "All 16 side by side, in one sector",
            "Atomics on one sector wait in turn, even when they change different elements.",
        ),
        wrong=(
            Option(
                "Each in its own sector, far from the others",
                "That is worst for a cache, but atomics go past the cache. Here different counters "
                "do not wait for each other.",
            ),
            Option(
                "Any layout, as only equal addresses wait",
                "Atomics wait for the whole sector, and not only for their own element.",
            ),
        ),
    ),
)
