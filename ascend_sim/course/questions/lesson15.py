"""Concept questions on the AI CPU."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "An operator gives the distinct values of an `x` of shape (4, 5), as one axis. For one "
        "input there are 3. How many elements does the host allocate for the output?",
        right=Option(
            "20, before the kernel starts",
            "Shape inference cannot see the data, so the host allocates the upper bound.",
        ),
        wrong=(
            Option(
                "3, before the kernel starts",
                "Shape inference sees only the shape (4, 5). The 3 is known only after the run.",
            ),
            Option(
                "3, when the kernel calls `set_dim_sizes`",
                "That call allocates nothing. It says how much of the memory was used.",
            ),
        ),
    ),
    Question(
        "In count, scan, copy, three pieces keep 4, 0 and 3 elements. The last piece happens to "
        "finish first. Where in `y` does it start to write?",
        right=Option(
            "At element 4",
            "Its place is the sum of the counts before it, 4 + 0. The timing does not matter.",
        ),
        wrong=(
            Option(
                "At element 0",
                "A shared counter would give it that place, and the output would be out of order.",
            ),
            Option(
                "At element 7",
                "That sum includes its own count. It is the length of the whole output.",
            ),
        ),
    ),
    Question(
        "Six shards each add to their own element of `aicpu.vector(asc.int64, 6)`, thousands of "
        "times, with plain loads and stores. What happens?",
        right=Option(
            "The sums are right, but it is slow",
            "The six elements share one cache line, which must move from core to core.",
        ),
        wrong=(
            Option(
                "Some additions are lost, with no error",
                "That can happen with `set_value` on the AI Core, but these caches are coherent.",
            ),
            Option(
                "The sums are right, and at full speed",
                "The shards share no element, but they do share a cache line.",
            ),
            Option(
                "The sanitizer stops it, as a race",
                "A race needs two shards to use the same element, and here each has its own.",
            ),
        ),
    ),
)
