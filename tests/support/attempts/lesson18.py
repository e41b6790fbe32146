ROUNDED_UP = "(length + chunk - 1) / chunk"
WEIGH_TILE = "ubBytes / 6 / 512 * 512 / typeBytes"
REGLU_TYPES = "{ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND}"
ROOT_AND_DIV = "Sqrt(sum, sum, count);\n        Div(g32, g32, sum, count);"
CAST_BACK = "Cast(result, g32, RoundMode::CAST_RINT, count);"
CELU_STORE = (
    "DataCopyPad(yGm[start], y, DataCopyExtParams{1, uint32_t(count * sizeof(T)), 0, 0, 0})"
)
CELU_CAST_BACK = "Cast(y, wide, RoundMode::CAST_RINT, count);"

ADAGRAD_IN_HALF = """Mul(result, g, g, count);
    Add(result, result, old, count);
    Sqrt(result, result, count);
    Div(result, g, result, count);"""
CELU_IN_HALF = """LocalTensor<T> low = lowBuf.Get<T>();
    Mins(low, x, T(0), count);
    Muls(low, low, T(t.inverseAlpha), count);
    Exp(low, low, count);
    Adds(low, low, T(-1), count);
    Muls(low, low, T(t.alpha), count);
    Maxs(y, x, T(0), count);
    Add(y, y, low, count);"""
CELU_MAXS = "Maxs(y, x, 0.0f, count);"
CELU_TIMES_ZERO = """Muls(y, x, -1e30f, count);
    Relu(y, y, count);
    Mins(y, y, 1.0f, count);
    Mul(low, low, y, count);
    Maxs(y, x, 0.0f, count);"""
CELU_BY_SELECT = """LocalTensor<uint8_t> mask = maskBuf.Get<uint8_t>();
    CompareScalar(mask, x, 0.0f, CMPMODE::GT, (count + 63) / 64 * 64);
    Select(y, mask, x, low, SELMODE::VSEL_TENSOR_TENSOR_MODE, count);"""
CELU_BY_RECIPROCAL = "Muls(low, low, -t.inverseAlpha, count); Mins(low, low, 80.0f, count);"

# The older form of tiling data, no class, tiles taken in turn, barriers, and rounded-up copies.
CELU_AS_IN_CANN_8 = """%%writefile projects/CeluCustom/op_host/celu_custom_tiling.h
#include "register/tilingdata_base.h"
namespace optiling {
BEGIN_TILING_DATA_DEF(TilingData)
    TILING_DATA_FIELD_DEF(uint32_t, size);
    TILING_DATA_FIELD_DEF(float, alpha);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(CeluCustom, TilingData)
}
%%writefile projects/CeluCustom/op_host/celu_custom.cpp
#include "celu_custom_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
static ge::graphStatus Plan(gert::TilingContext *context) {
    optiling::TilingData tiling;
    tiling.set_size((context->GetInputTensor(0)->GetShapeSize() + 15) / 16 * 16);
    if (context->GetInputDesc(0)->GetDataType() == ge::DT_FLOAT) {
        tiling.set_size((context->GetInputTensor(0)->GetShapeSize() + 7) / 8 * 8);
    }
    tiling.set_alpha(*context->GetAttrs()->GetAttrPointer<float>(0));
    context->SetBlockDim(platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNum());
    auto *raw = context->GetRawTilingData();
    tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
    raw->SetDataSize(tiling.GetDataSize());
    return ge::GRAPH_SUCCESS;
}
namespace ops {
struct CeluCustom : OpDef {
    explicit CeluCustom(const char *name) : OpDef(name) {
        Input("x").DataTypeList({ge::DT_FLOAT, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
        Output("y").Follow("x");
        Attr("alpha").AttrType(OPTIONAL).Float(1);
        AICore().SetTiling(Plan).AddConfig("ascend910b");
    }
};
OP_ADD(CeluCustom);
}
%%writefile projects/CeluCustom/op_kernel/celu_custom.cpp
#include "kernel_operator.h"
using namespace AscendC;
using T = DTYPE_X;
constexpr uint32_t TILE = 1024;
extern "C" __global__ __aicore__ void celu_custom(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
    GET_TILING_DATA(t, tiling);
    GlobalTensor<T> from, to;
    from.SetGlobalBuffer((__gm__ T *)x);
    to.SetGlobalBuffer((__gm__ T *)y);
    LocalTensor<T> data(TPosition::VECCALC, 0, TILE);
    LocalTensor<float> a(TPosition::VECCALC, 4 * TILE, TILE), b(TPosition::VECCALC, 8 * TILE, TILE);
    for (uint32_t at = GetBlockIdx() * TILE; at < t.size; at += GetBlockNum() * TILE) {
        uint32_t n = t.size - at < TILE ? t.size - at : TILE;
        DataCopy(data, from[at], n);
        PipeBarrier<PIPE_ALL>();
#if ORIG_DTYPE_X == DT_FLOAT
        a = data;
#else
        Cast(a, data, RoundMode::CAST_NONE, n);
#endif
        Duplicate(b, t.alpha, n);
        Div(b, a, b, n);
        Exp(b, b, n);
        Muls(b, b, t.alpha, n);
        Adds(b, b, -t.alpha, n);
        Mins(b, b, 0.0f, n);
        Relu(a, a, n);
        Add(a, a, b, n);
#if ORIG_DTYPE_X != DT_FLOAT
        Cast(data, a, RoundMode::CAST_ROUND, n);
#endif
        PipeBarrier<PIPE_ALL>();
        DataCopy(to[at], data, n);
        PipeBarrier<PIPE_ALL>();
    }
}"""

