"""Concept questions on hash functions."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "A hash only multiplies the key by a large odd constant, and then takes `% 1024`. Two "
        "keys differ only in bit 20. Where do they land?",
        right=Option(
            "Always in the same bucket.",
            "A multiplication carries the difference only upwards from bit 20, and `% 1024` reads "
            "only bits 0 to 9.",
        ),
        wrong=(
            Option(
                "Always in different buckets.",
                "The two products are different, because the constant is odd. But they differ "
                "only from bit 20 upwards, and the remainder drops those bits.",
            ),
            Option(
                "It depends on the constant.",
                "No constant carries information downwards. That needs a step such as an xorshift.",
            ),
        ),
    ),
    Question(
        "A good hash puts 2,000 different IDs into a table of 20,000 rows. About how many of the "
        "IDs share a row with another ID?",
        right=Option(
            "About 200 of them.",
            "Here n/m is 0.1, so the birthday estimate gives 9.5% of the 2,000 IDs.",
        ),
        wrong=(
            Option(
                "Almost none of them.",
                "A good hash places keys as if at random, and does not look for empty rows. A "
                "tenth of the rows are in use, so about a tenth of the IDs collide.",
            ),
            Option(
                "About 1,260 of them.",
                "That is 63%, the result for a table with only as many rows as IDs. With ten times "
                "as many rows, far fewer IDs collide.",
            ),
        ),
    ),
    Question(
        "You have rewritten a model's hash in C++. Which result best shows that your version is "
        "right?",
        right=Option(
            "It gives the stored buckets for a few extreme keys.",
            "These are golden vectors. Only exact values show that two programs compute the same "
            "function.",
        ),
        wrong=(
            Option(
                "Its chi-square is near 1 on a million real keys.",
                "That shows an even spread. `signed_fmix64` has one too, and it sends three "
                "quarters of the IDs to the wrong row.",
            ),
            Option(
                "Its avalanche matrix is near one half in every cell.",
                "That shows good mixing. A version with the wrong seed mixes just as well, and "
                "gives different rows.",
            ),
        ),
    ),
)
