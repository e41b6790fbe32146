"""Every form of every call in Ascend C, beside the same in Python. The names are the manual's."""

from tests.support.cpp_twins import Twin

UNARY, BINARY = "UnaryRepeatParams(2, 1, 16, 9)", "BinaryRepeatParams(1, 2, 1, 8, 16, 10)"
DRAIN = "PipeBarrier<PIPE_ALL>();", "pipe_barrier(PIPE_ALL);"


def same(cpp, python, arguments, dtype="float32", chip="950"):
    """A call whose arguments are written alike in both languages."""
    return Twin(f"{cpp}({arguments})", f"{python}({arguments})", dtype, chip)


def _elementwise():
    floats = {
        "d, a": "Abs abs Exp exp Ln ln Sqrt sqrt Relu relu Rsqrt rsqrt Reciprocal reciprocal",
        "d, a, b": "Add add Sub sub Mul mul Div div Min min Max max AddRelu add_relu",
        "d, a, 3": "Adds adds Muls muls Mins mins Maxs maxs LeakyRelu leaky_relu Axpy axpy",
    }
    integers = {
        "d, a": "Not bitwise_not",
        "d, a, b": "And bitwise_and Or bitwise_or",
        "d, a, 3": "Ands ands ShiftLeft shift_left ShiftRight shift_right",
    }
    for dtype, shapes in (("float32", floats), ("int16", integers)):
        for operands, names in shapes.items():
            params = BINARY if "b" in operands else UNARY
            for cpp, python in zip(*[iter(names.split())] * 2, strict=True):
                for ending in ("100", f"40, 2, {params}", f"BITS, 2, {params}"):
                    typed = operands.replace("3", "T(3)")
                    yield Twin(
                        f"{cpp}({typed}, {ending})", f"{python}({operands}, {ending})", dtype
                    )


def _operators():
    for sign, call in {"+": "add", "-": "sub", "*": "mul", "/": "div"}.items():
        yield Twin(f"d = a {sign} b", f"{call}(d, a, b, 512)")
    for sign, call in {"&": "bitwise_and", "|": "bitwise_or"}.items():
        yield Twin(f"d.SetSize(48); d[16] = a {sign} b", f"{call}(d[16:], a, b, 32)", "uint16")
    modes = {"<": "LT", ">": "GT", "<=": "LE", ">=": "GE", "==": "EQ", "!=": "NE"}
    for sign, mode in modes.items():
        python = f"compare(AS(uint8, d), a, b, {mode}, 1024)"
        yield Twin(f"AS(uint8_t, d) = a {sign} b", python, "int16")


def _with_the_mask_register():
    for chip in ("A2", "950"):
        yield Twin(
            """SetVectorMask<T>(0, 0xF0F0);
            Add<T, false>(d, a, b, MASK_PLACEHOLDER, 2, {});
            Exp<T, false>(d[128], a, MASK_PLACEHOLDER, 1, {1, 1, 8, 8});
            Muls<T, false>(d[192], a, 2, MASK_PLACEHOLDER, 1, {});
            Adds<T, T, false>(d[256], a, 2, MASK_PLACEHOLDER, 1, {});
            Duplicate<T, false>(d[320], 7, MASK_PLACEHOLDER, 1, 1, 8);
            WholeReduceSum<T, false>(d[384], a, MASK_PLACEHOLDER, 1, 1, 1, 8);
            BlockReduceMax<T, false>(d[392], a, 1, MASK_PLACEHOLDER, 1, 1, 8);
            Copy<T, false>(d[448], a, MASK_PLACEHOLDER, 1, {1, 1, 8, 8});
            ResetMask()""",
            "set_vector_mask(0, 0xF0F0, T); add(d, a, b, 0, 2, None, False);"
            "exp(d[128:], a, 0, 1, None, False); muls(d[192:], a, 2, 0, 1, None, False);"
            "adds(d[256:], a, 2, 0, 1, None, False); duplicate(d[320:], 7, 0, 1, 1, 8, False);"
            "whole_reduce_sum(d[384:], a, 0, 1, 1, 1, 8, False);"
            "block_reduce_max(d[392:], a, 1, 0, 1, 1, 8, False);"
            "copy(d[448:], a, 0, 1, CopyRepeatParams(1, 1, 8, 8), False); reset_mask()",
            chip=chip,
        )
        yield Twin(
            """SetMaskCount(); SetVectorMask<T, MaskMode::COUNTER>(150);
            Mul<T, false>(d, a, b, MASK_PLACEHOLDER, 1, {}); SetMaskNorm(); ResetMask()""",
            "set_mask_count(); set_vector_mask(150, T, COUNTER); mul(d, a, b, 0, 1, None, False);"
            "set_mask_norm(); reset_mask()",
            chip=chip,
        )


