"""JupyterLab, set up for the course. It runs in this process, so it cannot outlive the command."""

import os
import secrets
import signal
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from ascend_sim.course import workfolder
from ascend_sim.course.command_line import put_on_the_path
from ascend_sim.course.errors import CommandError
from ascend_sim.i18n import fold, language, tr
from ascend_sim.i18n.languages import VARIABLE

# A lesson, its exercises and its solutions have one file name, so a style sheet labels their tabs.
_STYLE = {"static_custom_path": [str(Path(__file__).with_name("lab_style"))]}
TAB_LABELS = ("--LabApp.custom_css=True", f"--ServerApp.tornado_settings={_STYLE!r}")
_CHINESE_DEFAULTS = Path(__file__).with_name("lab_chinese")


def run(folder: str, flags: Sequence[str], edition: str | None) -> None:
    if not folder.strip():
        raise CommandError(
            tr("DIR is empty; leave it out to use {default}", default=workfolder.DEFAULT)
        )
    prepared = workfolder.prepare(Path(folder), edition=edition)
    starting = tr(
        "JupyterLab is starting. If no browser opens, copy into one the address that it prints "
        "below. Press Ctrl-C here to stop it."
    )
    print(prepared.summary(), fold(starting), sep="\n", flush=True)
    serve(prepared.folder, prepared.first_lesson, flags)


def split_flags(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Part a command line into our own words, and JupyterLab's flags with their values."""
    from jupyter_server.serverapp import flags as server_switches
    from jupyterlab.labapp import LabApp

    switches = {*server_switches, *LabApp.flags}
    ours: list[str] = []
    flags: list[str] = []
    value_is_due = False
    for word in words:
        if word.startswith("-") and word not in ("-h", "--help"):
            flags.append(word)
            value_is_due = "=" not in word and word.lstrip("-") not in switches
        else:
            (flags if value_is_due else ours).append(word)
            value_is_due = False
    return ours, flags


def pass_on_the_language() -> None:
    """To the kernels, and to the menus unless the learner has chosen under Settings > Language."""
    from jupyterlab_server import settings_utils, translations_handler

    os.environ[VARIABLE] = language()
    # JupyterLab has no flag for this, and its settings files are shared with the user's other work.
    # So we change two defaults: the server's, for the menus, and the page's, for all the rest.
    for module in (settings_utils, translations_handler):
        vars(module)["SYS_LOCALE"] = "zh_CN" if language() == "zh" else "en"
    if language() == "zh":
        folders = [str(_CHINESE_DEFAULTS), os.environ.get("JUPYTER_CONFIG_PATH")]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))


def serve(folder: Path, lesson: str, flags: Sequence[str]) -> None:
    """Serve `folder`, opened at `lesson`, until Ctrl-C. `flags` outrank the choices made here."""
    from jupyterlab.labapp import LabApp

    put_on_the_path()
    pass_on_the_language()
    given = {flag.partition("=")[0] for flag in flags}
    # Given as flags, these outrank a Jupyter configuration left over from some other use.
    defaults = {
        ("--ServerApp.ip", "--ip"): "127.0.0.1",
        ("--ServerApp.root_dir", "--notebook-dir"): str(folder),
        ("--LabApp.default_url",): f"/lab/tree/{quote(lesson)}",
    }
    argv = [f"{names[0]}={value}" for names, value in defaults.items() if given.isdisjoint(names)]
    server = LabApp.initialize_server(argv=[*TAB_LABELS, *argv, *flags])

    identity = server.identity_provider
    if not identity.token and not any(name.endswith(".token") for name in given):
        identity.token, identity.token_generated = secrets.token_hex(24), True
    # With no folders to search, the only kernel is this Python, which has the simulator.
    server.kernel_spec_manager.kernel_dirs = []
    server.allow_root = True  # a container often has no other user

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a second Ctrl-C does not wait
        server.stop(from_signal=True)

    # Left alone, Jupyter asks a question at a terminal, and elsewhere skips stopping its kernels.
    signal.signal(signal.SIGINT, stop)
    server.start()
