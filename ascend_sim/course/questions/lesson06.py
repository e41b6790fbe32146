"""Questions on profiling, and on the helpers `load` and `store`."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "On 64 cores, a kernel reads 320 MB from HBM, at up to 1.6 TB/s. Its vector calls "
        "need 20 µs on each core. It takes 210 µs. What should you conclude?",
        right=Option(
            "It is memory-bound, and near its best time",
            "320 MB divided by 1.6 TB/s is 200 µs, which is much longer than the compute time. "
            "Only moving fewer bytes can help.",
        ),
        wrong=(
            Option(
                "It is compute-bound, and needs cheaper calls",
                "The vector calls take only a tenth of the time, and they overlap the copies.",
            ),
            Option(
                "V is mostly idle, so the kernel has a bad wait",
                "Every pipe except the bottleneck waits, even in a perfect kernel. Estimate the "
                "best time before you look at waits.",
            ),
        ),
    ),
    Question(
        "In a double-buffered loop, no pipe is busy for more than 60% of the time. The profile "
        "lists three long waits. Which one do you examine first?",
        right=Option(
            "S waits for a vector call",
            "While S waits, it issues nothing, so the next load cannot start. Look for a scalar "
            "read or a barrier in the loop.",
        ),
        wrong=(
            Option(
                "MTE3 waits for a vector call",
                "A store must always wait for its result. A fast kernel has this wait too.",
            ),
            Option(
                "V waits for the next load",
                "That is the effect, and not the cause. With two buffers the load could start "
                "earlier, so ask why it was issued late.",
            ),
        ),
    ),
    Question(
        "A loop over five tiles calls `ids = load(inq, ...)`, and has no other call on `inq`. "
        "The queue has two buffers. What happens?",
        right=Option(
            "The third `load` fails, because no buffer is free",
            "`load` allocates a buffer each time. You must call `inq.free_tensor(ids)` after its "
            "last use.",
        ),
        wrong=(
            Option(
                "It works, because `load` makes all four queue calls",
                "`load` makes three of them. It cannot free the tensor, because you still need "
                "the data.",
            ),
            Option(
                "It works, because Python frees the earlier `ids`",
                "Python frees only its own object. The buffer in UB stays allocated until "
                "`free_tensor`.",
            ),
        ),
    ),
)
