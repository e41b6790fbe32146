"""The folders of wheels for other systems, and the tool's way with markers and bad input."""

import importlib.util
import shutil
import sys
import zipfile

import pytest
from packaging.requirements import Requirement
from wheel_folder import WheelFolderError, complete
from wheel_targets import SYSTEMS

from tests.support.rig import ROOT, no_index, require, run


@pytest.mark.parametrize(
    ("system", "platform", "only_there"),
    [
        ("windows", "x86_64-pc-windows-msvc", "pywinpty"),
        ("macos", "aarch64-apple-darwin", "appnope"),
    ],
)
def test_a_folder_is_closed_under_its_own_markers(system, platform, only_there, wheels, tmp_path):
    """uv, which can resolve for another system, needs every wheel there and no other."""
    require(importlib.util.find_spec("uv"), 'there is no uv; pip install ".[slow-tests]"')
    folder = shutil.copytree(wheels(system, "3.12"), tmp_path / "wheels")

    def resolve(ok):
        uv = [sys.executable, "-m", "uv", "--no-config", "--no-cache", "--offline", "--quiet"]
        target = ["--python-platform", platform, "--python-version", "3.12", "--only-binary=:all:"]
        source = ["--no-index", "--find-links", folder, "--python", sys.executable]
        out = ["--no-header", "--no-annotate", "--output-file", tmp_path / "resolved.txt"]
        command = [*uv, "pip", "compile", "-", *target, *source, *out]
        return run(*command, input="ascend-sim", env=no_index(), cwd=tmp_path, ok=ok)

    resolve(ok=True)
    assert pins(tmp_path / "resolved.txt") == pins(folder / "requirements.txt")
    assert len(pins(folder / "requirements.txt")) == len(list(folder.glob("*.whl")))

    next(folder.glob(f"{only_there}-*.whl")).unlink()
    assert only_there in resolve(ok=False)


def pins(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    listed = [Requirement(line.split()[0]) for line in lines if line[0].isalnum()]
    return {f"{each.name}{each.specifier}" for each in listed}


def write_wheel(folder, name, version, *needs):
    folder.mkdir(exist_ok=True)
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    lines += [f"Requires-Dist: {need}" for need in needs]
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}-{version}.dist-info/METADATA", "\n".join(lines))
        wheel.writestr(f"{name}-{version}.dist-info/WHEEL", "Wheel-Version: 1.0")


@pytest.fixture
def index(tmp_path, monkeypatch):
    """A folder that is all that pip can fetch from."""
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", (tmp_path / "index").as_uri())
    return tmp_path / "index"


def test_markers_extras_and_late_bounds_are_followed(index, tmp_path):
    write_wheel(tmp_path / "out", "top", "1", "left", "right", "absent; os_name == 'posix'")
    write_wheel(index, "left", "1", "win; sys_platform == 'win32' and extra == 'more'")
    write_wheel(index, "left", "2", "dropped")
    write_wheel(index, "right", "1", "late", "absent; python_version < '3.12'")
    write_wheel(index, "late", "1", "left[more]<2", "absent; extra == 'test'")
    write_wheel(index, "dropped", "1")
    write_wheel(index, "win", "1")
    complete(tmp_path / "out", Requirement("top"), SYSTEMS["windows"], "3.12")
    expected = {f"{name}==1" for name in ("top", "left", "right", "late", "win")}
    assert pins(tmp_path / "out" / "requirements.txt") == expected
    assert len(list((tmp_path / "out").glob("*.whl"))) == len(expected)


def test_a_conflict_is_reported(index, tmp_path):
    write_wheel(tmp_path / "out", "top", "1", "left>=2", "right")
    write_wheel(index, "left", "1")
    write_wheel(index, "left", "2")
    write_wheel(index, "right", "1", "left<2")
    with pytest.raises(WheelFolderError, match="left<2,>=2"):
        complete(tmp_path / "out", Requirement("top"), SYSTEMS["linux"], "3.12")


@pytest.mark.parametrize(
    ("words", "cure"),
    [
        ("new --system linux --python 3.9", "3.11 or newer"),
        ("new --system windows --python 3.12 --hub", "Leave --hub out"),
        ("mine --system linux --python 3.12", "Name a new folder"),
        ("mine/new --system linux --python 3.12", "that you can write to"),
        ("new --system linux --python 3.12", "Check the network"),
    ],
)
def test_a_refusal_gives_the_cure_and_leaves_nothing(words, cure, tmp_path):
    (tmp_path / "mine").write_bytes(b"mine")
    command = [sys.executable, ROOT / "tools" / "wheel_folder.py", *words.split()]
    assert cure in run(*command, cwd=tmp_path, env={**no_index(), "PIP_NO_INDEX": "1"}, ok=False)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("mine", b"mine")]
