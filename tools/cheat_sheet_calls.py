"""What the cheat sheet cannot read from the code: each call's family, units and alignment."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ascend_sim.lang.vector.brcb import ELEMENTS_PER_REPEAT
from ascend_sim.lang.vector.sorting import RECORD_BYTES, RECORDS_PER_REPEAT
from ascend_sim.machine.chips import BLOCK_BYTES, REPEAT_BYTES

ELEMENTS, BYTES, BLOCKS = "elements", "**bytes**", f"{BLOCK_BYTES} B blocks"
REPEATS, LANES, RECORDS = "repeats", "lanes", "records"
BLOCK, ELEMENT = f"{BLOCK_BYTES} B", "1 element"

# By an argument's name, unless its call says otherwise.
UNITS = {
    name: unit
    for unit, names in {
        ELEMENTS: "count n index offset size tile_size buffer_size len src_shape dst_shape",
        BYTES: "addr buf_offset align src_offset src_base dst_offset dst_base",
        REPEATS: "repeat repeat_time repeat_times",
        LANES: "mask",
        RECORDS: "element_count_list sorted_num",
        "blocks of the launch": "used_cores",
        BLOCKS: """
            repeat_params dst_blk_stride dst_block_stride dst_rep_stride dst_repeat_stride
            src_blk_stride src_rep_stride
        """,
    }.items()
    for name in names.split()
}
# An argument that is in neither table stops the tool, so that no size goes without its unit.
NO_UNIT = """
    address args auto_sync axis buf buffer cal_index chip choices cmp_mode concat dcci_dst dim dst
    dst_index dst_value dtype entire_type event event_id expected first format function gm_workspace
    high_performance high_precision id is_exhausted_suspension is_full_sort is_reuse_source
    is_set_mask language launch max_schedules max_steps mode new order padding_value pattern pipe
    pos preemptions progress que reduce_mode reduce_type round_mode sanitize scalar scalar_value
    scenario schedule seed sel_mask sel_mode shared_tmp_buffer sort_list src src0 src1 src1_pattern
    src1_scalar src_inner_pad strict temp_buffer tensor tmp ub_workspace valid_bit value values
    warm_l2 x y
"""


@dataclass(frozen=True)
class Call:
    """`rows` are those of the type tables, by a label. By default a call has its own name's."""

    name: str
    rows: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str | None] = field(default_factory=dict)
    aligned: str | None = None  # by default, as its family
    needs: str = ""  # the field of `Chip` that says whether a chip has it
    unlisted: Mapping[str, str] = field(default_factory=dict)  # labels, by a `Chip.unlisted` name
    forms: tuple[str, ...] = ()  # for overloads, which one signature shows badly
    ascend_c: str = ""  # if the docstring does not name it
    does: str = ""  # if the docstring's first line does not stand alone


@dataclass(frozen=True)
class Family:
    title: str
    aligned: str
    calls: list[Call]
    note: str = ""


def _each(names: str) -> list[Call]:
    return [Call(name) for name in names.split()]


def _aligned(dst: str) -> str:
    return f"{BLOCK}; `dst`: {dst}"


def _compare(name: str) -> Call:
    rows = {"": name, "EQ": f"{name}_eq"}
    return Call(name, rows, aligned=f"{BLOCK}; `count`: {REPEAT_BYTES} B")


def _reduction(name: str, last: str) -> Call:
    start, index = "dst, src, shared_tmp_buffer", ", cal_index=False" * ("cal_index" in last)
    forms = f"{start}, count, {last}", f"{start}, mask, repeat_time, src_rep_stride{index}"
    return Call(name, aligned=_WITH_INDEX if index else _aligned(ELEMENT), forms=forms)


def _partial(name: str, row: str) -> Call:
    unit, aligned = {
        "whole": ("results", _aligned(ELEMENT) if "sum" in name else _WITH_INDEX),
        "block": ("groups of 8 results", _aligned("8 elements")),
        "pair": (f"{REPEAT_BYTES // 2} B", BLOCK),
    }[row.partition("_")[0]]
    return Call(name, {"": row}, {"dst_rep_stride": unit, "dst_blk_stride": None}, aligned)


def _thread_atomic(op: str) -> Call:
    own = f"_{op}" if op in ("add", "min", "max") else ""
    return Call(f"simt.atomic_{op}", {"GM": f"simt_gm_atomic{own}", "UB": f"simt_ub_atomic{own}"})


_WITH_INDEX = _aligned(f"{ELEMENT}, or 2 with an index")
_KINDS = ("sum", "max", "min")
_GROUPS = {"repeat_time": f"groups of {RECORDS_PER_REPEAT} records", "index": None}
_SEE_FIELDS = "[see its fields](#fields-and-their-limits)"
_ANY_TYPE = "Every chip has these, for every type."

