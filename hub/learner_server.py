"""What the hub runs under a learner's account: fill their work folder, then serve it."""

import os
import resource
import runpy
import sys
from pathlib import Path
from urllib.parse import quote

from ascend_sim.course import choosing_language, workfolder
from ascend_sim.course.commands.lab import TAB_LABELS, pass_on_the_language
from ascend_sim.course.errors import WorkFolderError
from ascend_sim.course.originals import course_root
from ascend_sim.i18n import language, set_language
from ascend_sim.i18n.languages import VARIABLE


def main() -> None:
    home = Path.home()
    os.umask(0o077)
    home.chmod(0o700)  # many systems make a home that everyone can read
    limit = int(os.environ["LEARNER_PROCESS_MB"]) << 20
    resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))

    folder = home / workfolder.DEFAULT
    may_see_solutions = os.access(course_root() / "solutions", os.R_OK)
    set_language(choosing_language.for_a_command(None, folder))
    edition = language() if os.environ.get(VARIABLE) else None
    try:
        prepared = workfolder.prepare(folder, solutions=may_see_solutions, edition=edition)
        print(prepared.summary(), file=sys.stderr, flush=True)
        folder, page = prepared.folder, f"/lab/tree/{quote(prepared.first_lesson)}"
    except WorkFolderError as error:
        # The server is the learner's only way in, so it must start for them to fix this.
        print(f"ascend-sim: {error}", file=sys.stderr, flush=True)
        folder, page = home, "/lab"
    os.chdir(folder)
    os.environ["JUPYTERHUB_ROOT_DIR"] = str(folder)
    os.environ["JUPYTERHUB_DEFAULT_URL"] = page
    # The kernels' sockets go here, and a socket's path may have only 107 bytes.
    os.environ["JUPYTER_RUNTIME_DIR"] = str(home / ".run")
    sys.argv[1:1] = TAB_LABELS
    pass_on_the_language()
    runpy.run_module("jupyterhub.singleuser", run_name="__main__")


if __name__ == "__main__":
    main()
