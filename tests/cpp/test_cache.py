"""The cache of builds: shared, bounded, checked, and clear about a folder that it cannot use."""

import errno
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import platformdirs
import pytest

from ascend_sim import cpp
from ascend_sim.cpp import builds, cache, steps
from ascend_sim.cpp.cache import Shelf, key_of
from ascend_sim.cpp.setup_errors import SetupError
from ascend_sim.cpp.warming import warm_up
from ascend_sim.i18n import N_
from tests.support.rig import ROOT, require

SHELF = Shelf("things", most_entries=3, most_mb=1)
KERNEL = 'extern "C" __global__ __aicore__ void cached(__gm__ int *x) { x[0] = 41; }'


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCEND_SIM_CACHE", str(tmp_path / "我的 cache"))
    return tmp_path / "我的 cache"


class Maker:
    def __init__(self):
        self.made = []

    def __call__(self, name, size=10, **options):
        def make(folder):
            self.made.append(name)
            (folder / "file").write_bytes(b"x" * size)

        return SHELF.entry(key_of(name), make, **options)


@pytest.fixture
def get(root):
    return Maker()


def age(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


def test_the_tests_do_not_use_the_users_cache():
    assert cache.root().is_relative_to(ROOT / ".pytest_cache")
    assert cache.root() != Path(platformdirs.user_cache_dir("ascend-sim"))


def test_an_entry_is_made_once_and_only_that_wait_is_explained(get, capsys):
    assert get("a", notice=N_("Wait.")) == get("a", notice=N_("Wait."))
    assert get.made == ["a"] and capsys.readouterr().err == "Wait.\n"


def replace_with_a_file(entry):
    for file in entry.iterdir():
        file.unlink()
    entry.rmdir()
    entry.write_bytes(b"")


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: (entry / "file").unlink(),
        lambda entry: (entry / "file").write_bytes(b"x"),
        lambda entry: (entry / "file").write_bytes(bytes(10)),
        lambda entry: (entry / "contents.json").unlink(),
        lambda entry: (entry / "contents.json").write_bytes(b""),
        lambda entry: (entry / "contents.json").write_bytes(b"[1]"),
        lambda entry: (entry / "contents.json").write_bytes(b"{}"),
        replace_with_a_file,
    ],
)
def test_a_damaged_entry_is_made_again(damage, get):
    damage(get("a"))
    assert (get("a") / "file").read_bytes() == b"x" * 10
    get("a")
    assert get.made == ["a", "a"]


def test_a_kernel_whose_program_is_damaged_is_built_again(monkeypatch):
    shelf = Shelf("programs-to-damage", 1, 1)
    monkeypatch.setattr(builds, "PROGRAMS", shelf)
    kernel, x = cpp.compile(KERNEL).cached, np.zeros(1, np.int32)
    (program,) = cache.root().glob(f"*/{shelf.name}/*/program*")
    program.write_bytes(program.read_bytes()[:100])
    kernel[1](x)
    assert x[0] == 41


def test_an_interrupted_entry_leaves_nothing(root):
    def make(folder):
        (folder / "half").write_bytes(b"x")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        SHELF.entry(key_of("a"), make)
    assert [path.name for path in root.glob("*/**/*")] == ["scratch"]


def test_the_entries_unused_for_longest_go_first(get):
    entries = {name: get(name) for name in "abc"}
    for seconds, name in enumerate("cba", 1):
        age(entries[name] / "contents.json", seconds * 100)
    get("a")
    get("d")
    assert [name for name, entry in entries.items() if entry.exists()] == ["a", "c"]


def test_the_size_is_bounded_but_the_newest_entry_stays(get):
    small = get("small", size=600_000)
    age(small / "contents.json", 100)
    large = get("large", size=2_000_000)
    assert list(large.parent.iterdir()) == [large]


def test_what_a_killed_process_left_goes_and_what_is_not_ours_stays(get, root):
    shelf = get("first").parent
    left, in_use = shelf.with_name("scratch") / "left", shelf.with_name("scratch") / "in-use"
    foreign = [root / key_of("theirs"), root / "programs", shelf / "notes"]
    for folder in [left, in_use, *foreign]:
        folder.mkdir()
        age(folder, 60 if folder == in_use else 10**7)
    for name in "abcde":
        get(name)
    assert not left.exists() and all(folder.exists() for folder in [in_use, *foreign])


def test_processes_that_want_one_slow_entry_make_it_once(root):
    script = """
import time
from ascend_sim.cpp.cache import Shelf, key_of
def make(folder):
    print("made")
    time.sleep(0.5)
    (folder / "file").write_bytes(b"whole")
print((Shelf("slow", 3, 1, patience=600).entry(key_of("a"), make) / "file").read_text())
"""
    command = [sys.executable, "-c", script]
    children = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    said = sorted(word for child in children for word in child.communicate()[0].split())
    assert said == ["made", "whole", "whole", "whole"]


def test_of_two_that_make_an_entry_at_once_the_first_wins(root):
    def overtaken(folder):
        SHELF.entry(key_of("a"), lambda other: (other / "file").write_bytes(b"first"))
        (folder / "file").write_bytes(b"second")

    assert (SHELF.entry(key_of("a"), overtaken) / "file").read_bytes() == b"first"


def test_a_relative_folder_stays_the_same_for_children_and_after_cd(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASCEND_SIM_CACHE", "builds")
    first = cache.root()
    monkeypatch.chdir(ROOT)
    assert cache.root() == first == Path(os.environ["ASCEND_SIM_CACHE"]) == tmp_path / "builds"


@pytest.mark.parametrize("use", [warm_up, lambda: cpp.compile(KERNEL)])
def test_a_folder_that_cannot_be_made_is_named_with_the_variable(use, root):
    root.write_bytes(b"a file")
    with pytest.raises(SetupError, match="(?s)我的 cache.*ASCEND_SIM_CACHE"):
        use()


def test_a_full_disk_does_not_pass_for_a_mistake_in_the_source(monkeypatch):
    def no_room(folder):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    warm_up()
    monkeypatch.setattr(steps, "_try_writing", no_room)
    with pytest.raises(SetupError, match="(?s)No space left.*ASCEND_SIM_CACHE"):
        cpp.compile("#error the compiler could not write")


def test_each_user_has_a_private_folder_and_refuses_anothers(get):
    require(sys.platform != "win32", "Windows has no such modes")
    own = get("a").parents[1]
    assert own.stat().st_mode & 0o777 == 0o700 and own.name.endswith(f"-{os.geteuid()}")
    if os.geteuid() == 0:  # only root can give a folder away
        os.chown(own, 65534, 65534)
        with pytest.raises(SetupError, match="another user"):
            cpp.compile(KERNEL)
