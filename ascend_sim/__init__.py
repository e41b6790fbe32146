"""A simulated Ascend AI Core. `import ascend_sim as asc` gives its kernel language."""

import builtins as _builtins

from ascend_sim.diagnostics.findings import KernelError
from ascend_sim.explorer.search import explore, replay
from ascend_sim.frontend.python import missing_names as _missing_names
from ascend_sim.i18n import set_language
from ascend_sim.lang import adv, simt
from ascend_sim.lang.adv.sorting import sort
from ascend_sim.lang.atomics import (
    atomic_add,
    atomic_cas,
    set_atomic_add,
    set_atomic_max,
    set_atomic_min,
    set_atomic_none,
)
from ascend_sim.lang.basics import ConstExpr, ceildiv, get_block_idx, get_block_num, number
from ascend_sim.lang.copy.calls import data_copy, data_copy_pad
from ascend_sim.lang.copy.padding import DataCopyPadExtParams, DataCopyPadParams, set_pad_value
from ascend_sim.lang.copy.parameters import DataCopyExtParams, DataCopyParams
from ascend_sim.lang.enums import (
    CMPMODE,
    CacheLine,
    CacheMode,
    DcciDst,
    HardEvent,
    MaskMode,
    PipeID,
    ReduceOrder,
    RoundMode,
    SelMode,
    TPosition,
)
from ascend_sim.lang.memory.buffers import TBuf, TPipe, get_tpipe_ptr
from ascend_sim.lang.memory.queues import TQue, TQueBind
from ascend_sim.lang.memory.tensors import GlobalTensor, LocalTensor
from ascend_sim.lang.memory.ub_arrays import UbAddress, dynamic_ub, static_ub
from ascend_sim.lang.printing import printf
from ascend_sim.lang.simt.vector_functions import simd_vf, simt_vf, vf_call
from ascend_sim.lang.sync import (
    data_cache_clean_and_invalid,
    data_sync_barrier,
    pipe_barrier,
    set_flag,
    sync_all,
    wait_flag,
)
from ascend_sim.lang.vector.arithmetic import (
    abs,
    add,
    add_relu,
    adds,
    ands,
    axpy,
    bitwise_and,
    bitwise_not,
    bitwise_or,
    bitwise_xor,
    create_vec_index,
    div,
    duplicate,
    exp,
    leaky_relu,
    ln,
    max,
    maxs,
    min,
    mins,
    mul,
    muls,
    reciprocal,
    relu,
    rsqrt,
    shift_left,
    shift_right,
    sqrt,
    sub,
)
from ascend_sim.lang.vector.brcb import BrcbRepeatParams, brcb
from ascend_sim.lang.vector.casts import cast
from ascend_sim.lang.vector.compaction import GatherMaskParams, gather_mask
from ascend_sim.lang.vector.folding import ReduceType
from ascend_sim.lang.vector.gather import gather, scatter
from ascend_sim.lang.vector.lanes import BinaryRepeatParams, CopyRepeatParams, UnaryRepeatParams
from ascend_sim.lang.vector.mask_state import (
    MASK_PLACEHOLDER,
    reset_mask,
    set_mask_count,
    set_mask_norm,
    set_vector_mask,
)
from ascend_sim.lang.vector.masks import compare, compare_scalar, select
from ascend_sim.lang.vector.merging import (
    MrgSort4Info,
    MrgSortSrcList,
    get_mrg_sort_result,
    mrg_sort,
)
from ascend_sim.lang.vector.moves import copy
from ascend_sim.lang.vector.partial_reductions import (
    block_reduce_max,
    block_reduce_min,
    block_reduce_sum,
    pair_reduce_sum,
    reduce_data_block,
    reduce_pair_elem,
    reduce_repeat,
    repeat_reduce_sum,
    whole_reduce_max,
    whole_reduce_min,
    whole_reduce_sum,
)
from ascend_sim.lang.vector.reductions import reduce_max, reduce_min, reduce_sum
from ascend_sim.lang.vector.sorting import sort32
from ascend_sim.machine.chips import CHIPS, Chip
from ascend_sim.machine.dtypes import (
    bfloat16,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)
from ascend_sim.machine.memory import empty
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.runtime.autotune import search
from ascend_sim.runtime.launch import jit
from ascend_sim.runtime.run import Run
from ascend_sim.runtime.settings import simulate

half = float16
range = static_range = _builtins.range

__all__ = [
    "BinaryRepeatParams", "BrcbRepeatParams", "CHIPS", "CMPMODE", "CacheLine", "CacheMode", "Chip",
    "ConstExpr", "CopyRepeatParams", "DataCopyExtParams", "DataCopyPadExtParams",
    "DataCopyPadParams", "DataCopyParams", "DcciDst", "GatherMaskParams", "GlobalAddress",
    "GlobalTensor", "HardEvent", "KernelError", "LocalTensor", "MASK_PLACEHOLDER", "MaskMode",
    "MrgSort4Info", "MrgSortSrcList", "PipeID", "ReduceOrder", "ReduceType", "RoundMode", "Run",
    "SelMode", "TBuf", "TPipe", "TPosition", "TQue", "TQueBind", "UbAddress", "UnaryRepeatParams",
    "abs", "add", "add_relu", "adds", "adv", "ands", "atomic_add", "atomic_cas", "axpy", "bfloat16",
    "bitwise_and", "bitwise_not", "bitwise_or", "bitwise_xor", "block_reduce_max",
    "block_reduce_min", "block_reduce_sum", "brcb", "cast", "ceildiv", "compare", "compare_scalar",
    "copy", "create_vec_index", "data_cache_clean_and_invalid", "data_copy", "data_copy_pad",
    "data_sync_barrier", "div", "duplicate", "dynamic_ub", "empty", "exp", "explore", "float16",
    "float32", "float64", "gather", "gather_mask", "get_block_idx", "get_block_num",
    "get_mrg_sort_result", "get_tpipe_ptr", "half", "int16", "int32", "int64", "int8", "jit",
    "leaky_relu", "ln", "max", "maxs", "min", "mins", "mrg_sort", "mul", "muls", "number",
    "pair_reduce_sum", "pipe_barrier", "printf", "range", "reciprocal", "reduce_data_block",
    "reduce_max", "reduce_min", "reduce_pair_elem", "reduce_repeat", "reduce_sum", "relu",
    "repeat_reduce_sum", "replay", "reset_mask", "rsqrt", "scatter", "search", "select",
    "set_atomic_add", "set_atomic_max", "set_atomic_min", "set_atomic_none", "set_flag",
    "set_language",
    "set_mask_count", "set_mask_norm", "set_pad_value", "set_vector_mask", "shift_left",
    "shift_right", "simd_vf", "simt", "simt_vf", "simulate", "sort", "sort32", "sqrt",
    "static_range", "static_ub", "sub", "sync_all", "uint16", "uint32", "uint64", "uint8",
    "vf_call", "wait_flag", "whole_reduce_max", "whole_reduce_min", "whole_reduce_sum",
]  # fmt: skip

_missing_names.explain_missing_names()
