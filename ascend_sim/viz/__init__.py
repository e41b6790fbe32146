"""Pictures of runs and buckets, and the widgets built on them."""

from ascend_sim.viz.algorithms.network_chart import sort_network
from ascend_sim.viz.algorithms.probe_chart import probe_lengths
from ascend_sim.viz.algorithms.scan_chart import scan_steps
from ascend_sim.viz.algorithms.trade_chart import trade_off
from ascend_sim.viz.algorithms.unique_chart import unique_stages
from ascend_sim.viz.diagrams.core import blocks_diagram, chip_diagram, queue_diagram
from ascend_sim.viz.diagrams.simt import paths_diagram, warp_lines
from ascend_sim.viz.drawing.charts import curves, times
from ascend_sim.viz.hashes.bits import avalanche, bit_rows
from ascend_sim.viz.hashes.bucket_chart import buckets
from ascend_sim.viz.launches.core_chart import core_load
from ascend_sim.viz.launches.dashboard import dashboard
from ascend_sim.viz.launches.hit_chart import read_sources
from ascend_sim.viz.launches.interleaving_chart import interleaving
from ascend_sim.viz.launches.line_chart import line_costs
from ascend_sim.viz.launches.pipe_chart import pipeline
from ascend_sim.viz.launches.roofline import roofline
from ascend_sim.viz.launches.shard_chart import shard_timeline
from ascend_sim.viz.launches.ub_map import ub_layout
from ascend_sim.viz.launches.waterfall_chart import waterfall
from ascend_sim.viz.widgets.bucket_widget import bucket_explorer
from ascend_sim.viz.widgets.controls import explore
from ascend_sim.viz.widgets.run_widgets import interleaving_explorer, pipeline_explorer, ub_explorer
from ascend_sim.viz.widgets.unique_widget import unique_explorer

__all__ = [
    "avalanche",
    "bit_rows",
    "blocks_diagram",
    "bucket_explorer",
    "buckets",
    "chip_diagram",
    "core_load",
    "curves",
    "dashboard",
    "explore",
    "interleaving",
    "interleaving_explorer",
    "line_costs",
    "paths_diagram",
    "pipeline",
    "pipeline_explorer",
    "probe_lengths",
    "queue_diagram",
    "read_sources",
    "roofline",
    "scan_steps",
    "shard_timeline",
    "sort_network",
    "times",
    "trade_off",
    "ub_explorer",
    "ub_layout",
    "unique_explorer",
    "unique_stages",
    "warp_lines",
    "waterfall",
]
