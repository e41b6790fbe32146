"""The folders of wheels for other systems, and the tool's way with markers and bad input."""

import os
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from wheel_folder import SYSTEMS, WheelFolderError, complete

from tests.support.rig import ROOT, no_index, run

MARKERS = ("os_name", "sys_platform", "platform_system", "platform_machine")


@pytest.mark.parametrize(
    ("system", "values", "only_there"),
    [
        ("windows", ("nt", "win32", "Windows", "AMD64"), "pywinpty"),
        ("macos", ("posix", "darwin", "Darwin", "arm64"), "appnope"),
    ],
)
def test_a_folder_is_closed_under_its_own_markers(system, values, only_there, wheels):
    """The wheels' own metadata, read without uv, leads to every wheel there and to no other."""
    folder = wheels(system, "3.12")
    markers = dict(zip(MARKERS, values, strict=True))
    markers |= {"python_version": "3.12", "python_full_version": "3.12.0"}
    found = distributions(path=[str(wheel) for wheel in folder.glob("*.whl")])
    present = {canonicalize_name(each.name): each for each in found}
    reached, pending = set(), [Requirement("ascend-sim[cpp]")]
    while pending:
        need = pending.pop()
        name = canonicalize_name(need.name)
        assert need.specifier.contains(present[name].version, prereleases=True), need
        for extra in {"", *need.extras}:
            if (name, extra) not in reached:
                reached.add((name, extra))
                for each in map(Requirement, present[name].requires or []):
                    if not each.marker or each.marker.evaluate({**markers, "extra": extra}):
                        pending.append(each)
    assert {name for name, _ in reached} == present.keys() >= {only_there, "ziglang"}
    assert pins(folder / "requirements.txt") == {f"{n}=={d.version}" for n, d in present.items()}


def pins(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    listed = [Requirement(line.split()[0]) for line in lines if line[0].isalnum()]
    return {f"{each.name}{each.specifier}" for each in listed}


def write_wheel(folder, name, version, *needs):
    folder.mkdir(parents=True, exist_ok=True)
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
    complete(tmp_path / "out", "top", SYSTEMS["windows"], "3.12")
    expected = {f"{name}==1" for name in ("top", "left", "right", "late", "win")}
    assert pins(tmp_path / "out" / "requirements.txt") == expected
    assert len(list((tmp_path / "out").glob("*.whl"))) == len(expected)


@pytest.fixture
def mirror(tmp_path):
    """The address of an index on this machine, which serves the folder `mirror`."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("config", "variable"),
    [
        ("[global]\nindex-url = {0}", ""),
        ("[download]\nindex-url = {0}\n[global]\nindex-url = {0}/wrong", ""),
        ("[global]\nindex-url = {0}/wrong", "{0}"),
        ("[global]\nindex-url = {0}/wrong\nextra-index-url =\n  {0}/other\n  {0}", ""),
    ],
)
def test_the_mirror_in_pips_settings_is_used(config, variable, mirror, tmp_path, monkeypatch):
    for name in os.environ.keys() - no_index().keys():
        monkeypatch.delenv(name)
    (tmp_path / "pip.conf").write_text(config.format(mirror), encoding="utf-8")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    if variable:
        monkeypatch.setenv("PIP_INDEX_URL", variable.format(mirror))
    write_wheel(tmp_path / "out", "top", "1", "left")
    write_wheel(tmp_path / "mirror" / "left", "left", "7")
    complete(tmp_path / "out", "top", SYSTEMS["windows"], "3.12")
    assert pins(tmp_path / "out" / "requirements.txt") == {"top==1", "left==7"}


def test_a_conflict_is_reported(index, tmp_path):
    write_wheel(tmp_path / "out", "top", "1", "left>=2", "right")
    write_wheel(index, "left", "1")
    write_wheel(index, "left", "2")
    write_wheel(index, "right", "1", "left<2")
    with pytest.raises(WheelFolderError, match="(?s)left<2.*left>=2|left>=2.*left<2"):
        complete(tmp_path / "out", "top", SYSTEMS["linux"], "3.12")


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