FAMILIES = [
    Family(
        "Copies",
        BLOCK,
        [
            Call(
                "data_copy",
                units={"repeat_params": BLOCKS},
                aligned=f"{BLOCK}; `count`: {BLOCK}",
                unlisted={"data_copy_in_ub": "a copy within UB"},
                forms=("dst, src, count", "dst, src, repeat_params"),
            ),
            Call(
                "data_copy_pad",
                units={"data_copy_params": _SEE_FIELDS, "pad_params": ELEMENTS},
            ),
            Call("set_pad_value", aligned=""),
            Call(
                "copy",
                {"": "copy", "by count": "copy_by_count"},
                forms=(
                    "dst, src, mask, repeat_time, repeat_params, is_set_mask=True",
                    "dst, src, count",
                ),
            ),
        ],
        "`data_copy` takes `DataCopyParams`; `data_copy_pad` takes `DataCopyExtParams`, and for a "
        "load `DataCopyPadExtParams`; `copy` takes `CopyRepeatParams`.",
    ),
    Family(
        "Two tensors",
        BLOCK,
        _each("add sub mul div min max add_relu bitwise_and bitwise_or bitwise_xor"),
        "`repeat_params` is a `BinaryRepeatParams`.",
    ),
    Family(
        "A tensor and a number",
        BLOCK,
        _each("adds muls mins maxs ands shift_left shift_right leaky_relu axpy"),
        "`repeat_params` is a `UnaryRepeatParams`. A shift counts bits.",
    ),
    Family(
        "One tensor",
        BLOCK,
        _each("abs relu exp ln sqrt rsqrt reciprocal bitwise_not"),
        "`repeat_params` is a `UnaryRepeatParams`.",
    ),
    Family(
        "Filling",
        BLOCK,
        [
            *_each("duplicate create_vec_index"),
            Call("brcb", units={"repeat_times": f"groups of {ELEMENTS_PER_REPEAT} elements"}),
        ],
    ),
    Family(
        "Comparing and choosing",
        BLOCK,
        [_compare("compare"), _compare("compare_scalar"), Call("select")],
        "The bits lie in a tensor of any integer type, usually u8.",
    ),
    Family(
        "Gathering",
        BLOCK,
        [
            *_each("gather scatter"),
            Call("gather_mask", units={"mask": ELEMENTS, "params": _SEE_FIELDS}),
        ],
        "Offsets are u32, and multiples of an element's size. A pattern is unsigned, and as wide "
        "as the data.",
    ),
    Family(
        "Reducing a tensor",
        BLOCK,
        [
            _reduction("reduce_sum", "*, is_set_mask=True"),
            _reduction("reduce_min", "cal_index=False"),
            _reduction("reduce_max", "cal_index=False"),
        ],
    ),
    Family(
        "Reducing repeats, blocks and pairs",
        BLOCK,
        [
            *(_partial(f"whole_reduce_{kind}", f"whole_reduce_{kind}") for kind in _KINDS),
            _partial("repeat_reduce_sum", "whole_reduce_sum"),
            _partial("reduce_repeat", "whole_reduce_max"),
            *(_partial(f"block_reduce_{kind}", f"block_reduce_{kind}") for kind in _KINDS),
            _partial("reduce_data_block", "block_reduce_sum"),
            _partial("pair_reduce_sum", "pair_reduce_sum"),
            _partial("reduce_pair_elem", "pair_reduce_sum"),
        ],
        "Some have the mask first, and some the repeats. A sum of i16 or u16 goes into 32 bits.",
    ),
    Family(
        "Sorting",
        BLOCK,
        [
            Call("sort32", units=_GROUPS),
            Call(
                "mrg_sort",
                units={"params": _SEE_FIELDS, "repeat_time": "merges"},
                aligned=f"{BLOCK}; `sort_list`: {RECORD_BYTES} B",
                forms=(
                    "dst, sort_list, params",
                    "dst, sort_list, element_count_list, sorted_num, valid_bit, repeat_time, "
                    "is_exhausted_suspension=False",
                ),
            ),
            Call("get_mrg_sort_result", aligned=""),
            Call("sort", units=_GROUPS),
            Call("adv.concat", units={"repeat_time": "groups of 16 scores"}, aligned=""),
            Call("adv.extract", units=_GROUPS),
        ],
        f"A record is {RECORD_BYTES} B: a score, of one of these types, and a u32 index.",
    ),
    Family(
        "Routines on each element",
        BLOCK,
        [
            *_each("adv.sigmoid adv.gelu adv.silu adv.swish adv.erf adv.log"),
            Call("adv.log2", {"": "log"}),
            Call("adv.log10", {"": "log"}),
            Call("adv.axpy", {"": "axpy_routine"}),
            *_each("adv.power adv.xor"),
        ],
        "With no `count`, a routine covers all its source. `temp_buffer` may come before `count`.",
    ),
    Family(
        "Routines on a matrix",
        BLOCK,
        [
            Call("adv.sum", units={"sum_params": ELEMENTS}),
            *(Call(f"adv.reduce_{kind}", {"": f"reduce_{kind}_pattern"}) for kind in _KINDS),
            Call("adv.broadcast"),
        ],
    ),
    Family(
        "The mask register",
        "",
        [
            Call(
                "set_vector_mask",
                units={
                    "length": f"{LANES}, or in counter mode {ELEMENTS}",
                    **dict.fromkeys(("mask_high", "mask_low"), "a bit for each lane"),
                },
                forms=("length, dtype, mode", "mask_high, mask_low, dtype, mode"),
            ),
            *_each("set_mask_count set_mask_norm reset_mask"),
        ],
        f"{_ANY_TYPE} A call that follows the register may pass `MASK_PLACEHOLDER` as its mask.",
    ),
    Family(
        "Tensors",
        "",
        [
            Call(
                "GlobalTensor",
                forms=("",),
                ascend_c="GlobalTensor",
                does="A view of GM, which points nowhere yet",
            ),
            Call("GlobalTensor.set_global_buffer"),
            Call("GlobalTensor.set_l2_cache_hint", unlisted={"set_l2_cache_hint": "any use"}),
            *_each("GlobalTensor.get_value GlobalTensor.set_value"),
            Call("GlobalTensor.get_size", ascend_c="GetSize"),
            Call(
                "LocalTensor",
                forms=("dtype, pos, addr, tile_size", "dtype"),
                ascend_c="LocalTensor",
                does="A view of UB that is placed by hand; or an empty one, for a queue of depth 0",
            ),
            *_each("LocalTensor.get_value LocalTensor.set_value"),
            Call("LocalTensor.get_size", ascend_c="GetSize"),
            Call("LocalTensor.reinterpret_cast"),
        ],
        f"{_ANY_TYPE} `t[n:]` and `address + n` count elements. A `GlobalTensor` and an address "
        "have `reinterpret_cast` too. A view may start at any element.",
    ),
    Family(
        "Buffers and queues",
        "",
        [
            Call("TPipe", ascend_c="TPipe"),
            Call(
                "TPipe.init_buffer",
                units={"num": "buffers", "len": BYTES},
                forms=("que, num, len", "buf, len"),
                does=f"Give a queue or a TBuf its buffers, each rounded up to {BLOCK}",
            ),
            *_each("TPipe.reset get_tpipe_ptr"),
            Call("TQue", units={"depth": "tensors"}, ascend_c="TQue"),
            Call("TQueBind", units={"depth": "tensors"}, ascend_c="TQueBind"),
            Call("TQue.alloc_tensor", forms=("dtype", "tensor")),
            Call("TQue.enque"),
            Call("TQue.deque", forms=("dtype", "tensor")),
            *_each("TQue.free_tensor TQue.has_idle_buffer TQue.has_tensor_in_que"),
            Call("TQue.vacant_in_que"),
            Call("TBuf", ascend_c="TBuf"),
            Call("TBuf.get"),
            Call("TBuf.get_with_offset", aligned=f"`buf_offset`: {BLOCK}"),
        ],
        _ANY_TYPE,
    ),
    Family(
        "Synchronisation",
        "",
        [
            *_each("set_flag wait_flag pipe_barrier"),
            *_each("TPipe.alloc_event_id TPipe.fetch_event_id TPipe.release_event_id"),
            Call("sync_all", needs="has_sync_all", aligned=f"`ub_workspace`: {BLOCK}"),
            *_each("data_cache_clean_and_invalid data_sync_barrier"),
        ],
    ),
    Family(
        "Atomics",
        ELEMENT,
        [
            *(Call(f"set_atomic_{op}", aligned="") for op in ("add", "max", "min", "none")),
            *_each("atomic_add atomic_cas"),
            *map(_thread_atomic, ("add", "max", "min", "exch", "cas")),
        ],
        "The old value that a thread's atomic returns is unreliable for f16 and bf16.",
    ),
    Family(
        "Threads",
        "",
        [
            Call("simt_vf", ascend_c="`__simt_vf__`", does="Mark the code of one thread"),
            Call("simd_vf", ascend_c="`__simd_vf__`", does="Mark a group of vector calls on UB"),
            Call(
                "vf_call",
                units={"threads": "threads"},
                forms=("function, threads, *args", "function, *args"),
                does="Start a SIMT function, or a SIMD function",
            ),
            Call("static_ub", ascend_c="`__ubuf__`", does="An array in UB, which starts as junk"),
            Call("dynamic_ub", ascend_c="`extern __ubuf__`", does="The launch's dynamic UB"),
            *_each("simt.thread_idx simt.block_dim simt.syncthreads simt.threadfence simt.dcci"),
            Call("simt.volatile", ascend_c="`volatile`"),
        ],
        "Only the [chips](#chips) with threads have these, for every type.",
    ),
    Family(
        "Scalars",
        "",
        [
            *_each("get_block_idx get_block_num printf"),
            Call("number", ascend_c="a C cast"),
            Call("ceildiv", ascend_c="CeilDivision"),
        ],
        f"{_ANY_TYPE} `range` and `static_range` are Python's `range`, and `ConstExpr[int]` is "
        "only an annotation.",
    ),
    Family(
        "On the host",
        "",
        [
            Call("jit", ascend_c="`__global__ __aicore__`", does="Mark a kernel, or its helper"),
            Call("empty", ascend_c="aclrtMalloc"),
            *_each("simulate search explore replay set_language"),
        ],
    ),
]

CASTS = Family("Casts", BLOCK, [Call("cast")])
