"""IDs to feed the kernels: generated ones, hashed strings, and a column of your own file."""

from ascend_sim.datasets.files import load_ids
from ascend_sim.datasets.generators import random_ids, zipf_ids
from ascend_sim.datasets.keys import text_ids

__all__ = ["load_ids", "random_ids", "text_ids", "zipf_ids"]
