"""The `ascend-sim` command. A command's module is imported late, so that `doctor` runs without
the others' libraries. Its `run` takes the parsed arguments by name, and may give an exit status.
"""

import argparse
import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from ascend_sim.arguments import whole_number
from ascend_sim.course import choosing_language, workfolder
from ascend_sim.course.commands import lab
from ascend_sim.course.errors import CommandError
from ascend_sim.course.grading.limits import Limits
from ascend_sim.course.translated_parser import HelpFormatter, translated_argparse
from ascend_sim.i18n import joined, speaking, tr
from ascend_sim.i18n.languages import language_named


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A folder's name may hold characters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    with speaking(_language(None, None)), translated_argparse():
        asked, words = _without_lang(words)
        with speaking(_language(asked, None)):
            arguments = vars(_parsed(words))
    command = arguments.pop("command")
    if command == "lab":
        arguments["edition"] = asked
    folder = None if command == "grade" else arguments.get("folder")
    try:
        with speaking(_language(asked, folder)):
            return import_module(f"ascend_sim.course.commands.{command}").run(**arguments) or 0
    except CommandError as error:
        print(f"ascend-sim: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _language(asked: str | None, folder: str | None) -> str:
    with suppress(CommandError, OSError):
        return choosing_language.for_a_command(asked, workfolder.locate(folder))
    return choosing_language.for_a_command(asked, None)


def _without_lang(words: list[str]) -> tuple[str | None, list[str]]:
    """`--lang` is read first, as the help and the errors of the rest depend on it."""
    end = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser(prog="ascend-sim", add_help=False)
    _lang_argument(parser)
    parsed, rest = parser.parse_known_args(words[:end])
    return getattr(parsed, "lang", None), [*rest, *words[end:]]


def _parsed(words: list[str]) -> argparse.Namespace:
    given = argparse.Namespace()
    if words[:1] == ["lab"]:
        # argparse cannot tell a folder from the value of a flag that it does not know.
        words, given.flags = lab.split_flags(words)
    return _parsed_run(words) if words[:1] == ["run"] else _parser().parse_args(words, given)


def _parsed_run(words: list[str]) -> argparse.Namespace:
    """argparse by itself takes the program's words only if no flag stands between them and FILE."""
    end = words.index("--") if "--" in words else len(words)
    parser = _parser()
    parsed, later = parser.parse_known_args(words[:end])
    if flags := [word for word in later if re.match(r"-+[^\d.]", word)]:
        parser.error(
            tr("run has no flag {flag}. If it is for the program, put -- before it.", flag=flags[0])
        )
    parsed.arguments = [*parsed.arguments, *later, *words[end + 1 :]]
    return parsed


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ascend-sim",
        description=tr("A course on Ascend NPU operators, with a simulator."),
        formatter_class=HelpFormatter,
    )
    parser.add_argument(
        "--version",
        action="version",
        version=version("ascend-sim"),
        help=tr("show the version and exit"),
    )
    _lang_argument(parser)
    commands = parser.add_subparsers(title=tr("commands"), metavar="COMMAND", required=True)

    def command(name: str, summary: str, more: str) -> argparse.ArgumentParser:
        description = joined(tr("{summary}.", summary=summary[0].upper() + summary[1:]), more)
        added = commands.add_parser(
            name, help=summary, description=description, formatter_class=HelpFormatter
        )
        _lang_argument(added)
        added.set_defaults(command=name)
        return added

    more = tr(
        "It is copied into a work folder first. A file that you changed is never overwritten."
    )
    _lab_arguments(command("lab", tr("open the course in JupyterLab"), more))

    more = tr("It runs the saved exercise notebooks that have changed since last time.")
    _folder_argument(command("progress", tr("show what you have passed"), more))

    more = tr("It lists what went in, and when each notebook was saved.")
    _submit_arguments(command("submit", tr("pack your exercises into one zip"), more))

    more = tr("Yours is kept beside it, as NAME.mine-1.ipynb.")
    restore = command("restore", tr("get a fresh copy of one file"), more)
    restore.add_argument(
        "notebook",
        metavar="NOTEBOOK",
        help=tr(
            "03 for its exercises, notebooks/03 for the lesson, or a path such as docs/errors.md"
        ),
    )
    _folder_argument(restore)

    more = tr("Each launch's profile follows. This runs native code as you. It is not a sandbox.")
    _run_arguments(command("run", tr("build and run an Ascend C program that has a main()"), more))

    command("doctor", tr("check the installation"), tr("Each failure comes with its fix."))

    more = tr("Learners open it with `ascend-sim lab DIR`, which then adds no solutions either.")
    handout = command("handout", tr("copy the course without its solutions"), more)
    handout.add_argument("target", metavar="DIR", type=_path, help=tr("a new folder, or NAME.zip"))

    more = tr("This runs the learners' code with your permissions. It is not a sandbox.")
    _grade_arguments(command("grade", tr("grade a class"), more))
    return parser


