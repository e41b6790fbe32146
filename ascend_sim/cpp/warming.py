"""A compiler's slow first work, done before any clock starts."""

from ascend_sim.cpp.builds import Recipe, build
from ascend_sim.cpp.sources import Source
from ascend_sim.runtime.settings import current_settings

_KERNEL = 'extern "C" __global__ __aicore__ void nothing(GM_ADDR) {}'
_USES_LIBRARY = "void give_up() { throw 0; }"


def warm_up(with_library: bool = False) -> None:
    """Build the runtime and link a first program. This is quick once it has been done.

    `with_library` also links with C++'s library, as host code with `std::vector` must. This raises
    `SetupError` if the machine cannot build, and its subclass `NoCompiler` if it has no compiler.
    """
    for text in (_KERNEL, _USES_LIBRARY)[: 1 + with_library]:
        build(Recipe(Source("warm-up.cpp", text)), current_settings().chip)
