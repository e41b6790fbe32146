"""Real Ascend C that cannot be run from C++ here, known by its names, headers and qualifiers.

A learner may use the same names for other things, so ask only about what has been refused.
"""

import re
from difflib import get_close_matches
from functools import cache

from ascend_sim.cpp.spelling import ASCEND_C
from ascend_sim.cpp.toolchain import INCLUDE
from ascend_sim.frontend.python import real_names
from ascend_sim.i18n import N_, Message

_SIMT = N_(
    "{name} is SIMT code, which is not simulated from C++. Write the threads in Python, with "
    "asc.simt_vf."
)
_AI_CPU = N_(
    "{name} is AI CPU code, which is not simulated from C++. Write the operator in Python, with "
    "ascend_sim.aicpu."
)
_REGISTERS = N_(
    "{name} is code for vector registers, which is not simulated from C++. Use the calls on a "
    "LocalTensor."
)
_CUBE = N_("{name} is for the cube unit, which is not simulated from C++ or from Python.")
_C_API = N_(
    "{name} belongs to the interface on pointers, which is not simulated from C++. Use the calls "
    "on tensors."
)
_OTHER = N_("{name} is real Ascend C, but is not simulated from C++.")
_UB_ARRAY = N_(
    "an array that is declared __ubuf__ is not simulated from C++. Take a LocalTensor from a TBuf."
)
_IN_ACL = N_('{name} is not declared. Write #include "acl/acl.h" at the top.')
_NOT_IN_ACL = N_("the simulator's acl/acl.h has no {name}. It has only the everyday calls.")
_GENERATED = N_(
    "{name} needs code that CANN's build generates, which is not simulated. Launch a kernel with "
    "<<<...>>>, or call an operator project with cpp.Operator."
)
_MISSPELT = 0.85  # all its names start alike
_OF_ACL = re.compile(r"aclrt[A-Z]\w*|ACL_\w+")

# Those that Python's tables lack, as Python either has them or has no use for them.
_NAMES = {  # not prose
    "Simt threadIdx blockDim gridDim dim3 Dim3 asc_syncthreads asc_threadfence asc_vf_call": _SIMT,
    "aicpu CpuKernel CpuKernelContext CpuKernelUtils REGISTER_CPU_KERNEL": _AI_CPU,
    "Reg MicroAPI RegTensor MaskReg VF_CALL __VEC_SCOPE__": _REGISTERS,
    """
    matmul REGIST_MATMUL_OBJ MatmulImpl KERNEL_TYPE_AIC_ONLY KERNEL_TYPE_MIX_AIC_1_0
    KERNEL_TYPE_MIX_AIC_1_1 KERNEL_TYPE_MIX_AIC_1_2 KERNEL_TYPE_MIX_VECTOR_CORE
    matmul_tiling MatmulApiTiling MultiCoreMatmulTiling
    """: _CUBE,
    """
    vadd vadds vsub vmul vmuls vdiv vexp vln vmax vmin vconv vector_dup copy_gm_to_ubuf
    copy_ubuf_to_gm copy_ubuf_to_ubuf get_imm dcci dsb set_vector_mask
    """: _C_API,
    """
    DivConfig ExpConfig LnConfig SqrtConfig RsqrtConfig ReciprocalConfig ErfConfig PowerConfig
    SortConfig SyncAllConfig BroadcastTiling GetBroadcastTilingInfo NdDmaParams SoftmaxConfig
    AscendCUtils __BLOCK_LOCAL__ GmAlloc GmFree ICPU_RUN_KF SoftMaxTilingFunc GetSoftMaxMinTmpSize
    GetSoftMaxMaxTmpSize GetLayerNormMaxMinTmpSize GetLayerNormNDTilingInfo
    """: _OTHER,
}
# By how a name starts. The first that fits counts.
_PREFIXES = {
    "asc_atomic_": _SIMT,
    "asc_shfl": _SIMT,
    "asc_load": _REGISTERS,
    "asc_store": _REGISTERS,
    "asc_": _C_API,
    "aclnn": _GENERATED,
    "aclrtlaunch_": _GENERATED,
    "ACLRT_LAUNCH_KERNEL": _GENERATED,
}
_HEADERS = {
    r"^aclnn|^aclrtlaunch_": _GENERATED,
    r"simt": _SIMT,
    r"aicpu|^cpu_(kernel|context|tensor|types)": _AI_CPU,
    r"reg_compute|micro_api": _REGISTERS,
    r"matmul|conv[23]d|conv_backprop|cube|catlass|(mm|gemm|fixpipe)_intf": _CUBE,
    r"^c_api/": _C_API,
    r"list_tensor|hccl|tensor_api|tikicpulib|cpu_debug_launch": _OTHER,
}
_QUALIFIERS = {
    r"__simt_\w+__|__launch_bounds__|LAUNCH_BOUND|Simt(?=\s*::)|(?<=::)Simt": _SIMT,
    r"__aicpu__": _AI_CPU,
    r"__simd_\w+__|__VEC_SCOPE__|__local_mem__|MicroAPI|Reg(?=\s*::)|(?<=::)Reg": _REGISTERS,
    r"__(cube|ca|cb|cc|cbuf|fbuf)__|(?<=namespace )matmul|__mix__\s*\(\s*1[^)]*\)": _CUBE,
}
_DECLARES_UB_ARRAY = re.compile(r"__ubuf__[\w\s:]+\[[^()]*;")
_INCLUDE = re.compile(r'\s*#\s*include\s*["<](.+?)[">]')
_COMMENT_OR_TEXT = re.compile(r'//.*|"(?:[^"\\]|\\.)*"')


