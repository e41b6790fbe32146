"""Questions on where to spend effort in a chain of launches."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "A step takes 100 µs: 80 µs for a sort, 15 µs for a lookup and 5 µs for a hash. Which "
        "change saves the most time?",
        right=Option(
            "Make the sort 25% shorter",
            "That saves 20 µs. A small gain in the largest stage is worth more than a large gain "
            "in a small stage.",
        ),
        wrong=(
            Option(
                "Make the lookup 5 times as fast",
                "It goes from 15 µs to 3 µs, which saves 12 µs. A quarter of the sort is 20 µs.",
            ),
            Option(
                "Make the hash 100 times as fast",
                "A stage cannot save more than its own time, and that is only 5 µs.",
            ),
        ),
    ),
    Question(
        "Three kernels run one after another, and each takes 4 µs. In each, 3 µs is launch "
        "overhead and 1 µs is work. You fuse them, and the work stays the same. What is the new "
        "total?",
        right=Option(
            "6 µs",
            "The overhead is paid once, 3 µs, and the three pieces of work still take 3 µs.",
        ),
        wrong=(
            Option(
                "4 µs",
                "Fusing removes launches, and not work. One kernel now does all three pieces.",
            ),
            Option(
                "3 µs",
                "That is the work alone. The fused kernel is still launched once.",
            ),
            Option(
                "12 µs",
                "The work is the same, but two of the three launches are gone.",
            ),
        ),
    ),
    Question(
        "Unique takes 55 µs, and it removes half of a lookup's rows. The lookup's time is "
        "proportional to its rows. When does Unique make the whole step faster?",
        right=Option(
            "When the lookup without it takes over 110 µs",
            "Half of the lookup must be worth more than the 55 µs that Unique costs. That can "
            "happen when the rows come over a slow link.",
        ),
        wrong=(
            Option(
                "When the lookup without it takes over 55 µs",
                "Unique removes only half of the rows. Half of 55 µs is less than it costs.",
            ),
            Option(
                "Whenever the batch has any repeated IDs",
                "Fewer rows make the lookup faster. But the step also pays for Unique itself.",
            ),
        ),
    ),
)
