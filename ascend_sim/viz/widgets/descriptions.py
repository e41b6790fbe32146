"""What stands beside a control that `explore` makes from a keyword."""

from ascend_sim.i18n import Np_
from ascend_sim.trace.names import made_up_name

# The lessons' keywords. A translation gives the keyword too, as the cell above the control has it.
_KNOWN = {
    made_up_name(name): name
    for name in (
        Np_("control", "blocks"),
        Np_("control", "buckets"),
        Np_("control", "buffers"),
        Np_("control", "chip"),
        Np_("control", "dtype"),
        Np_("control", "dynamic kib"),
        Np_("control", "exchange"),
        Np_("control", "formula"),
        Np_("control", "hash"),
        Np_("control", "hot set kib"),
        Np_("control", "job"),
        Np_("control", "kernel"),
        Np_("control", "key type"),
        Np_("control", "keys"),
        Np_("control", "lane"),
        Np_("control", "length"),
        Np_("control", "link speed"),
        Np_("control", "load"),
        Np_("control", "mask"),
        Np_("control", "method"),
        Np_("control", "most cores"),
        Np_("control", "n"),
        Np_("control", "rounds"),
        Np_("control", "run"),
        Np_("control", "seed"),
        Np_("control", "shards"),
        Np_("control", "shifts"),
        Np_("control", "stage"),
        Np_("control", "step"),
        Np_("control", "table in"),
        Np_("control", "table kib"),
        Np_("control", "tile"),
        Np_("control", "traffic"),
        Np_("control", "types"),
        Np_("control", "values"),
        Np_("control", "version"),
    )
}


def description_of(keyword: str) -> str:
    words = keyword.replace("_", " ")
    return str(_KNOWN.get(words, words))
