"""The machines that a folder of wheels can be made for, as pip and as markers see them."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class System:
    name: str
    sys_platform: str
    machine: str
    tags: tuple[str, ...]

    def markers(self, python: str) -> dict[str, str]:
        """A value for every environment marker, so that none is taken from this machine."""
        return {
            "implementation_name": "cpython",
            "implementation_version": f"{python}.0",
            "os_name": "nt" if self.name == "Windows" else "posix",
            "platform_machine": self.machine,
            "platform_python_implementation": "CPython",
            "platform_release": "0",
            "platform_system": self.name,
            "platform_version": "0",
            "python_full_version": f"{python}.0",
            "python_version": python,
            "sys_platform": self.sys_platform,
        }


def _linux(machine: str) -> System:
    # pip does not work out that a wheel for an older glibc will do.
    older = [f"manylinux_2_{minor}_{machine}" for minor in range(28, 4, -1)]
    return System("Linux", "linux", machine, (*older, f"manylinux2014_{machine}"))


SYSTEMS = {
    "linux": _linux("x86_64"),
    "linux-arm": _linux("aarch64"),
    "macos": System("Darwin", "darwin", "arm64", ("macosx_13_0_arm64",)),
    "windows": System("Windows", "win32", "AMD64", ("win_amd64",)),
}
