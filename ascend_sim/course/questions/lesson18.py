from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "A model calls `IsruCustom` on 5,000 float16 values, and then on 80,000. What changes in "
        "the second call?",
        right=Option(
            "The tiling data and the number of blocks. The compiled kernel is the same.",
            "The tiling function runs for each new shape. The kernel reads the length from the "
            "tiling data while it runs, so one build serves every length.",
        ),
        wrong=(
            Option(
                "The kernel is compiled again, because its length is different.",
                "The kernel is compiled for each type, and not for each length. The length is "
                "only a field of the tiling data.",
            ),
            Option(
                "Only the number of tiles in each block. The tiling data is the same.",
                "The tiling data holds the length, so it must change. The number of blocks "
                "changes too, from 3 to 40.",
            ),
        ),
    ),
    Question(
        "The absolute and the relative tolerance are both 0.001. `y[0]` is 0.0009, and should be "
        "0.0001. `y[1]` is 500.25, and should be 500. Which of them pass?",
        right=Option(
            "Both, because each error is below its own limit.",
            "The limit is 0.001 + 0.001 × |expected|. For `y[0]` it is about 0.001, and the error "
            "is 0.0008. For `y[1]` it is 0.501, and the error is 0.25.",
        ),
        wrong=(
            Option(
                "Only `y[0]`, because the other error is far above 0.001.",
                "The relative part of the limit grows with the expected value. `y[1]` may be "
                "wrong by 0.501.",
            ),
            Option(
                "Only `y[1]`, because `y[0]` is nine times too large.",
                "Near 0 the absolute part matters most. The error of `y[0]` is 0.0008, "
                "which is below 0.001.",
            ),
        ),
    ),
    Question(
        "A float16 kernel uses `Reciprocal`, and its errors of about 0.2% miss the tolerance. You "
        "cast to float32 before the same calls, and cast back after them. What happens?",
        right=Option(
            "It still misses the tolerance, by about as much.",
            "`Reciprocal` is an estimate with about 8 correct bits in either type. Use `Div`.",
        ),
        wrong=(
            Option(
                "It passes, because float32 has 24 significant bits.",
                "The type could hold 24 correct bits, but `Reciprocal` computes only about 8.",
            ),
            Option(
                "It gets much worse, because each cast rounds once more.",
                "The cast to float32 is exact, and the cast back adds at most 0.05%. The error "
                "comes from `Reciprocal`.",
            ),
        ),
    ),
)