def _lang_argument(command: argparse.ArgumentParser) -> None:
    words = tr("中文 or English (default: the work folder's language, or else the system's)")
    command.add_argument(
        "--lang", metavar="zh|en", type=_known_language, default=argparse.SUPPRESS, help=words
    )


def _lab_arguments(command: argparse.ArgumentParser) -> None:
    command.usage = tr("%(prog)s [DIR] [--lang zh|en] [JupyterLab flags]")
    command.epilog = tr("Other flags, such as --port 8899 or --no-browser, go to JupyterLab.")
    command.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        default=workfolder.DEFAULT,
        help=tr("the work folder (default: %(default)s)"),
    )


def _folder_argument(command: argparse.ArgumentParser) -> None:
    words = tr(
        "the work folder (default: {default}, or the one that you are in)",
        default=workfolder.DEFAULT,
    )
    command.add_argument("folder", metavar="DIR", nargs="?", help=words)


def _submit_arguments(command: argparse.ArgumentParser) -> None:
    _folder_argument(command)
    command.add_argument("--name", required=True, help=tr("your name, as your instructor lists it"))
    command.add_argument(
        "--out", type=_path, default=".", help=tr("a folder for NAME.zip, or a zip (default: here)")
    )


def _run_arguments(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("file", metavar="FILE", type=_path, help=tr("the source, such as add.asc"))
    for_main = tr("for the program's main(); put -- before any flags among them")
    add("arguments", metavar="ARGUMENT", nargs="*", default=[], help=for_main)
    add(
        "--chip",
        metavar="NAME",
        default="950",
        help=tr("950, 910B, 910B1 to 910B4, A3 or 310B (default: %(default)s)"),
    )
    add("-D", dest="defines", metavar="NAME=VALUE", action="append", default=[], help=tr("a macro"))
    add(
        "-I",
        dest="include_dirs",
        metavar="DIR",
        type=_path,
        action="append",
        default=[],
        help=tr("a folder of headers"),
    )


def _grade_arguments(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("folder", metavar="SUBMISSIONS", type=_path, help=tr("a folder or zip of learners' work"))
    add("--out", metavar="DIR", type=_path, required=True, help=tr("the folder for the results"))
    add(
        "--seed",
        metavar="N",
        type=_whole(0, 2**31),
        default=1,
        help=tr("makes the checks' inputs; learners practise on 0 (default: %(default)s)"),
    )
    add(
        "--only",
        metavar="WHAT",
        action="append",
        default=[],
        help=tr("levels, lessons or exercises, with commas: core,00-05,07 or 03.2 (default: all)"),
    )
    add("--roster", metavar="FILE", type=_path, help=tr("the class list: a name a line, or CSV"))
    add(
        "--roster-encoding",
        metavar="NAME",
        help=tr("such as cp1252 (default: UTF-8, UTF-16 or GBK)"),
    )
    add(
        "--jobs",
        metavar="N",
        type=_whole(1, 256),
        help=tr("notebooks at once (default: one a core)"),
    )
    add(
        "--timeout",
        metavar="SECONDS",
        type=_whole(1, 86400),
        default=Limits.seconds,
        help=tr("for one cell or check (default: %(default)s)"),
    )
    add(
        "--memory",
        metavar="MB",
        type=_whole(256, 2**20),
        default=Limits.memory_mb,
        help=tr("for one notebook (default: %(default)s)"),
    )


def _whole(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            return whole_number("it", int(text), low, high)
        except ValueError:
            raise argparse.ArgumentTypeError(
                tr("give a whole number from {low} to {high}", low=low, high=high)
            ) from None

    return parse


def _known_language(text: str) -> str:
    try:
        return language_named(text)
    except ValueError as unknown:
        raise argparse.ArgumentTypeError(str(unknown)) from None


def _path(text: str) -> Path:
    if not text.strip():
        raise argparse.ArgumentTypeError(tr("it is empty; give a path"))
    return Path(os.path.expanduser(text))
