"""Names that Ascend C or pyasc has and the simulator lacks, and what to write instead."""

from ascend_sim.diagnostics.phrases import list_of
from ascend_sim.i18n import N_, Message

# By where a kernel would look for them: a namespace, a class or an enumeration.
NOT_SIMULATED = {  # not prose
    "asc": """
        AbsSub AddDeqRelu AddReluCast BilinearInterpolation CastDeq CastDequant DeInterleave Divs
        ExpSub FusedMulAdd FusedMulAddRelu Gatherb GetCmpMask GetGatherMaskRemainCount
        GetAccVal GetReduceMaxMinCount GetReduceRepeatMaxMinSpr
        GetReduceRepeatSumSpr Interleave MrgSort4 MulAddDst MulAddRelu MulCast Mull MulsCast Neg Ors
        Prelu ProposalConcat ProposalExtract RpSort16 SetCmpMask SetDeqScale SubRelu SubReluCast
        Subs TransDataTo5HD Transpose Truncate VectorPadding
        NdDmaDci ResetLoopModePara SetLoopModePara InitOutput InitGlobalMemory
        AtomicExch AtomicMax AtomicMin GetStoreAtomicConfig SetAtomicType SetStoreAtomicConfig
        AllocMutexID CrossCoreSetFlag CrossCoreWaitFlag IBSet IBWait InitDetermineComputeWorkspace
        Mutex NotifyNextBlock ReleaseMutexID SetNextTaskStart TQueSync WaitPreBlock WaitPreTaskEnd
        DataCachePreload GetICachePreloadStatus ICachePreLoad ReadGmByPassDCache WriteGmByPassDCache
        Async GetArchVersion GetProgramCounter GetRuntimeUBSize GetSsbufBaseAddr GetSubBlockIdx
        GetSubBlockNum GetTaskRatio GetUBSizeInBytes GetVecLen NumericLimits ASCEND_IS_AIC
        ASCEND_IS_AIV CountBitsCntSameAsSignBit CountLeadingZero GetBitCount GetSFFValue Nop
        ScalarCast ScalarCountLeadingZero ScalarGetCountOfValue ScalarGetSFFValue ToBfloat16 ToFloat
        ClearSpr GetCtrlSpr GetSaturationFlag GetSpr ResetCtrlSpr SetCtrlSpr SetSaturationFlag
        CheckLocalMemoryIA DumpAccChkPoint MarkStamp MetricsProfStart MetricsProfStop PrintTimeStamp
        Trap GetSysWorkSpacePtr GetSysWorkspace SetSysWorkSpace PopStackBuffer TBufPool TSCM
        ListTensorDesc TensorDesc TensorTrait GetShapeSize MakeCoord MakeLayout MakeShape MakeStride
        DataCopyEnhancedParams DataFormat GatherMaskMode GatherRepeatParams LoopModeParams MemDsbT
        NdDmaConfig Nd2NzParams Nz2NdParamsFull SliceInfo TransDataTo5HDParams TransposeParamsExt
        TransposeType AtomicDtype AtomicOp CacheRwMode DeqScale Hardware
        BinaryConfig BinaryDefaultType BlockMode CheckLocalMemoryIAParam DataCopyMVType GroupBarrier
        VdeqInfo DEFAULT_C0_SIZE ONE_BLK_SIZE
        complex32 complex64 int4b_t hifloat8_t fp8_e4m3fn_t fp8_e5m2_t fp8_e8m0_t
        Reg MicroAPI RegTensor MaskReg LoadAlign StoreAlign LoadUnAlign StoreUnAlign LocalMemBar
    """,
    "asc.adv": """
        Acos Acosh Asin Asinh Atan Atanh Ceil Clamp ClampMax ClampMin Cos Cosh CumSum Digamma
        Erfc Exp Floor Fma Fmod Frac Hypot IsFinite IsInf IsNan Lgamma LogicalAnd
        LogicalAnds LogicalNot LogicalOr LogicalOrs LogicalXor Rint Round Sign Sin SinCos Sinh Tan
        Tanh Trunc Where
        AdjustSoftMaxRes FasterGelu FasterGeluV2 GeGLU LogSoftMax ReGlu SimpleSoftMax SoftMax
        SoftmaxFlash SoftmaxFlashV2 SoftmaxFlashV3 SoftmaxGrad SoftmaxGradFront SwiGLU
        SoftMaxShapeInfo SoftMaxTiling BatchNorm DeepNorm GroupNorm LayerNorm LayerNormGrad
        LayerNormGradBeta Normalize RmsNorm RmsNormTiling WelfordFinalize WelfordUpdate
        Mean ReduceAll ReduceAny ReduceMean ReduceProd ReduceXorSum TopK TopKInfo GetSortLen
        GetSortOffset Arange ArithProgression DropOut Fill Pad TransData UnPad PhiloxRandom
        AntiQuantize AscendAntiQuant AscendDequant AscendQuant Dequantize Quant Quantize
        CumSumAlgorithm CumSumConfig CumSumInfo FmodAlgo FmodConfig LayerNormConfig LayerNormPara
        NormalizeConfig NormalizePara QuantConfig QuantizeConfig QuantizeParams QuantizePolicy
        SoftMaxParams TopKMode TransDataParams WelfordFinalizeConfig WelfordFinalizePara
        WelfordUpdateConfig WelfordUpdateParam
        Hccl GetHcclContext SetHcclContext
    """,
    "asc.simt": """
        asc_atomic_and asc_atomic_dec asc_atomic_inc asc_atomic_or asc_atomic_sub asc_atomic_xor
        asc_activemask asc_all asc_any asc_ballot asc_reduce_add asc_reduce_max asc_reduce_min
        asc_shfl asc_shfl_down asc_shfl_up asc_shfl_xor laneid lanemask_eq lanemask_ge lanemask_gt
        lanemask_le lanemask_lt warpSize asc_threadfence_block asc_ldca asc_ldcg asc_stcg asc_stwt
        asc_nop blockIdx gridDim coalesced_group thread_block tiled_partition binary_partition
        __brev __byte_perm __clz __ffs __mul24 __mul64hi __mulhi __popc __sad __umul24 __umul64hi
        __umulhi acosf acoshf asinf asinhf atan2f atanf atanhf cbrtf ceilf copysignf cosf coshf
        erfcf erff exp10f exp2f expf expm1f fabsf floorf fmaf fmaxf fminf fmodf hypotf isfinite
        isinf isnan lgammaf log10f log1pf log2f logf powf rintf roundf rsqrtf sincosf sinf sinhf
        sqrtf tanf tanhf tgammaf truncf abs max min
    """,
    "LocalTensor": """
        GetLength GetPosition GetShapeInfo GetUserTag Print SetAddrWithOffset SetBufferLen
        SetUserTag ToFile
    """,
    "GlobalTensor": "GetShapeInfo",
    "TPipe": """
        DestroyWithoutPipeAll GetBaseAddr Init InitBufPool InitSpmBuffer ReadSpmBuffer
        WriteSpmBuffer
    """,
    "TQue": "FreeAllEvent GetTensorCountInQue",
    "TQueBind": "FreeAllEvent GetTensorCountInQue InitBufHandle InitStartBufHandle",
    "CacheMode": "CACHE_MODE_LAST CACHE_MODE_PERSISTENT",
    "DcciDst": "CACHELINE_ATOMIC CACHELINE_UB",
    "RoundMode": "CAST_HYBRID",
    "TPosition": "GM LCM MAX SPM",
    "HardEvent": "V_V",
}

