"""Finding Python's spelling in a text that is meant for a learner of C++."""

import re

# What the learner still types in Python, and C++'s own names in lower case.
_ALLOWED = re.compile(
    r"asc\.simulate\(max_steps=None\)|auto_sync|static_cast|(u?int\d+|bfloat16)_t|\bnp\.\w+",
    re.ASCII,
)
_PYTHON = re.compile(
    r"\basc\b[\w.]*|\b[a-z]\w*_[a-z0-9]\w*"
    r"|\b(?:enque|deque|sort32|adds, muls|dtype|True|False|None)\b"
    r"|\b(?:u?int|b?float)\d+\b|\[\w*:\]|//|\b[A-Z][a-zA-Z]+\.[A-Z]{2}\w*|\bSelMode\b|\bPipeID\b",
    re.ASCII,
)


def leftovers(text):
    return _PYTHON.findall(_ALLOWED.sub("", text))
