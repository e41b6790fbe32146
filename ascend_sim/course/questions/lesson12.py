"""Concept questions on the hash table."""

from ascend_sim.course.questions import Option, Question

QUESTIONS = (
    Question(
        "A thread inserts the key 9. It calls `simt.atomic_cas(table + slot, EMPTY, 9)`, and the "
        "result is 9. What has happened?",
        right=Option(
            "Another thread put 9 here, so this is the key's slot.",
            "CAS returns the old value, so the slot already held 9. This thread stored nothing, "
            "and its search is over.",
        ),
        wrong=(
            Option(
                "This thread put 9 here, so this is the key's slot.",
                "CAS returns the old value, and not the new one. The thread that inserts the key "
                "gets `EMPTY`.",
            ),
            Option(
                "The swap failed, so the thread must try the next slot.",
                "The swap did fail, but the slot holds the same key. If the thread continues, 9 "
                "gets a second slot.",
            ),
        ),
    ),
    Question(
        "A table of 4 slots holds `[7, 4, EMPTY, 3]`, and a key's home is `key % 4`. Which slot "
        "does the new key 11 get?",
        right=Option(
            "Slot 2, after four probes.",
            "Its home is slot 3. After the last slot comes the first, so it tries slots 3, 0, 1 "
            "and 2.",
        ),
        wrong=(
            Option(
                "Slot 2, after two probes.",
                "Slot 2 is next to its home, but the search only goes forwards. It tries slots 3, "
                "0 and 1 first.",
            ),
            Option(
                "No slot, after one probe.",
                "Its home is the last slot, but the search continues at slot 0. It fails only "
                "after `capacity` probes.",
            ),
        ),
    ),
    Question(
        "Your insert has no races. The explorer also passes it for the keys `[1, 9]`, which have "
        "the same home. Which case is the most useful to explore next?",
        right=Option(
            "Two threads with the keys `[9, 9]`.",
            "With different keys, a failed CAS never finds its own key. So the code for that case "
            "has not been tested yet.",
        ),
        wrong=(
            Option(
                "Two threads with the keys `[1, 2]`.",
                "These keys have different homes, so the threads never meet at one slot. Their "
                "order cannot matter.",
            ),
            Option(
                "None, because all orders have passed.",
                "The explorer tried the orders of one case only. `try_the_next` passes that case, "
                "and it is wrong.",
            ),
        ),
    ),
)
