"""The cache of builds. An entry is a folder, which appears whole or not at all.

Any number of processes may use it at once. Each user has a folder of their own inside it.
"""

import getpass
import hashlib
import json
import os
import re
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from ascend_sim.cpp.file_locks import locked
from ascend_sim.cpp.setup_errors import SetupError
from ascend_sim.i18n import N_, Message

VARIABLE = "ASCEND_SIM_CACHE"

_KEY = re.compile(r"[0-9a-f]{32}")
_CONTENTS = "contents.json"  # each file's size and checksum. Its date is the entry's last use
_ABANDONED_SECONDS = 24 * 3600
_RENAME_ATTEMPTS = 5  # on Windows, a virus scanner holds new programs for a moment


@dataclass(frozen=True)
class Shelf:
    """Entries of one kind. Each kind has its own bounds, so that quick ones evict no slow one."""

    name: str
    most_entries: int
    most_mb: int
    patience: float = 0  # seconds to wait for another process that is making the same entry
    unchanging: str = "*"  # the files that nothing may change once they are made

    def entry(self, key: str, make: Callable[[Path], None], notice: Message | None = None) -> Path:
        """A folder that `make` has filled, now or earlier. `notice` explains a wait for it."""
        folder = _own_folder() / self.name / key
        if is_whole(folder):
            return folder
        if notice:
            print(notice, file=sys.stderr, flush=True)
        with scratch() as spare, locked(spare.with_name(f"{key}.lock"), self.patience):
            if not is_whole(folder):
                (fresh := spare / key).mkdir()
                make(fresh)
                files = (file for file in fresh.glob(self.unchanging) if file.is_file())
                contents = {file.relative_to(fresh).as_posix(): _facts(file) for file in files}
                (fresh / _CONTENTS).write_text(json.dumps(contents), "ascii")
                _put_in_place(fresh, folder)
                self._evict(folder, spare)
        return folder

    def _evict(self, newest: Path, spare: Path) -> None:
        """Remove the entries that have been unused for longest, until the rest is within bounds."""
        others = [each for each in newest.parent.iterdir() if _KEY.fullmatch(each.name)]
        uses = sorted(((*_last_use_and_size(each), each) for each in others), reverse=True)
        total = 0
        for count, (_, size, folder) in enumerate(uses, 1):
            total += size
            if (count > self.most_entries or total > self.most_mb << 20) and folder != newest:
                _discard(folder, spare)
        for left in spare.parent.iterdir():  # by a process that was killed
            with suppress(OSError):
                if time.time() - left.lstat().st_mtime > _ABANDONED_SECONDS:
                    _discard(left, spare)


def key_of(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:32]


def is_whole(entry: Path) -> bool:
    """Whether it is as it was made. Asking counts as a use."""
    try:
        contents = json.loads((entry / _CONTENTS).read_bytes())
        if not contents or any(_facts(entry / name) != each for name, each in contents.items()):
            return False
    except (OSError, ValueError, AttributeError):
        return False
    with suppress(OSError):
        os.utime(entry / _CONTENTS)
    return True


@contextmanager
def scratch() -> Iterator[Path]:
    """An empty folder for the time of a build. A failure to write becomes a `SetupError`."""
    own = _own_folder()
    try:
        own.mkdir(0o700, parents=True, exist_ok=True)
        (own / "scratch").mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=own / "scratch", ignore_cleanup_errors=True) as name:
            # Whoever owns the folder chooses which programs run.
            if own.lstat().st_uid != os.stat(name).st_uid:
                raise unusable(N_("{name} in it belongs to another user", name=own.name))
            yield Path(name)
    except OSError as error:
        raise unusable(error.strerror or str(error)) from error


def unusable(cause: Message | str) -> SetupError:
    problem = N_("C++ is built in the folder {folder}, which cannot be used: {cause}.")
    cure = N_(
        "Fix that, or set the environment variable {variable} to a folder that has free space, "
        "and in which you may write files and run programs."
    )
    return SetupError(problem.given(folder=root(), cause=cause), cure.given(variable=VARIABLE))


def root() -> Path:
    if not (chosen := os.environ.get(VARIABLE)):
        return Path(platformdirs.user_cache_dir("ascend-sim", appauthor=False))
    # Written back, so that it names the same folder after `%cd`, and in the grader's kernels.
    os.environ[VARIABLE] = chosen = os.path.abspath(os.path.expanduser(chosen))
    return Path(chosen)


def _own_folder() -> Path:
    user = getpass.getuser() if sys.platform == "win32" else os.geteuid()
    return root() / f"ascend-sim-{user}"


def _facts(file: Path) -> list[int]:
    content = file.read_bytes()
    return [len(content), zlib.crc32(content), os.access(file, os.X_OK)]


def _last_use_and_size(entry: Path) -> tuple[float, int]:
    try:
        contents = json.loads((entry / _CONTENTS).read_bytes())
        return (entry / _CONTENTS).stat().st_mtime, sum(size for size, *_ in contents.values())
    except (OSError, ValueError, AttributeError, TypeError):
        return 0, 0


def _put_in_place(fresh: Path, folder: Path) -> None:
    folder.parent.mkdir(exist_ok=True)
    for attempt in range(_RENAME_ATTEMPTS):
        with suppress(OSError):
            fresh.rename(folder)
        if is_whole(folder):  # perhaps by another process
            return
        _discard(folder, fresh.parent)
        time.sleep(attempt / 10)
    fresh.rename(folder)


def _discard(path: Path, spare: Path) -> None:
    """It goes in one step, and is deleted with `spare`. Windows keeps a program that is running."""
    with suppress(OSError):
        path.rename(Path(tempfile.mkdtemp(dir=spare), "old"))
