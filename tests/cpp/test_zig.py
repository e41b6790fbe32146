"""ziglang builds C++'s library, which takes minutes, only for a source that uses it."""

import numpy as np
import pytest

from ascend_sim import cpp
from ascend_sim.cpp import builds
from ascend_sim.cpp.zig import Zig
from tests.support.compilers import zig_for

CONTAINERS = """
#include <vector>
struct alignas(64) Shape { virtual ~Shape() {} virtual int sides() const = 0; };
struct Square : Shape { int sides() const override { return 4; } };
extern "C" __global__ __aicore__ void count(__gm__ int *x)
{
    std::vector<int> numbers(3, 2);
    numbers.insert(numbers.end(), [] { return 7; }());
    Shape *shape = new Square;
    x[0] = numbers.at(3) * 10 + shape->sides();
    x[1] = reinterpret_cast<uintptr_t>(shape) % 64;
    delete shape;
}
"""


class AskedForLibrary(Exception):
    pass


@pytest.fixture(autouse=True)
def without_the_library(monkeypatch):
    def libraries(self, driver, real=Zig._libraries):
        if driver == "c++":
            raise AskedForLibrary
        return real(self, driver)

    zig = zig_for()
    monkeypatch.setattr(builds, "find_toolchain", lambda: zig)
    monkeypatch.setattr(Zig, "_libraries", libraries)


def test_vectors_new_and_virtual_functions_need_no_library():
    x = np.ones(2, np.int32)
    cpp.compile(CONTAINERS).count[1](x)
    assert x.tolist() == [74, 0]


def test_an_undefined_function_is_reported_without_the_library():
    source = 'int missing(std::byte); int use() { return missing({}) + "_ZSt4cout"[0]; }'
    with pytest.raises(cpp.CompileError, match="missing"):
        cpp.compile(source)


@pytest.mark.parametrize(
    "source",
    ["void give_up() { throw 1; }", "#include <exception>\nvoid give_up() { std::terminate(); }"],
    ids=["the ABI", "a function of std"],
)
def test_a_source_that_uses_the_library_gets_it(source):
    with pytest.raises(AskedForLibrary):
        cpp.compile(source)
