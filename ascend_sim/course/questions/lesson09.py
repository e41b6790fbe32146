"""Questions on Unique: the inverse, the counts, and runs that cross tiles."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "For the IDs `[8, 3, 8, 5]`, the sort gives `order = [1, 3, 0, 2]`, and the scan gives "
        "`rank = [0, 1, 2, 2]`. What is the inverse?",
        right=Option(
            "`[2, 0, 2, 1]`",
            "It is the scatter `inverse[order] = rank`. The values are `[3, 5, 8]`, and "
            "`values[inverse]` gives the IDs again.",
        ),
        wrong=(
            Option(
                "`[1, 2, 0, 2]`",
                "That is the gather `rank[order]`. But `order` says where each rank must go, and "
                "not where to read it.",
            ),
            Option(
                "`[0, 1, 2, 2]`",
                "These are the ranks, which are in sorted order. `values[rank]` is the sorted "
                "batch.",
            ),
            Option(
                "`[2, 0, 3, 1]`",
                "These are places in the sorted batch. The inverse gives places among the three "
                "values, so equal IDs get the same number.",
            ),
        ),
    ),
    Question(
        "Seven sorted IDs have the head flags `[1, 0, 0, 1, 1, 0, 0]`. What are the counts?",
        right=Option(
            "`[3, 1, 3]`",
            "The runs start at 0, 3 and 4. Put `n = 7` after them, and take the differences.",
        ),
        wrong=(
            Option(
                "`[0, 3, 4]`",
                "These are the starts that `gather_mask` gives. The counts are their differences.",
            ),
            Option(
                "`[3, 1, 2]`",
                "The last run ends at `n`, and not at `n - 1`. The counts must add up to 7.",
            ),
            Option(
                "`[2, 0, 2]`",
                "That counts only the IDs after each head. The head belongs to its run too.",
            ),
        ),
    ),
    Question(
        "The sorted IDs `[4, 6, 6, 6, 6, 6, 6, 9, 9]` are processed in tiles of three. What must "
        "the head flags of the second tile be?",
        right=Option(
            "`[0, 0, 0]`",
            "The run of 6 started in the first tile. So a tile can have no head at all, and then "
            "it stores no value.",
        ),
        wrong=(
            Option(
                "`[1, 0, 0]`",
                "Only the first ID of the whole batch is always a head. With this flag, 6 would "
                "appear twice in the values.",
            ),
            Option(
                "`[0, 0, 1]`",
                "The end of a tile is not special. This run even continues into the third tile.",
            ),
            Option(
                "`[1, 1, 1]`",
                "These are the ranks of the three IDs. A head flag is 1 only where a run starts.",
            ),
        ),
    ),
)
