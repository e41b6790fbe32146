"""Make a folder of wheels that installs the course on a machine with no network.

`pip download --platform` picks wheels for the target, but reads markers such as
`sys_platform == "win32"` for the machine that it runs on. So uv chooses the versions, and pip
fetches them. Both follow pip's settings, a mirror included.
"""

from __future__ import annotations

import argparse
import ast
import hashlib
import importlib.util
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

ROOT = Path(__file__).resolve().parent.parent
# uv reads none of pip's settings. These variables carry them over, and keep passwords out of `ps`.
_UV_VARIABLES = {
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "find-links": "UV_FIND_LINKS",
    "trusted-host": "UV_INSECURE_HOST",
    "constraint": "UV_CONSTRAINT",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
}


@dataclass(frozen=True)
class System:
    name: str
    machine: str
    uv_platform: str
    pip_tags: tuple[str, ...]


def _linux(machine: str) -> System:
    # pip does not work out that a wheel for an older glibc will do.
    tags = [f"manylinux_2_{minor}_{machine}" for minor in range(28, 4, -1)]
    tags.append(f"manylinux2014_{machine}")
    return System("Linux", machine, f"{machine}-manylinux_2_28", tuple(tags))


SYSTEMS = {
    "linux": _linux("x86_64"),
    "linux-arm": _linux("aarch64"),
    "macos": System("Darwin", "arm64", "aarch64-apple-darwin", ("macosx_13_0_arm64",)),
    "windows": System("Windows", "AMD64", "x86_64-pc-windows-msvc", ("win_amd64",)),
}


class WheelFolderError(Exception):
    """The message gives the cause and the cure."""


def main() -> None:
    parser = argparse.ArgumentParser(description="Make a folder of wheels for an offline install.")
    parser.add_argument("out", type=Path, help="the folder to make")
    parser.add_argument("--system", required=True, choices=SYSTEMS, help="of the learners")
    parser.add_argument("--python", required=True, help="the learners' version, such as 3.12")
    parser.add_argument("--hub", action="store_true", help="add JupyterHub (Linux only)")
    parser.add_argument("--no-compiler", action="store_true", help="leave ziglang out (100 MB)")
    args = parser.parse_args()
    try:
        make(args.out, SYSTEMS[args.system], args.python, args.hub, not args.no_compiler)
    except WheelFolderError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"Cannot write {args.out}: {error}. Name a folder that you can write to.")
    wheels = list(args.out.glob("*.whl"))
    size = sum(wheel.stat().st_size for wheel in wheels)
    print(f"{args.out} has {len(wheels)} wheels, {size / 1e6:.0f} MB. To install from it:")
    print(f'python -m pip install -r "{args.out.name}/requirements.txt"')


def make(out: Path, system: System, python: str, hub: bool, compiler: bool = True) -> None:
    """Create `out` whole, or not at all."""
    if not re.fullmatch(r"3\.(1[1-9]|[2-9]\d)", python):
        raise WheelFolderError(f"--python {python}: give 3.11 or newer, in two parts, as in 3.12.")
    if hub and system.name != "Linux":
        raise WheelFolderError("The hub runs only on Linux. Leave --hub out.")
    if os.path.lexists(out):
        raise WheelFolderError(f"{out} exists already. Name a new folder.")
    if not importlib.util.find_spec("uv"):
        raise WheelFolderError(f"This tool needs uv. Run: {sys.executable} -m pip install uv")
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".wheels-") as spare:
        folder = Path(spare, "wheels")
        _run("pip", "wheel", "--no-deps", "--wheel-dir", str(folder), str(ROOT))
        extras = ",".join(["cpp"] * compiler + ["hub"] * hub)
        complete(folder, f"ascend-sim[{extras}]" if extras else "ascend-sim", system, python)
        folder.rename(out)


def complete(folder: Path, root: str, system: System, python: str) -> None:
    """Add to `folder`, which has the wheel of `root`, all that it needs, and requirements.txt."""
    (own,) = folder.resolve().glob("*.whl")
    needed = _resolve(f"{root} @ {own.as_uri()}", system, python)
    target = ["--only-binary=:all:", "--implementation=cp", f"--python-version={python}"]
    target += [f"--platform={tag}" for tag in system.pip_tags]
    wanted = [f"{each.name}{each.specifier}" for each in needed if not each.url]
    print(f"Fetching {len(wanted)} wheels", flush=True)
    _run("pip", "download", "--no-deps", "--dest", str(folder), *target, *wanted)
    wheels = {parse_wheel_filename(path.name)[0]: path for path in folder.glob("*.whl")}
    lines = [f"# For {system.name} on {system.machine}, with Python {python} only."]
    lines += ["--no-index", "--find-links ."]
    lines += [_pin(each, wheels[canonicalize_name(each.name)]) for each in needed]
    (folder / "requirements.txt").write_text("\n".join([*lines, ""]), encoding="utf-8")


def _resolve(root: str, system: System, python: str) -> list[Requirement]:
    settings = _pip_settings()
    env = {name: value for name, value in os.environ.items() if not name.startswith("UV_")}
    for key in settings.keys() & _UV_VARIABLES.keys():
        env[_UV_VARIABLES[key]] = ("," if key == "find-links" else " ").join(settings[key].split())
    # As pip does, take the best version from any index, and trust the system's certificates.
    options = ["--no-config", "--index-strategy=unsafe-best-match"]
    env |= {"UV_SYSTEM_CERTS": "1", "UV_NATIVE_TLS": "1"}  # its new name and its old one
    if settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        options.append("--no-index")
    options += [f"--python={sys.executable}", "--no-python-downloads", "--only-binary=:all:"]
    options += [f"--python-platform={system.uv_platform}", f"--python-version={python}"]
    options += ["--no-header", "--no-annotate", "--no-strip-extras", "--color=never"]
    pins = _run("uv", "pip", "compile", "-", *options, stdin=root, env=env)
    return [Requirement(line) for line in pins.splitlines()]


def _pip_settings() -> dict[str, str]:
    """What `pip download` obeys: variables over its own section over the global one."""
    listed = re.findall(r"(?m)^([^.]+)\.([\w-]+)=(.+)$", _run("pip", "config", "list"))
    return {
        key: ast.literal_eval(value)
        for wanted in ("global", "download", ":env:")
        for section, key, value in listed
        if section == wanted
    }


def _pin(needed: Requirement, wheel: Path) -> str:
    # With hashes, an older pip takes `name[extra]` for unpinned unless it is listed just so.
    extras = f"[{','.join(sorted(needed.extras))}]" if needed.extras else ""
    digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
    return f"{needed.name}{extras}=={parse_wheel_filename(wheel.name)[1]} --hash=sha256:{digest}"


def _run(*words: str, stdin: str = "", env: dict[str, str] | None = None) -> str:
    done = subprocess.run(
        [sys.executable, "-m", *words],
        input=stdin,
        env={**(env or os.environ), "PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        said = "\n".join(done.stderr.splitlines()[-10:])
        raise WheelFolderError(
            f"{said}\n{words[0]} failed. Check the network; or, if a package has no wheel for "
            "that system and Python, choose another --python."
        )
    return done.stdout


if __name__ == "__main__":
    main()