def _selection():
    bits, mask = "AS(uint8_t, d)", "AS(uint8, d)"
    for name, call, right, params in (
        ("Compare", "compare", "b", BINARY),
        ("Compares", "compare_scalar", "T(5)", UNARY),
        ("CompareScalar", "compare_scalar", "T(5)", UNARY),
    ):
        for ending in ("128", f"40, 2, {params}", f"BITS, 2, {params}"):
            yield Twin(
                f"{name}({bits}, a, {right}, CMPMODE::GE, {ending})",
                f"{call}({mask}, a, {right.replace('T', '')}, GE, {ending})",
            )
    for right, mode in (("b", "TENSOR"), ("T(5)", "SCALAR")):
        for ending in ("100", f"40, 2, {BINARY}", f"BITS, 2, {BINARY}"):
            rest = f"VSEL_TENSOR_{mode}_MODE, {ending})"
            yield Twin(
                f"Select(d, AS(uint8_t, b), a, {right}, SELMODE::{rest}",
                f"select(d, AS(uint8, b), a, {right.replace('T', '')}, {rest}",
            )
    for pattern, twin in (("2", "2"), ("AS(uint32_t, b)", "AS(uint32, b)")):
        yield Twin(
            f"uint64_t n; GatherMask(AS(T, tmp), a, {pattern}, true, 99, {{1, 2, 16, 1}}, n);"
            "Adds(d, AS(T, tmp), T(0), n)",
            f"n = gather_mask(AS(T, tmp), a, {twin}, True, 99, GatherMaskParams(1, 2, 16, 1));"
            "adds(d, AS(T, tmp), 0, n)",
        )
    for name in ("Gather", "Scatter"):
        for ending in ("100", "40, 2, 9", "BITS, 2, 9"):
            yield Twin(
                "CreateVecIndex(AS(int32_t, tmp), 0, 128);"
                "Muls(AS(int32_t, tmp), AS(int32_t, tmp), 8, 128);"
                f"{name}(d, a, AS(uint32_t, tmp), 32, {ending})",
                "i = AS(int32, tmp); create_vec_index(i, 0, 128); muls(i, i, 8, 128);"
                f"{name.lower()}(d, a, AS(uint32, tmp), 32, {ending})",
            )


