"""Pictures of runs and buckets, and the widgets built on them."""

from ascend_sim.viz.bits import avalanche, bit_rows
from ascend_sim.viz.bucket_widget import bucket_explorer
from ascend_sim.viz.buckets import buckets
from ascend_sim.viz.charts import curves, times
from ascend_sim.viz.controls import explore
from ascend_sim.viz.core_chart import core_load
from ascend_sim.viz.diagrams import blocks_diagram, chip_diagram, queue_diagram
from ascend_sim.viz.hit_chart import read_sources
from ascend_sim.viz.interleaving_chart import interleaving, interleaving_explorer
from ascend_sim.viz.line_chart import line_costs
from ascend_sim.viz.network_chart import sort_network
from ascend_sim.viz.overview import dashboard
from ascend_sim.viz.pipe_chart import pipeline
from ascend_sim.viz.probe_chart import probe_lengths
from ascend_sim.viz.roofs import roofline
from ascend_sim.viz.run_widgets import pipeline_explorer, ub_explorer
from ascend_sim.viz.scan_chart import scan_steps
from ascend_sim.viz.shard_chart import shard_timeline
from ascend_sim.viz.simt_diagrams import paths_diagram, warp_lines
from ascend_sim.viz.trade_chart import trade_off
from ascend_sim.viz.ub_map import ub_layout
from ascend_sim.viz.unique_chart import unique_stages
from ascend_sim.viz.unique_widget import unique_explorer
from ascend_sim.viz.waterfall_chart import waterfall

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
