"""Concept questions on C++ for kernels."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "`n` is 70 and `first` is 96, and both are `uint32_t`. What is `Smaller(256, n - first)`?",
        right=Option(
            "256",
            "The difference wraps to about four billion, so 256 is the smaller number. The block "
            "would copy a whole tile from beyond the end of the array.",
        ),
        wrong=(
            Option("−26", "That is Python's answer. An unsigned number is never negative."),
            Option(
                "0",
                "An unsigned subtraction does not stop at 0. It wraps, so you must test "
                "`first < n` yourself.",
            ),
        ),
    ),
    Question(
        "A helper is declared as `void Advance(uint32_t start, LocalTensor<float> t)`. It adds 256 "
        "to `start`, and fills `t` with zeros. What does its caller see afterwards?",
        right=Option(
            "The old `start`, and zeros in the tensor",
            "Both arguments are copies. But a copy of a tensor points to the same bytes of UB. To "
            "change the caller's number, declare it as `uint32_t &start`.",
        ),
        wrong=(
            Option(
                "The new `start`, and zeros in the tensor",
                "With no `&`, the helper changes only its own copy of `start`.",
            ),
            Option(
                "The old `start`, and old values in the tensor",
                "A tensor is only an address and a length. Copying it does not copy its elements.",
            ),
        ),
    ),
    Question(
        "Which of these changes to the hash does the compiler refuse?",
        right=Option(
            "Declaring `h` in `CopyIn` as a `LocalTensor<float>`",
            "`AllocTensor<uint64_t>()` gives a tensor of another type, and the compiler checks "
            "types.",
        ),
        wrong=(
            Option(
                "Removing `inq.FreeTensor(h)` from `Compute`",
                "All names and types are still right, so it compiles. The queue has no free buffer "
                "for the third tile, and only a launch shows that.",
            ),
            Option(
                "Passing `count` in place of `count * 8` in `CopyIn`",
                "Both are `uint32_t` values. A type does not say whether a number counts elements "
                "or bytes.",
            ),
        ),
    ),
)
