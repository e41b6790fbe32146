"""Make a folder of wheels that installs the course on a machine with no network.

`pip download --platform` picks wheels for the target, but reads markers such as
`sys_platform == "win32"` for the machine that it runs on. So pip only fetches here, with its
usual index settings, and the dependencies are followed below.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from email.parser import BytesHeaderParser
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name, parse_wheel_filename
from wheel_targets import SYSTEMS, System

ROOT = Path(__file__).resolve().parent.parent


class WheelFolderError(Exception):
    """The message gives the cause and the cure."""


def main() -> None:
    parser = argparse.ArgumentParser(description="Make a folder of wheels for an offline install.")
    parser.add_argument("out", type=Path, help="the folder to make")
    parser.add_argument("--system", required=True, choices=SYSTEMS, help="of the learners")
    parser.add_argument("--python", required=True, help="the learners' version, such as 3.12")
    parser.add_argument("--hub", action="store_true", help="add JupyterHub (Linux only)")
    args = parser.parse_args()
    try:
        make(args.out, SYSTEMS[args.system], args.python, args.hub)
    except WheelFolderError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"Cannot write {args.out}: {error}. Name a folder that you can write to.")
    wheels = list(args.out.glob("*.whl"))
    size = sum(wheel.stat().st_size for wheel in wheels)
    print(f"{args.out} has {len(wheels)} wheels, {size / 1e6:.0f} MB. To install from it:")
    print(f'python -m pip install -r "{args.out.name}/requirements.txt"')


def make(out: Path, system: System, python: str, hub: bool) -> None:
    """Create `out` whole, or not at all."""
    if not re.fullmatch(r"3\.(1[1-9]|[2-9]\d)", python):
        raise WheelFolderError(f"--python {python}: give 3.11 or newer, in two parts, as in 3.12.")
    if hub and system.name != "Linux":
        raise WheelFolderError("The hub runs only on Linux. Leave --hub out.")
    if os.path.lexists(out):
        raise WheelFolderError(f"{out} exists already. Name a new folder.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".wheels-") as spare:
        folder = Path(spare, "wheels")
        _pip("wheel", "--no-deps", "--wheel-dir", str(folder), str(ROOT))
        complete(folder, Requirement("ascend-sim[hub]" if hub else "ascend-sim"), system, python)
        folder.rename(out)


def complete(folder: Path, root: Requirement, system: System, python: str) -> None:
    """Add to `folder`, which has the wheel of `root`, all that it needs, and requirements.txt."""
    target = ["--only-binary=:all:", "--implementation=cp", f"--python-version={python}"]
    target += [f"--platform={tag}" for tag in system.tags]
    # Bounds only ever tighten, so this ends. There is no backtracking: a conflict is reported.
    bounds: defaultdict[str, SpecifierSet] = defaultdict(SpecifierSet)
    while True:
        wheels = {str(parse_wheel_filename(path.name)[0]): path for path in folder.glob("*.whl")}
        needed = _follow(root, wheels, system.markers(python), bounds)
        unmet = [name for name in needed if not _fits(wheels.get(name), bounds[name])]
        if not unmet:
            break
        for name in wheels.keys() & unmet:
            wheels[name].unlink()
        print(f"Fetching {', '.join(unmet)}", flush=True)
        wanted = [f"{name}{bounds[name]}" for name in unmet]
        _pip("download", "--no-deps", "--dest", str(folder), *target, *wanted)
    for name in wheels.keys() - needed:
        wheels[name].unlink()
    lines = [f"# For {system.name} on {system.machine}, with Python {python} only."]
    lines += ["--no-index", "--find-links ."]
    lines += [_pin(name, needed[name], wheels[name]) for name in sorted(needed)]
    (folder / "requirements.txt").write_text("\n".join([*lines, ""]), encoding="utf-8")


def _follow(
    root: Requirement,
    wheels: dict[str, Path],
    markers: dict[str, str],
    bounds: defaultdict[str, SpecifierSet],
) -> dict[str, set[str]]:
    """The projects that `root` leads to through `wheels`, with their extras. Tightens `bounds`."""
    needed: dict[str, set[str]] = {}
    pending = [root]
    while pending:
        requirement = pending.pop()
        name = canonicalize_name(requirement.name)
        bounds[name] &= requirement.specifier
        seen = needed.setdefault(name, set())
        extras = {"", *map(canonicalize_name, requirement.extras)} - seen
        seen |= extras
        if extras and _fits(wheels.get(name), bounds[name]):
            pending += [
                each
                for each in _requirements(wheels[name])
                if not each.marker
                or any(each.marker.evaluate({**markers, "extra": extra}) for extra in extras)
            ]
    return needed


def _fits(wheel: Path | None, bound: SpecifierSet) -> bool:
    return wheel is not None and bound.contains(parse_wheel_filename(wheel.name)[1], True)


def _requirements(wheel: Path) -> list[Requirement]:
    with zipfile.ZipFile(wheel) as archive:
        (name,) = (n for n in archive.namelist() if re.fullmatch(r"[^/]+\.dist-info/METADATA", n))
        headers = BytesHeaderParser().parsebytes(archive.read(name))
    return [Requirement(line) for line in headers.get_all("Requires-Dist", [])]


def _pin(name: str, extras: set[str], wheel: Path) -> str:
    # With hashes, an older pip takes `name[extra]` for unpinned unless it is listed just so.
    listed = f"[{','.join(sorted(extras - {''}))}]" if extras != {""} else ""
    digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
    return f"{name}{listed}=={parse_wheel_filename(wheel.name)[1]} --hash=sha256:{digest}"


def _pip(*words: str) -> None:
    done = subprocess.run([sys.executable, "-m", "pip", "--quiet", *words], capture_output=True)
    if done.returncode:
        said = "\n".join(done.stderr.decode(errors="replace").splitlines()[-5:])
        raise WheelFolderError(
            f"{said}\npip {words[0]} failed. Check the network; or, if a package has no wheel for "
            "that system and Python, choose another --python."
        )


if __name__ == "__main__":
    main()
