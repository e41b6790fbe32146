"""Open a notebook in JupyterLab, run it, and save the whole of it as PNG pages to look at.

Folded answers are shown open. The notebook itself is not changed.
"""

from __future__ import annotations

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from lab_browser import NO_BROWSER, find_browser, opened, run_all, running_lab
from playwright.sync_api import Page

from ascend_sim.course.originals import edition_of

_SCROLLER = ".jp-NotebookPanel .jp-WindowedPanel-outer"
_CHOOSE_THEME = "theme => { jupyterapp.commands.execute('apputils:change-theme', {theme}) }"
# Where each page starts: at the top of a cell, unless that would repeat over half a page.
_PAGE_TOPS = """scroller => {
    const origin = scroller.getBoundingClientRect().top - scroller.scrollTop;
    const cells = [...scroller.querySelectorAll('.jp-Cell')].map(c => c.getBoundingClientRect());
    const end = cells.at(-1).bottom - origin, height = scroller.clientHeight, tops = [0];
    while (tops.at(-1) + height < end) {
        const limit = tops.at(-1) + height;
        const last = cells.map(cell => cell.top - origin).findLast(top => top <= limit);
        tops.push(last > limit - height / 2 ? last : limit - 40);
    }
    return tops;
}"""


def save_pages(page: Page, out: Path, stem: str) -> list[Path]:
    # Cells that are off screen must have their true height before the pages are measured.
    page.add_style_tag(content=".jp-Cell { content-visibility: visible !important }")
    page.locator(".jp-Notebook details").evaluate_all("all => all.forEach(d => d.open = true)")
    page.wait_for_timeout(1500)  # formulae and widgets are drawn after the cell is done
    out.mkdir(parents=True, exist_ok=True)
    for stale in out.glob(f"{stem}-[0-9][0-9].png"):
        stale.unlink()
    scroller, paths = page.locator(_SCROLLER), []
    for number, top in enumerate(scroller.evaluate(_PAGE_TOPS), 1):
        scroller.evaluate("(scroller, top) => { scroller.scrollTop = top }", top)
        page.wait_for_timeout(300)
        paths.append(out / f"{stem}-{number:02}.png")
        page.screenshot(path=paths[-1])
    return paths


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", type=Path)
    parser.add_argument("out_dir", type=Path)
    parser.add_argument("--unrun", action="store_true", help="show the saved outputs instead")
    parser.add_argument("--dark", action="store_true", help="use JupyterLab's dark theme")
    args = parser.parse_args(argv)
    if args.notebook.suffix != ".ipynb" or not args.notebook.is_file():
        parser.error(f"{args.notebook} is not a notebook; name an .ipynb file")
    if find_browser() is None:
        parser.error(NO_BROWSER)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home, name = Path(scratch), f"notebooks/{args.notebook.name}"
        # Put there first, the notebook counts as the learner's own and keeps its outputs.
        (home / "work" / "notebooks").mkdir(parents=True)
        shutil.copyfile(args.notebook, home / "work" / name)
        words = [str(home / "work"), "--lang", edition_of(args.notebook.read_bytes())]
        with running_lab(words, home) as server, opened(server, name) as page:
            if args.dark:
                page.evaluate(_CHOOSE_THEME, "JupyterLab Dark")
                page.locator("body[data-jp-theme-light=false]").wait_for(state="attached")
                page.locator("#jupyterlab-splash").wait_for(state="detached")
            errors = [] if args.unrun else run_all(page)
            print(*save_pages(page, args.out_dir, args.notebook.stem), sep="\n")
    for error in errors:
        print(f"A cell raised {error}", file=sys.stderr)
    return int(bool(errors))


if __name__ == "__main__":
    sys.exit(main())