WRONG = [
    ("18.1", [ROUNDED_UP, "length / chunk"], "the shares do not cover the whole length"),
    ("18.1", ["platform.GetCoreNumAiv()", "48"], "It launches 48 blocks, and should launch 40"),
    ("18.1", [WEIGH_TILE, "4096"], "must use at least 90%"),
    ("18.1", [WEIGH_TILE, "32768 / typeBytes"], "of the 253,952 B of UB"),
    ("18.1", [WEIGH_TILE, "ubBytes / 6 / 32 * 32 / typeBytes"], "not a multiple of 512 B"),
    ("18.1", [WEIGH_TILE, "ubBytes / 6"], "[ub-overflow]"),
    ("18.1", [WEIGH_TILE, "0"], "the tiling function must set tile"),
    ("18.1", ["4096 / typeBytes", "1024"], "It launches 2 blocks, and should launch 1"),
    ("18.1", ["= chunks % blocks", "= 0"], "the shares do not cover the whole length"),
    ("18.1", ["= chunks % blocks", "= blocks"], "They may differ by only 1"),
    ("18.1", ["    context->SetBlockDim(blocks);\n", ""], "call context->SetBlockDim"),
    (
        "18.1",
        ["= chunks % blocks", "= 0", "chunks / blocks * chunk", "(length + blocks - 1) / blocks"],
        "not a whole number of chunks",
    ),
    ("18.2", [" || y->GetDim(dim) % 2 != 0", ""], "InferShape must return GRAPH_FAILED"),
    ("18.2", ["y->SetDim(dim, y->GetDim(dim) / 2);", ""], "y has shape (6,); expected shape (3,)"),
    ("18.2", ["y->SetDim(dim,", "gert::Shape copy = *y; copy.SetDim(dim,"], "is only a copy"),
    ("18.2", ["*y = context->GetOutputShape(0);", "copy, *y = &copy;"], "is only a copy"),
    ("18.2", ["dim += dims;", "dim = dims - 1;"], "dim = -2"),
    ("18.2", [".Int(-1)", ".Int(0)"], "expected shape (2, 4, 3)"),
    (
        "18.2",
        ["y->GetDim(dim) % 2", "y->GetShapeSize() % 2"],
        "InferShape must return GRAPH_FAILED",
    ),
    ("18.2", [REGLU_TYPES, "{ge::DT_FLOAT}).Format({ge::FORMAT_ND}"], "does not take (x: float16)"),
    ("18.2", ["this->SetInferShape(ge::InferShape);", ""], "the operator has no InferShape"),
    ("18.2", ["AttrType(OPTIONAL).Int(-1)", "AttrType(REQUIRED).Int()"], "dim"),
    ("18.3", [ROOT_AND_DIV, "Rsqrt(sum, sum, count); Mul(g32, g32, sum, count);"], "are estimates"),
    ("18.3", [CAST_BACK, ADAGRAD_IN_HALF], "too large or too small for float16"),
    (
        "18.3",
        ["Div(g32, g32, sum, count);", "Reciprocal(sum, sum, count); Mul(g32, g32, sum, count);"],
        "are estimates",
    ),
    (
        "18.3",
        [
            "Mul(sum, g32, g32, count);",
            "Mul(result, g, g, count); Cast(sum, result, RoundMode::CAST_NONE, count);",
        ],
        "too large or too small for float16",
    ),
    ("18.3", ["Adds(sum, sum, 1e-10f, count);", ""], "It was computed from grad[0] = 0.0001"),
    (
        "18.3",
        [
            "Div(g32, g32, sum, count);",
            "for (int i = 0; i < count; i++) g32.SetValue(i, g32.GetValue(i) / sum.GetValue(i));",
        ],
        "vector calls",
    ),
    ("18.4", [CELU_CAST_BACK, CELU_IN_HALF], "the steps are computed in float16"),
    ("18.4", [CELU_STORE, "DataCopy(yGm[start], y, count)"], "use DataCopyPad for the tail"),
    ("18.4", ["platform.GetCoreNumAiv()", "8"], "One block computes 12.5% of the elements"),
    ("18.4", ["platform.GetCoreNumAiv()", "48"], "but this chip has 40 cores"),
    ("18.4", ["*context->GetAttrs()->GetFloat(0)", "1"], "it always uses α = 1"),
    ("18.4", ["Muls(low, low, t.inverseAlpha, count);", ""], "must be divided by α"),
    ("18.4", ["Mins(low, x, 0.0f", "Adds(low, x, 0.0f"], "only positive inputs are wrong"),
    ("18.4", ["Mins(low, x, 0.0f", "Adds(low, x, 0.0f", CELU_MAXS, CELU_TIMES_ZERO], "is infinity"),
    ("18.4", [".Float(1.0)", ".Float(0.5)"], "its default in the prototype must be 1"),
    ("18.4", ["Adds(low, low, -1.0f, count);", ""], "a step of the formula is missing"),
    (
        "18.4",
        [
            "Muls(low, low, t.inverseAlpha, count);",
            CELU_BY_RECIPROCAL,
            "Exp(low, low, count);",
            "Exp(low, low, count); Reciprocal(low, low, count);",
        ],
        "are estimates",
    ),
    ("18.4", ["start < last; start += t.tile", "start < last; start = last"], "never written"),
    ("18.4", ["4 * 2 + 2 * 4", "4 * 2 + 4"], "[ub-overflow]"),
    ("18.4", ["SetInferShape(ge::InferShape).", ""], "It must run with no warning"),
    ("18.4", ["= *context->GetInputShape(0);", "= {64};"], "the shape and the type of x"),
    ("18.4", ["Exp(low, low, count);", "Exp(low, low);;)"], "celu_custom.cpp"),
    ("18.4", ["OP_ADD(CeluCustom);", ""], "write OP_ADD(Name);"),
    (
        "18.4",
        [
            "Maxs(y, x, 0.0f, count);",
            "for (int i = 0; i < count; i++) y.SetValue(i, x.GetValue(i) * (x.GetValue(i) > 0));",
        ],
        "vector calls",
    ),
    ("18.4", ["__aicore__ inline uint32_t", "inline uint32_t"], "not marked __aicore__"),
]