OF_THE_CUBE_UNIT = {
    "asc": """
        Mmad MmadMx MmadParams MmadWithSparse Gemm Conv2D Fixpipe FixpipeConfig FixpipeParamsV220
        InitConstValue LoadData LoadData2DParams LoadDataUnzip LoadDataWithSparse
        LoadDataWithTranspose LoadImageToLocal SetAippFunctions SetFixPipeConfig
        SetFixpipePreQuantFlag SetFmatrix SetHF32Mode SetHF32TransMode SetLoadDataBoundary
        SetLoadDataPaddingValue SetLoadDataRepeat SetMMLayoutTransform CubeFormat
        BatchMode CO2Layout DataCopyCO12DstParams InitConstValueParams IterateMode IterateOrder
        LayoutMode LoadData2DParamsV2 LoadData2dTransposeParams LoadData2dTransposeParamsV2
        LoadData3DParamsV1 LoadData3DParamsV2 LoadData3DParamsV2Pro LoadDataRepeatParam
        LoadImageToLocalParams MatmulConfigMode QuantModes ScheduleType TOTAL_L0C_SIZE TOTAL_L1_SIZE
        AippChannelPaddingParams AippColorSpaceConvParams AippDataTypeConvParams AippInputFormat
        AippPaddingParams AippParams AippSingleLineParams AippSwapParams
    """,
    "asc.adv": """
        Matmul MatmulConfig MatmulType TCubeTiling Conv3D Conv3DBackpropFilter Conv3DBackpropInput
        register_matmul get_matmul_api_tiling get_mdl_config get_mm_config get_normal_config
        get_basic_config get_ib_share_norm_config get_special_basic_config get_special_mdl_config
        MatmulApiStaticTiling MatmulBatchParams MatmulFuncParams MatmulQuantParams MatmulShapeParams
    """,
    "TPosition": "A1 A2 B1 B2 C1 C2 CO1 CO2 TSCM",
    "PipeID": "PIPE_FIX PIPE_M PIPE_MTE1",
    "HardEvent": """
        FIX_FIX FIX_M FIX_MTE1 FIX_MTE2 FIX_MTE3 FIX_S M_FIX M_MTE1 M_MTE2 M_S M_V MTE1_FIX MTE1_M
        MTE1_MTE2 MTE1_MTE3 MTE1_V MTE2_FIX MTE2_M MTE2_MTE1 MTE3_MTE1 V_M V_MTE1
    """,
}

