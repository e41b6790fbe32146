"""A mount and PID namespace with its own accounts. The real ones are never touched."""

import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

from tests.support.rig import require, run

_SET_UP = """
set -e
umask 022
mkdir etc etc.work home home.work srv
for top in etc home; do
    mount -t overlay overlay -o "lowerdir=/$top,upperdir=$PWD/$top,workdir=$PWD/$top.work" /$top
done
mount --bind srv /srv
mkdir /srv/ascend-sim
while [ $# -gt 0 ]; do cp -r "$1" "/srv/ascend-sim/$2"; shift 2; done
chmod -R a+rX /srv
for folder in /run /var/log /var/mail; do
    [ ! -d $folder ] || mount -t tmpfs -o mode=755 tmpfs $folder
done
echo ready
read _
"""


@dataclass(frozen=True)
class Machine:
    pid: int
    path: str

    def command(self, *words, user=None):
        spaces = f"/proc/{self.pid}/ns"
        enter = ["nsenter", f"--mount={spaces}/mnt", f"--pid={spaces}/pid_for_children"]
        become = ["runuser", "-u", user, "--"] if user else []
        return [*enter, "env", "-i", f"PATH={self.path}", "LANG=C.UTF-8", *become, *words]

    def run(self, *words, user=None, **options):
        return run(*self.command(*words, user=user), **options)


@contextmanager
def private_machine(spare, path, copies):
    """`copies` maps names in its /srv/ascend-sim to folders. All that runs in it ends with it."""
    unshare = ["unshare", "--mount", "--propagation=private", "--pid", "--fork", "--mount-proc"]
    pairs = [str(word) for name, source in copies.items() for word in (source, name)]
    with subprocess.Popen(
        [*unshare, "sh", "-c", _SET_UP, "sh", *pairs],
        cwd=spare,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as first:
        said = first.stdout.readline().strip()
        require(said == "ready", f"no namespace with an overlay can be made here: {said}")
        yield Machine(first.pid, path)
