"""Pictures of runs and buckets, and the widgets built on them."""

from ascend_sim.viz.bits import avalanche, bit_rows
from ascend_sim.viz.bucket_widget import bucket_explorer
from ascend_sim.viz.buckets import buckets
from ascend_sim.viz.controls import explore

__all__ = ["avalanche", "bit_rows", "bucket_explorer", "buckets", "explore"]