def _reductions():
    for kind in ("Sum", "Max", "Min"):
        low, up = kind.lower(), kind.upper()
        for ending in ("300", "40, 3, 9", "BITS, 3, 9"):
            yield same(f"Reduce{kind}", f"reduce_{low}", f"d, a, AS(T, tmp), {ending}", chip="A2")
            if kind != "Sum":
                yield same(f"Reduce{kind}", f"reduce_{low}", f"d, a, AS(T, tmp), {ending}, 1")
        for mask in ("40", "BITS"):
            yield same(f"WholeReduce{kind}", f"whole_reduce_{low}", f"d, a, {mask}, 2, 3, 2, 16")
            yield same(f"BlockReduce{kind}", f"block_reduce_{low}", f"d, a, 2, {mask}, 3, 2, 16")
        for cpp, python in (("Repeat", "repeat"), ("DataBlock", "data_block")):
            yield Twin(
                f"Reduce{cpp}<ReduceType::{up}>(d, a, 40, 2, 3, 2, 16)",
                f"reduce_{python}(d, a, 40, 2, 3, 2, 16, reduce_type={up})",
            )
        for pattern, scratch, reused in (("AR", "tmp, ", False), ("RA", "", True)):
            yield Twin(
                f"uint32_t shape[] = {{6, 80}}; Reduce{kind}<T, Pattern::Reduce::{pattern}, "
                f"{int(reused)}>(d, a, {scratch}shape, true); Duplicate(a, T(0), 512)",
                f"adv.reduce_{low}(d, a, {scratch}(6, 80), True, is_reuse_source={reused},"
                f"pattern=adv.ReducePattern.{pattern}); duplicate(a, 0, 512)",
                chip="A2",
            )
    yield same("PairReduceSum", "pair_reduce_sum", "d, a, 2, 40, 3, 2, 16")
    yield same("RepeatReduceSum", "repeat_reduce_sum", "d, a, 2, 40, 0, 2, 3, 16")
    yield Twin(
        "ReducePairElem<ReduceType::SUM>(d, a, 40, 2, 3, 2, 16)",
        "reduce_pair_elem(d, a, 40, 2, 3, 2, 16)",
    )
    yield Twin(
        """WholeReduceMax(d, a, 40, 2, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
        ReduceRepeat<ReduceType::MIN>(d[8], a, 40, 2, 1, 1, 8, ReduceOrder::ORDER_INDEX_VALUE)""",
        "whole_reduce_max(d, a, 40, 2, 1, 1, 8, ORDER_ONLY_VALUE);"
        "reduce_repeat(d[8:], a, 40, 2, 1, 1, 8, ORDER_INDEX_VALUE, reduce_type=MIN)",
    )
    for scratch in ("tmp, ", ""):
        python = f"adv.sum(d, a, {scratch}adv.SumParams(3, 104, 99))"
        yield Twin(f"Sum(d, a, {scratch}{{3, 104, 99}})", python, chip="A2")


def _routines():
    for ending in (", tmp, 128", ", tmp", ", 128", ""):
        for name in ("Sigmoid", "Erf", "Log2"):
            yield same(name, f"adv.{name.lower()}", f"d, a{ending}", "float16", "A2")
        yield same("Xor", "adv.xor", f"d, a, b{ending}", "int16", "A2")
        for operands in ("a, b", "a, 2", "2, a"):
            yield Twin(
                f"Power(d, {operands.replace('2', 'T(2)')}{ending})",
                f"adv.power(d, {operands}{ending})",
                chip="A2",
            )
    for name in ("Log", "Log10", "Silu", "Gelu"):
        yield same(name, f"adv.{name.lower()}", "d, a, 128", chip="A2")
    for flags in ("1, 0", "0, 1"):
        python = f"adv.gelu(d, a, 128, tmp, {flags})"
        yield Twin(f"Gelu<T, {flags}>(d, a, tmp, 128)", python, "float16", "A2")
    yield Twin("Swish(d, a, 128, 1.5f)", "adv.swish(d, a, 128, 1.5)")
    yield Twin("Axpy(d, a, T(3), tmp, 128)", "adv.axpy(d, a, 3, tmp, 128)", "float16", "A2")
    for name, scratch in (("Broadcast", ", tmp"), ("BroadCast", "")):
        yield Twin(
            "const uint32_t to[] = {8, 16}, from[] = {8, 1};"
            f"{name}<T, 2, 1>(d, a, to, from{scratch})",
            f"adv.broadcast(d, a, (8, 16), (8, 1){scratch})",
            chip="A2",
        )
    for name in ("And", "Or", "Xor"):
        yield same(f"Bitwise{name}", f"bitwise_{name.lower()}", "d, a, b, 100", "uint64")
    yield same("BitwiseNot", "bitwise_not", "d, a, 100", "uint32")


