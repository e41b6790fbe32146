"""Concept questions on caches and coherence."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "An int32 array `w` starts a sector, and holds zeros. A thread of block 1 reads `w[0]`. "
        "After a `sync_all`, a thread of block 0 stores 5 in `w[3]`. After another `sync_all`, "
        "block 1's thread reads `w[3]` for the first time, with a plain load. What does it get?",
        right=Option(
            "0, because it fetched `w[3]` together with `w[0]`",
            "The first read brought the whole 128 B cache line, and nothing has dropped it.",
        ),
        wrong=(
            Option(
                "5, because it has never read `w[3]` before",
                "A cache holds whole cache lines. Reading `w[0]` also made a copy of `w[3]`.",
            ),
            Option(
                "5, because `sync_all` refreshes every cache",
                "`sync_all` gives only order. It moves nothing into or out of a cache.",
            ),
            Option(
                "0, because the 5 is still in block 0's cache",
                "The Data Cache is write-through, so the 5 is in GM. The reader's copy is old.",
            ),
        ),
    ),
    Question(
        "A thread stores a row, and then stores 1 in `ready` through `volatile`. A thread of "
        "another block waits for that 1, and reads the row. Both its reads are volatile. What is "
        "missing?",
        right=Option(
            "A fence in the writer, between its two stores",
            "The two stores have different addresses, so without a fence the 1 may arrive first.",
        ),
        wrong=(
            Option(
                "A fence in the writer, after its two stores",
                "Then the two stores can still arrive in either order. The fence must separate "
                "them.",
            ),
            Option(
                "A `dcci` in the reader, before it reads the row",
                "Its volatile read already goes past the cache. But the row may not be in GM yet.",
            ),
            Option(
                "Nothing, because the row is stored first",
                "That is only the order in the program. A thread does not wait for its stores.",
            ),
        ),
    ),
    Question(
        "MainScalar changes an element of GM with `set_value`, and uses `hand_over` with `S_V`. "
        "Then a thread of the same block reads the element through `volatile`. Is that right?",
        right=Option(
            "No. The new value may be only in the scalar cache",
            "The scalar cache is write-back. MainScalar must flush it, and wait, before the flag.",
        ),
        wrong=(
            Option(
                "Yes. A volatile load always finds the newest value",
                "A volatile load reads GM, and `set_value` has not changed GM yet.",
            ),
            Option(
                "Yes. MainScalar and the threads share one cache",
                "Each core has two separate caches, which know nothing about each other.",
            ),
            Option(
                "No. The thread must call `dcci` before it reads",
                "`dcci` drops an old copy in the Data Cache, which a volatile load does not use.",
            ),
        ),
    ),
)