# They set up or debug a C++ kernel.
CPP_ONLY = {
    "asc": """
        InitSocState GetUserWorkspace DumpTensor GetSystemCycle LocalMemAllocator Alloc
        GetDataBlockSizeInBytes Ceil ShapeInfo static_assert
    """,
    "LocalTensor": "GetPhyAddr SetShapeInfo SetSize",
    "GlobalTensor": "GetPhyAddr SetShapeInfo",
    "TPipe": "Destroy",
}

# Those whose Python name is more than a change to snake case.
PYTHON_NAMES = {
    "GM_ADDR": "asc.GlobalAddress",
    "And": "asc.bitwise_and",
    "Or": "asc.bitwise_or",
    "Not": "asc.bitwise_not",
    "Compares": "asc.compare_scalar",
    "DisableDmaAtomic": "asc.set_atomic_none",
    "CeilDivision": "asc.ceildiv",
    "DivCeil": "asc.ceildiv",
    "Pattern": "asc.adv.ReducePattern",
    "QuePosition": "asc.TPosition",
    "float": "asc.float32",
    "double": "asc.float64",
    "asc_dcci_single": "asc.simt.dcci",
    "asc_dcci_entire": "asc.simt.dcci",
}

_FILL = N_("There is no form for a number: fill a scratch tensor with asc.duplicate.")
_TO_WHOLE = N_("Use asc.cast from float32 to float32, with asc.RoundMode.{mode}.")
_CALLS = {
    "AbsSub": "asc.sub, asc.abs",
    "Clamp ClampMax ClampMin": "asc.maxs, asc.mins",
    "Cosh Sinh Tanh": "asc.exp, asc.muls, asc.add, asc.sub, asc.div",
    "ExpSub": "asc.sub, asc.exp",
    "Fma FusedMulAdd MulAddDst": "asc.mul, asc.add",
    "Mean ReduceMean": "asc.reduce_sum, asc.muls",
    "MulCast": "asc.mul, asc.cast",
    "SoftMax": "asc.reduce_max, asc.adds, asc.exp, asc.reduce_sum, asc.muls",
    "RmsNorm LayerNorm": "asc.mul, asc.reduce_sum, asc.sqrt, asc.div",
    "SubRelu": "asc.sub, asc.relu",
    "TopK": "asc.sort32, asc.mrg_sort",
    "Where": "asc.compare, asc.select",
    "Arange ArithProgression": "asc.create_vec_index",
    "Exp": "asc.exp",
    "Fill InitOutput InitGlobalMemory": "asc.duplicate, asc.data_copy",
    "blockIdx": "asc.get_block_idx",
    "gridDim": "asc.get_block_num",
    "asc_threadfence_block": "asc.simt.threadfence",
    "asc_ldcg asc_stcg": "asc.simt.volatile",
}
_ROUNDINGS = {"Floor": "FLOOR", "Rint Round": "RINT", "Trunc": "TRUNC"}