def for_name(name: str) -> Message | None:
    """For a name that the compiler does not know, with or without its namespace."""
    for part in name.split("::"):
        by_prefix = (reason for prefix, reason in _PREFIXES.items() if part.startswith(prefix))
        reason = _reasons().get(part) or next(by_prefix, None)
        if reason and part not in _words_in_headers():
            return reason.given(name=part)
    if name in _acl_names():
        return _IN_ACL.given(name=name)
    if _OF_ACL.fullmatch(name):
        problem = _NOT_IN_ACL.given(name=name)
        for nearest in get_close_matches(name, _acl_names(), 1, _MISSPELT):
            problem += N_("Did you mean {name}?", name=nearest)
        return problem
    return None


def way_round(name: str) -> Message:
    """What to write for a call that is not simulated. It is empty if nothing is known."""
    ways = (way for names, way in real_names.WAYS_ROUND.items() if name in names.split())
    if (way := next(ways, None)) is None or _reasons().get(name) != _OTHER or name == "Print":
        return Message()
    return N_("{text}", text=way.text({}, ASCEND_C))


def for_header(path: str) -> Message | None:
    """For a header that the compiler does not find."""
    if (INCLUDE / path).is_file():
        return None
    reasons = (reason for pattern, reason in _HEADERS.items() if re.search(pattern, path))
    return next((reason.given(name=path) for reason in reasons), None)


def for_line(line: str) -> Message | None:
    """For a line with an error. A compiler's words for an unknown qualifier may not name it."""
    if include := _INCLUDE.match(line):
        return for_header(include[1])
    code = _COMMENT_OR_TEXT.sub("", line)
    for pattern, reason in _QUALIFIERS.items():
        if found := re.search(rf"\b(?:{pattern})(?!\w)", code):
            return reason.given(name=found[0])
    return None


def for_accepted_line(line: str) -> Message | None:
    """For what a compiler takes, but would run out of the simulator's sight."""
    return _UB_ARRAY if _DECLARES_UB_ARRAY.search(_COMMENT_OR_TEXT.sub("", line)) else None


def for_code(code: str) -> Message:
    """For a constant or a form of a call that the headers declare, and that is met as it runs."""
    return _reasons().get(code.split("::")[-1], _OTHER).given(name=code)


@cache
def _reasons() -> dict[str, Message]:
    lacking = dict(real_names.NOT_SIMULATED)
    # The rest of these are also C's functions, or usual names of variables.
    simt = [name for name in lacking.pop("asc.simt").split() if "_" in name]
    tables = [
        (" ".join(lacking.values()), _OTHER),
        (" ".join(real_names.OF_THE_CUBE_UNIT.values()), _CUBE),
        (" ".join(simt), _SIMT),
        *_NAMES.items(),
    ]
    return {name: reason for names, reason in tables for name in names.split()}


@cache
def _acl_names() -> frozenset[str]:
    return frozenset(
        re.findall(r"\b(?:acl[A-Zr]|ACL_)\w+", (INCLUDE / "acl/acl.h").read_text("utf-8"))
    )


@cache
def _words_in_headers() -> frozenset[str]:
    """C++ has some calls that Python lacks. If one is unknown, only its namespace is missing."""
    headers = [INCLUDE / "kernel_operator.h", *(INCLUDE / "ascend_sim").glob("*.h")]
    code = "\n".join(_COMMENT_OR_TEXT.sub("", header.read_text("utf-8")) for header in headers)
    return frozenset(re.findall(r"\w+", code))
