"""The `ascend-sim` command."""

from __future__ import annotations

import argparse
import io
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from ascend_sim.course import lab, workfolder

_DEFAULT_FOLDER = "ascend-work"


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A folder's name may hold characters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    flags: list[str] = []
    if words[:1] == ["lab"]:
        # argparse cannot tell a folder from the value of a flag that it does not know.
        words, flags = lab.split_flags(words)
    args = _parser().parse_args(words, argparse.Namespace(flags=flags))
    try:
        args.run(args)
    except workfolder.WorkFolderError as error:
        print(f"ascend-sim: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ascend-sim", description="A course on Ascend NPU operators, with a simulator."
    )
    parser.add_argument("--version", action="version", version=version("ascend-sim"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    command = commands.add_parser(
        "lab",
        help="open the course in JupyterLab",
        usage="%(prog)s [DIR] [JupyterLab flags]",
        description="Copy the course into a work folder and open its first lesson in JupyterLab. "
        "A file that is already there is never overwritten.",
        epilog="Other flags, such as --port 8899 or --no-browser, go to JupyterLab.",
    )
    command.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        default=_DEFAULT_FOLDER,
        help="the work folder (default: %(default)s)",
    )
    command.set_defaults(run=_lab)
    return parser


def _lab(args: argparse.Namespace) -> None:
    if not args.folder.strip():
        raise workfolder.WorkFolderError(f"DIR is empty; leave it out to use {_DEFAULT_FOLDER}")
    prepared = workfolder.prepare(Path(args.folder))
    print(prepared.summary(), flush=True)
    lab.serve(prepared.folder, prepared.first_lesson, args.flags)
