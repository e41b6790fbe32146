"""Questions on the sorting network, its three calls, and ties."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "Four lanes hold the keys `[4, 1, 3, 2]`. What do they hold after a stage with `flip = 3`?",
        right=Option(
            "`[2, 1, 3, 4]`",
            "`lane ^ 3` pairs lane 0 with lane 3, and lane 1 with lane 2. The 4 and the 2 change "
            "places. The 1 and the 3 are already in order.",
        ),
        wrong=(
            Option(
                "`[2, 3, 1, 4]`",
                "These are the partners' keys, as `gather` gives them. Each lane then keeps its "
                "own key if the pair is already in order.",
            ),
            Option(
                "`[1, 4, 2, 3]`",
                "That is the result of `flip = 1`, which pairs neighbours. `flip = 3` is a mirror.",
            ),
            Option(
                "`[1, 2, 3, 4]`",
                "One stage only puts each pair in order. Sorting four keys takes three stages.",
            ),
        ),
    ),
    Question(
        "You have 100 int32 values, and want a mask of those that are below 0. Which count do you "
        "give to `compare_scalar`, and how many bytes of mask does it write?",
        right=Option(
            "A count of 128, and 16 bytes",
            "A repeat holds 64 int32 lanes, so 100 is rounded up to 128. Each lane gives one bit, "
            "and you use only the first 100 bits.",
        ),
        wrong=(
            Option(
                "A count of 100, and 13 bytes",
                "Most vector calls take any count, but a comparison takes whole repeats of 256 B.",
            ),
            Option(
                "A count of 104, and 13 bytes",
                "That is a whole number of 32 B blocks. A comparison needs whole repeats of 256 B.",
            ),
            Option(
                "A count of 128, and 128 bytes",
                "The count is right. But a mask has one bit for each lane, and not one byte.",
            ),
        ),
    ),
    Question(
        "Lanes 0 and 1 are a pair. Both hold the key 7, with the positions 0 and 1. You change "
        "`LT` to `LE` in `exchange_keys`. Which positions does `careless_exchange` now leave?",
        right=Option(
            "0 and 0",
            "Both lanes find that their own key is less or equal. So the lower lane keeps its "
            "position, and the upper lane takes its partner's. Only comparing positions fixes it.",
        ),
        wrong=(
            Option(
                "0 and 1",
                "For that, the two lanes must get opposite results from the comparison. With "
                "equal keys they get the same result, from `LE` as well as from `LT`.",
            ),
            Option(
                "1 and 1",
                "That happens with `LT`, which is false in both lanes. `LE` is true in both.",
            ),
            Option(
                "1 and 0",
                "The lower lane finds that 7 <= 7 is true, so it keeps its own position.",
            ),
        ),
    ),
)
