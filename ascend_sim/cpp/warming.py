"""A compiler's slow first work, done before any clock starts."""

from ascend_sim.cpp.cache import scratch
from ascend_sim.cpp.discovery import find_toolchain


def warm_up(with_library: bool = False) -> None:
    """Try the compiler, and build what all programs share. This is quick once it has been done.

    `with_library` includes C++'s library, which host code with `std::string` or `std::cout` needs.
    This raises `SetupError` if the machine cannot build: `NoCompiler`, if it has no compiler.
    """
    with scratch():  # a cache that has everything may still be read-only
        find_toolchain().prepare(with_library)
