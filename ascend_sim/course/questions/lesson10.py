"""Concept questions on the sparse update."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "Row 3 holds 10. One tile has the IDs `[3, 3, 3]`, each with a gradient of 2, and `lr` is "
        "1. You run `naive_update` with a barrier after each row that it stores. What does row 3 "
        "hold then?",
        right=Option(
            "8, because only one step is left.",
            "The tile loads 10 three times before it stores anything. So all three stores write 8, "
            "in any order.",
        ),
        wrong=(
            Option(
                "4, because the stores are now in order.",
                "4 is the right result, but this kernel does not give it. A barrier orders the "
                "stores, and each store still comes from an old copy of the row.",
            ),
            Option(
                "24, because the three stores are added.",
                "A plain copy replaces what is in GM. It adds only after `asc.set_atomic_add`.",
            ),
        ),
    ),
    Question(
        "Two batches have 2,048 IDs each. In batch A, 1,024 different IDs occur twice each. In "
        "batch B, one ID occurs 500 times, and the others occur once. On which is `atomic_update` "
        "slower?",
        right=Option(
            "On B, because it has the hottest row.",
            "Additions to one row wait in turn. 500 of them take about 85 µs in the model, and "
            "more cores do not help.",
        ),
        wrong=(
            Option(
                "On A, because it has more repeats.",
                "A has twice as many repeats, but on different rows. Those rows are updated at "
                "the same time, and each has only two additions.",
            ),
            Option(
                "On neither, because the traffic is equal.",
                "The traffic is equal, but the time is not. Contention makes copies wait, and "
                "moves no extra bytes.",
            ),
        ),
    ),
    Question(
        "A plain lookup fetches the same row of 512 B for all 1,000 IDs of a batch. The table is "
        "in HBM, and the kernel runs on 32 cores. How many bytes of the table come from HBM?",
        right=Option(
            "512 B: the row comes only once.",
            "The first load leaves the row in L2, and all the others find it there. That is why "
            "merging this lookup saves nothing.",
        ),
        wrong=(
            Option(
                "16,384 B: once for each core.",
                "Each core has its own UB, but all cores share one L2. A row that one core has "
                "loaded is there for the others.",
            ),
            Option(
                "512,000 B: once for each ID.",
                "The copies do ask for 512,000 B. But L2 supplies all of it except the first row.",
            ),
        ),
    ),
)