def _sorting():
    yield Twin("Sort32(d, a, AS(uint32_t, b), 3)", "sort32(d, a, AS(uint32, b), 3)")
    yield Twin(
        """LocalTensor<T> scores; Concat(scores, a, AS(T, tmp), 8);
        Sort<T, true>(d, scores, AS(uint32_t, b), AS(T, tmp), 4);
        Extract(a, AS(uint32_t, b), d, 4)""",
        "scores = LocalTensor(T); adv.concat(scores, a, AS(T, tmp), 8);"
        "sort(d, scores, AS(uint32, b), AS(T, tmp), 4, True); adv.extract(a, AS(uint32, b), d, 4)",
    )
    cpp = """auto t = AS(T, tmp); Sort32(t, a, AS(uint32_t, b), 2);
        MrgSortSrcList<T> lists; lists.src1 = t; lists.src2 = t[GetSortOffset<T>(32)];
        uint16_t n[4] = {32, 20};"""
    python = (
        "t = AS(T, tmp); sort32(t, a, AS(uint32, b), 2);"
        "lists = MrgSortSrcList(T, t, t[64:]); n = [32, 20, 0, 0];"
    )
    yield Twin(
        cpp + "MrgSort(d, lists, {n, false, 3, 1})",
        python + "mrg_sort(d, lists, MrgSort4Info(n, False, 3, 1))",
    )
    yield Twin(
        cpp
        + """MrgSort(t[512], lists, {n, true, 3, 1}); GetMrgSortResult(n[0], n[1], n[2], n[3]);
        Duplicate(a, T(0), n[0]); Duplicate(b, T(0), n[1])""",
        python + "mrg_sort(t[512:], lists, MrgSort4Info(n, True, 3, 1)); n = get_mrg_sort_result();"
        "duplicate(a, 0, n[0]); duplicate(b, 0, n[1])",
    )
    yield Twin(
        cpp
        + """uint32_t got[4]; MrgSort<T, true>(t[512], lists, n, got, 3, 1);
        Duplicate(a, T(0), got[0]); Duplicate(b, T(0), got[1])""",
        python + "got = [0] * 4; mrg_sort(t[512:], lists, n, got, 3, 1, True);"
        "duplicate(a, 0, got[0]); duplicate(b, 0, got[1])",
    )


def _copies():
    for ends in ("d, g", "g, a", "d, a"):
        yield same("DataCopy", "data_copy", f"{ends}, 64")
        yield same("DataCopy", "data_copy", f"{ends}, DataCopyParams(3, 2, 1, 4)")
    yield Twin(
        "DataCopyParams rows; rows.blockLen = 2; rows.blockCount = 3; rows.srcGap = 1;"
        "rows.dstStride = 4; DataCopy(d[8], g[3], rows)",
        "data_copy(d[8:], g[3:], DataCopyParams(3, 2, 1, 4))",
    )
    yield Twin(
        "DataCopyPad(d, g, {3, 20, 4, 1, 0}, {true, 1, 2, 0.5f})",
        "data_copy_pad(d, g, DataCopyExtParams(3, 20, 4, 1), DataCopyPadExtParams(T, 1, 1, 2, .5))",
    )
    yield Twin(
        "DataCopyPad(d, g, {3, 20, 4, 1}, {true, 1, 2, 9})",
        "data_copy_pad(d, g, DataCopyParams(3, 20, 4, 1), DataCopyPadParams(1, 1, 2, 9))",
        "int32",
    )
    for fields, kind in (("3, 20, 1, 4, 0", "Ext"), ("3, 20, 1, 4", "")):
        python = f"data_copy_pad(g, a, DataCopy{kind}Params({fields}))"
        yield Twin(f"DataCopyPad(g, a, {{{fields}}})", python)
    yield Twin(
        "SetPadValue(T(1.5)); DataCopyPad(d, g, {1, 20, 0, 0, 0}, {false, 0, 6, 0})",
        "set_pad_value(number(1.5, T));"
        "data_copy_pad(d, g, DataCopyExtParams(1, 20), DataCopyPadExtParams(T, 0, 0, 6))",
        "float16",
    )
    for mode, off in (
        ("Add", "SetAtomicNone"),
        ("Max", "DisableDmaAtomic"),
        ("Min", "InitSocState"),
    ):
        yield Twin(
            f"SetAtomic{mode}<T>(); DataCopy(g, a, 64); {off}()",
            f"set_atomic_{mode.lower()}(T); data_copy(g, a, 64); set_atomic_none()",
        )
    yield Twin(
        "g.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE); DataCopy(d, g[8], 256)",
        "g.set_l2_cache_hint(CacheMode.CACHE_MODE_DISABLE); data_copy(d, g[8:], 256)",
    )


