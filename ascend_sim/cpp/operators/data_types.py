"""The element types of an operator's tensors, by their numbers in `ge::DataType`."""

from typing import Any, NamedTuple

import numpy as np

from ascend_sim.cpp.spelling import cpp_name
from ascend_sim.machine.dtypes import element_type

UNDEFINED = 28
FORMAT_ND = 2


class TensorType(NamedTuple):
    constant: str
    name: str  # NumPy's

    @property
    def numpy(self) -> np.dtype[Any]:
        return np.dtype(bool) if self.name == "bool" else element_type(self.name).numpy

    @property
    def in_cpp(self) -> str:
        return "bool" if self.name == "bool" else cpp_name(element_type(self.name))


TYPES = {
    0: TensorType("DT_FLOAT", "float32"),
    1: TensorType("DT_FLOAT16", "float16"),
    2: TensorType("DT_INT8", "int8"),
    3: TensorType("DT_INT32", "int32"),
    4: TensorType("DT_UINT8", "uint8"),
    6: TensorType("DT_INT16", "int16"),
    7: TensorType("DT_UINT16", "uint16"),
    8: TensorType("DT_UINT32", "uint32"),
    9: TensorType("DT_INT64", "int64"),
    10: TensorType("DT_UINT64", "uint64"),
    11: TensorType("DT_DOUBLE", "float64"),
    12: TensorType("DT_BOOL", "bool"),
    27: TensorType("DT_BF16", "bfloat16"),
}
FORMATS = {"NCHW": 0, "NHWC": 1, "ND": FORMAT_ND, "NC1HWC0": 3, "FRACTAL_Z": 4, "FRACTAL_NZ": 29}


def name_of(number: int) -> str:
    return TYPES[number].name if number in TYPES else f"ge::DataType({number})"
