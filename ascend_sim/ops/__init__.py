"""Finished operators: NumPy in, NumPy out, and all the work done by simulated kernels."""

from ascend_sim.ops.deduplication import unique
from ascend_sim.ops.dynamic_embedding import DynamicEmbedding
from ascend_sim.ops.hash_table import HashTable, TableFull
from ascend_sim.ops.hashing import hash_bucket
from ascend_sim.ops.hot_cold import hot_cold_lookup, reorder_rows
from ascend_sim.ops.lookup import embedding_lookup
from ascend_sim.ops.scan import cumsum
from ascend_sim.ops.selection import masked_select
from ascend_sim.ops.sorting import sort
from ascend_sim.ops.update import sparse_update

__all__ = [
    "DynamicEmbedding", "HashTable", "TableFull", "cumsum", "embedding_lookup", "hash_bucket",
    "hot_cold_lookup", "masked_select", "reorder_rows", "sort", "sparse_update", "unique",
]  # fmt: skip