def _queues():
    cpp = "auto t = q.AllocTensor<T>(); DataCopy(t, g, 64); q.EnQue(t); t = q.DeQue<T>();"
    python = "t = q.alloc_tensor(T); data_copy(t, g, 64); q.enque(t); t = q.deque(T);"
    start = "pipe.InitBuffer(q, 2, 256);", "pipe.init_buffer(q, 2, 256);"
    for queue in ("TQue<QuePosition::VECIN, 1>", "TQueBind<TPosition::GM, TPosition::VECIN, 1>"):
        yield Twin(
            f"{queue} q; {start[0]} {cpp} Abs(d, t, 64); q.FreeTensor(t)",
            f"q = TQue(VECIN); {start[1]} {python} abs(d, t, 64); q.free_tensor(t)",
        )
    yield Twin(
        f"TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> q; {start[0]} {cpp}"
        "DataCopy(g[64], t, 64); q.FreeTensor(t)",
        f"q = TQueBind(VECIN, VECOUT); {start[1]} {python}"
        "data_copy(g[64:], t, 64); q.free_tensor(t)",
    )
    yield Twin(
        f"TQue<TPosition::VECIN, 0> q; {start[0]} LocalTensor<T> t; q.AllocTensor(t);"
        "DataCopy(t, g, 64); q.EnQue(t); q.DeQue(t); Abs(d, t, 64); q.FreeTensor(t)",
        f"q = TQue(VECIN, 0); {start[1]} t = LocalTensor(T); q.alloc_tensor(t);"
        "data_copy(t, g, 64); q.enque(t); q.deque(t); abs(d, t, 64); q.free_tensor(t)",
    )
    yield Twin(
        f"TQue<TPosition::VECOUT, 1> q; {start[0]} auto t = q.AllocTensor<T>(); q.EnQue(t);"
        "Duplicate(d, T(0), q.HasIdleBuffer() + 2 * q.HasTensorInQue() + 4 * q.VacantInQue());"
        "t = q.DeQue<T>(); q.FreeTensor(t)",
        f"q = TQue(VECOUT); {start[1]} t = q.alloc_tensor(T); q.enque(t);"
        "duplicate(d, 0, q.has_idle_buffer() + 2 * q.has_tensor_in_que() + 4 * q.vacant_in_que());"
        "q.free_tensor(q.deque(T))",
    )


def _flags():
    python = "data_copy(a, g, 64); set_flag(MTE2_V, 1); wait_flag(MTE2_V, 1); abs(d, a, 64)"
    for flags in (
        "SetFlag<HardEvent::MTE2_V>(EVENT_ID1); WaitFlag<HardEvent::MTE2_V>(1)",
        "set_flag(PIPE_MTE2, PIPE_V, EVENT_ID1); wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID1)",
        "TQueSync<PIPE_MTE2, PIPE_V> sync; sync.SetFlag(1); sync.WaitFlag(1)",
    ):
        yield Twin(f"DataCopy(a, g, 64); {flags}; Abs(d, a, 64)", python)
    yield Twin(
        """TEventID held = pipe.AllocEventID<HardEvent::V_S>();
        Duplicate(a, T(0), 1 + GetTPipePtr()->FetchEventID(HardEvent::V_S));
        pipe.ReleaseEventID<HardEvent::V_S>(held);
        Duplicate(b, T(0), 1 + pipe.FetchEventID<HardEvent::V_S>())""",
        "held = pipe.alloc_event_id(V_S); duplicate(a, 0, 1 + get_tpipe_ptr().fetch_event_id(V_S));"
        "pipe.release_event_id(held, V_S); duplicate(b, 0, 1 + pipe.fetch_event_id(V_S))",
    )
    yield same("pipe_barrier", "pipe_barrier", "PIPE_V")
    yield same("SyncAll", "sync_all", "")
    yield Twin(
        f"Duplicate(a, 0, 8); {DRAIN[0]} DataCopy(g, a, 8); SyncAll(g, b, 1)",
        f"duplicate(a, 0, 8); {DRAIN[1]} data_copy(g, a, 8); sync_all(g, b, 1)",
        "int32",
    )


