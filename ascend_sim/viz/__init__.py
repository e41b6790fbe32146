"""Pictures of runs and buckets, and the widgets built on them."""

from ascend_sim.viz.controls import explore

__all__ = ["explore"]
