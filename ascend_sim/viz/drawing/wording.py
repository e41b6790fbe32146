"""Phrases that several pictures use."""

from ascend_sim.i18n import N_, tr, trn

MODELLED_TIME = N_("modelled time (µs)")
LAUNCH_OVERHEAD = N_("launch overhead")


def dotted(*facts: object) -> str:
    return "  ·  ".join(str(fact) for fact in facts if fact)


def modelled(us: float) -> str:
    return tr("{time:,.2f} µs modelled", time=us)


def n_blocks(count: int) -> str:
    return trn("{count:,} block", "{count:,} blocks", count)


def n_cores(count: int) -> str:
    return trn("{count:,} core", "{count:,} cores", count)


def n_keys(count: int) -> str:
    return trn("{count:,} key", "{count:,} keys", count)