def _scalar_accesses():
    python = "d.set_value(3, g.get_value(5)); g.set_value(70, a.get_value(2))"
    for dtype in ("float16", "bfloat16", "int8", "uint64"):
        yield Twin("d.SetValue(3, g.GetValue(5)); g.SetValue(70, a.GetValue(2))", python, dtype)
        yield Twin("d(3) = g(5); g(70) = a(2)", python, dtype)
    yield Twin(
        """g.SetValue(1, 4); DataCacheCleanAndInvalid<T, CacheLine::SINGLE_CACHE_LINE>(g);
        DataCacheCleanAndInvalid<T, CacheLine::ENTIRE_DATA_CACHE, DcciDst::CACHELINE_OUT>(g);
        DataSyncBarrier<MemDsbT::DDR>()""",
        "g.set_value(1, 4); data_cache_clean_and_invalid(CacheLine.SINGLE_CACHE_LINE, g);"
        "data_cache_clean_and_invalid(CacheLine.ENTIRE_DATA_CACHE); data_sync_barrier()",
    )
    yield Twin(
        "d.SetValue(0, AtomicCas(p + 2, AtomicAdd(p + 2, 0u), 77u)); AtomicAdd(p, 5u)",
        "d.set_value(0, atomic_cas(p + 2, atomic_add(p + 2, 0), 77)); atomic_add(p, 5)",
        "uint32",
    )


def _others():
    for ending in ("100", "40, 2, UnaryRepeatParams(1, 1, 4, 8)"):
        yield Twin(
            f"Cast(AS(half, d), a, RoundMode::CAST_ODD, {ending})",
            f"cast(AS(float16, d), a, CAST_ODD, {ending})",
        )
    yield Twin(
        "Cast(AS(float, d), a, RoundMode::CAST_NONE, 100)",
        "cast(AS(float32, d), a, CAST_NONE, 100)",
        "bfloat16",
    )
    for cpp, python in (("Duplicate", "duplicate"), ("CreateVecIndex", "create_vec_index")):
        for ending in ("100", "40, 2, 2, 17", "BITS, 2, 2, 17"):
            yield same(cpp, python, f"d, 5, {ending}", "int32")
    yield same("Copy", "copy", "d, a, 100")
    yield same("Copy", "copy", "d, a, 40, 2, CopyRepeatParams(2, 1, 16, 9)")
    yield same("Brcb", "brcb", "d, a, 2, BrcbRepeatParams(2, 17)")
    yield Twin("Muls(d, a, 0.1, 100)", "muls(d, a, 0.1, 100)", "float16")
    yield Twin("Muls<T>(d, a, 0.1, 100)", "muls(d, a, 0.1, 100)", "float16", "A2")
    yield Twin("Maxs(d, T(4), a, 100)", "maxs(d, a, 4, 100)")
    yield Twin("Axpy(d, AS(half, a), half(0), 8)", "axpy(d, AS(float16, a), 0, 8)")
    yield Twin(
        "ShiftRight(d, a, T(1), 40, 2, {}, false)", "shift_right(d, a, 1, 40, 2)", "int32", "A2"
    )
    yield Twin(
        "uint64_t low[1] = {0xFF}; const uint64_t *both = BITS;"
        "Abs(d, a, low, 1, {}); Abs(d[64], a, both, 1, {})",
        "abs(d, a, [0xFF], 1); abs(d[64:], a, BITS, 1)",
    )
    yield Twin(
        "LocalTensor<T> t(TPosition::VECCALC, 65536, 64); Abs(t, a, 64); Exp(d, t, t.GetSize())",
        "t = LocalTensor(T, VECCALC, 65536, 64); abs(t, a, 64); exp(d, t, t.get_size())",
    )


CALLS = [
    twin
    for family in (
        *(_elementwise, _operators, _with_the_mask_register, _selection, _reductions, _routines),
        *(_sorting, _copies, _queues, _flags, _scalar_accesses, _others),
    )
    for twin in family()
]