# By a name, or several. Those in lower case are common guesses, which Ascend C lacks as well.


def _made_of(calls: str) -> Message:
    # It is by a field's name that C++'s spelling knows it for code.
    each = (N_("{calls}", calls=call) for call in calls.split(", "))
    return N_("Write it with {calls}.", calls=list_of(each))


WAYS_ROUND: dict[str, Message] = {
    **{names: _made_of(calls) for names, calls in _CALLS.items()},
    **{names: _TO_WHOLE.given(mode=f"CAST_{mode}") for names, mode in _ROUNDINGS.items()},
    **{
        name: _FILL + N_("Then use asc.{call}.", call=call)
        for name, call in {"Ors": "bitwise_or", "xors": "bitwise_xor", "Divs": "div"}.items()
    },
    "Ceil": N_("For a quotient that is rounded up, use asc.ceildiv.")
    + N_("To round a tensor up, use asc.cast from float32 to float32, with CAST_CEIL."),
    "Subs": N_("To subtract a number, use asc.adds with its negative."),
    "Neg": N_("Use asc.muls with -1."),
    "mod mods rem": N_(  # not prose
        "The vector unit has no remainder: mask with asc.ands, or divide, multiply and subtract."
    ),
    "Transpose Gatherb Interleave DeInterleave": N_("Use asc.gather, with a table of offsets."),
    "GetSortLen GetSortOffset": N_("A record takes 8 B: multiply by 8 // dtype.sizeof()."),
    "GetCmpMask SetCmpMask": N_("Keep the bits in a tensor, as asc.compare and asc.select do."),
    "V_V": N_("Use asc.pipe_barrier(asc.PipeID.PIPE_V)."),
    "static_assert": N_("Use Python's own assert."),
    "GetGatherMaskRemainCount": N_("asc.gather_mask returns that count."),
    "asc_atomic_sub": N_("Use asc.simt.atomic_add with the negative."),
    "asc_atomic_and asc_atomic_or asc_atomic_xor asc_atomic_inc asc_atomic_dec": N_(
        "Repeat asc.simt.atomic_cas until it succeeds."
    ),
    "abs max min fabsf fmaxf fminf": N_("Use Python's own abs, max and min."),  # not prose
    "InitSocState Destroy": N_("Leave it out."),
    "GetUserWorkspace GetSysWorkSpacePtr": N_("Pass an array from asc.empty as the workspace."),
    "DumpTensor Print": N_("Print the elements with print and get_value."),
    "GetSystemCycle": N_("The run's profile gives the times."),
    "LocalMemAllocator Alloc": N_("Use a TPipe's buffers, or place an asc.LocalTensor yourself."),
    "GetDataBlockSizeInBytes ONE_BLK_SIZE": N_("A data block has 32 bytes."),
    "GetPhyAddr": N_("For a view from element n on, write tensor[n:]."),
    "GetLength": N_("Multiply get_size() by dtype.sizeof()."),
}
