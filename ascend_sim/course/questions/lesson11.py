"""Concept questions on threads."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "`x` is a float32 array that starts at a sector's boundary. Each thread `t` of the first "
        "warp loads `x[8 * t]`. How many sectors does this load touch?",
        right=Option(
            "8 sectors",
            "The addresses are 32 B apart, so four threads share each sector of 128 B. The warp "
            "fetches 1,024 B, and uses 128 B.",
        ),
        wrong=(
            Option(
                "1 sector",
                "The warp needs only 128 B, but those bytes are not side by side. It must fetch "
                "every sector that it touches.",
            ),
            Option(
                "32 sectors",
                "That happens when the addresses are 128 B or more apart. Here they are 32 B "
                "apart, so some threads share a sector.",
            ),
        ),
    ),
    Question(
        "A call has 64 threads, and `t` is a thread's number. An `if` and its `else` both hold "
        "long calculations. Which condition causes no divergence?",
        right=Option(
            "`t < 32`",
            "Threads 0 to 31 are one warp, and all take the `if`. Threads 32 to 63 are another, "
            "and all take the `else`. Each warp runs only one branch.",
        ),
        wrong=(
            Option(
                "`t % 2 == 0`",
                "The two branches get equal numbers of threads, but that does not help. Each warp "
                "has threads in both, so it runs both.",
            ),
            Option(
                "`t == 0`",
                "One thread is enough. The first warp runs the `if` for thread 0, and then the "
                "`else` for its other 31 threads.",
            ),
        ),
    ),
    Question(
        "Threads fill a static array in UB. On the line after `vf_call`, the kernel copies that "
        "array to GM. What must you add?",
        right=Option(
            "`hand_over` with `V_MTE3`, before the copy.",
            "`vf_call` only gives the work to pipe V. The copy runs on MTE3, which must wait for "
            "V. A static array has no queue to do that.",
        ),
        wrong=(
            Option(
                "`simt.syncthreads()`, at the end of the function.",
                "A barrier makes threads wait for each other. It does not make another pipe wait "
                "for them.",
            ),
            Option(
                "Nothing, because the copy is on a later line.",
                "`vf_call` is asynchronous. MainScalar issues the copy at once, and MTE3 starts "
                "it while the threads are still running.",
            ),
        ),
    ),
)