RIGHT = [
    # The tile is no longer than a share, and leaves the library its 8 KiB.
    (
        "18.1",
        [
            WEIGH_TILE,
            "std::min<uint64_t>(tiling->fullShare, (ubBytes - 8192) / 3072 * 512 / typeBytes)",
        ],
        None,
    ),
    # If the chunks divide evenly, every block is a full one.
    (
        "18.1",
        [
            "= chunks % blocks",
            "= (chunks - 1) % blocks + 1",
            "chunks / blocks * chunk",
            "(chunks - 1) / blocks * chunk",
        ],
        None,
    ),
    (
        "18.2",
        [
            "y->SetDim(dim, y->GetDim(dim) / 2);",
            """const gert::Shape *x = context->GetInputShape(0);
            y->SetDimNum(0);
            for (int i = 0; i < dims; i++) y->AppendDim(x->GetDim(i) / (i == dim ? 2 : 1));""",
        ],
        None,
    ),
    ("18.2", [REGLU_TYPES, "{ge::DT_FLOAT, ge::DT_FLOAT16}"], None),
    # One step of Newton's method makes the estimate good enough.
    (
        "18.3",
        [
            ROOT_AND_DIV,
            """Rsqrt(old32, sum, count);
            Mul(sum, sum, old32, count);
            Mul(sum, sum, old32, count);
            Muls(sum, sum, -0.5f, count);
            Adds(sum, sum, 1.5f, count);
            Mul(sum, sum, old32, count);
            Mul(g32, g32, sum, count);""",
        ],
        None,
    ),
    (
        "18.3",
        [
            ROOT_AND_DIV,
            """Ln(sum, sum, count);
            Muls(sum, sum, -0.5f, count);
            Exp(sum, sum, count);
            Mul(g32, g32, sum, count);""",
            "CAST_RINT",
            "CAST_NONE",
        ],
        None,
    ),
    (
        "18.4",
        [
            f"{CELU_MAXS}\n        Add(y, y, low, count);",
            CELU_BY_SELECT,
            "lowBuf, wideBuf;",
            "lowBuf, wideBuf, maskBuf;",
            "t = data;",
            "t = data; pipe.InitBuffer(maskBuf, t.tile / 8);",
            "ubBytes / elementBytes",
            "4096",
        ],
        None,
    ),
    ("18.4", CELU_AS_IN_CANN_8, None),
    ("18.4", ["platform.GetCoreNumAiv()", "32", "ubBytes / elementBytes", "4096"], None),
]
