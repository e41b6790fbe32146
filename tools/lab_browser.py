"""Start `ascend-sim lab` and drive it in Chromium, for tests and screenshots."""

from __future__ import annotations

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Locator, Page

WIDTH, HEIGHT = 1100, 1500
PATIENCE_SECONDS = 120
NO_BROWSER = "no Chromium or Chrome on PATH; install one, or set ASCEND_SIM_BROWSER to its path"

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
_QUIET_BROWSER = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
)
_SERVER_FLAGS = (
    "--no-browser",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
)
_SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # draw off-screen cells too
    "apputils-extension/notification": {"fetchNews": "false"},  # no pop-up
}


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen[bytes]
    url: str
    token: str
    log: Path


def find_browser() -> str | None:
    chosen = os.environ.get("ASCEND_SIM_BROWSER")
    return next(filter(None, map(shutil.which, [chosen] if chosen else _BROWSERS)), None)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_lab(words: Sequence[str], home: Path) -> Iterator[Server]:
    """Run `ascend-sim lab WORDS`, with Jupyter's configuration and state kept under `home`."""
    for name, value in _SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(value), encoding="utf-8")
    folders = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
    }
    env = {**os.environ, **{key: str(home / name) for key, name in folders.items()}}
    port = [] if "--port" in words else ["--port", str(free_port())]
    command = [sys.executable, "-m", "ascend_sim", "lab", *words, *port, *_SERVER_FLAGS]
    log = home / "server.log"
    with log.open("wb") as sink:
        process = subprocess.Popen(
            command, env=env, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink
        )
    try:
        yield _wait_until_up(process, home / "runtime", log)
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _wait_until_up(process: subprocess.Popen[bytes], runtime: Path, log: Path) -> Server:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        for path in runtime.glob("jpserver-*.json"):
            with suppress(OSError, ValueError):  # half written, or not listening yet
                info = json.loads(path.read_text(encoding="utf-8"))
                socket.create_connection(("127.0.0.1", info["port"]), timeout=5).close()
                return Server(process, info["url"], info["token"], log)
        time.sleep(0.1)
    output = log.read_text(encoding="utf-8", errors="replace")
    raise RuntimeError(f"JupyterLab did not start:\n{output}")


@contextmanager
def chromium() -> Iterator[Browser]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=_QUIET_BROWSER)
        yield browser
        browser.close()


@contextmanager
def opened(server: Server, notebook: str | None = None) -> Iterator[Page]:
    """A page that shows `notebook`, or whatever the server opens first, with its kernel ready."""
    with chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        path = f"lab/tree/{quote(notebook)}" if notebook else ""
        page.goto(f"{server.url}{path}?token={server.token}")
        _wait_until_ready(page, notebook)
        yield page


def _wait_until_ready(page: Page, notebook: str | None) -> None:
    page.wait_for_function("() => window.jupyterapp")
    page.evaluate("async () => { await jupyterapp.restored; jupyterapp.shell.collapseLeft() }")
    # The tabs of an earlier visit are restored first, and one of them may be ready sooner.
    page.wait_for_function(
        """path => {
            const shown = jupyterapp.shell.currentWidget;
            return shown?.sessionContext?.kernelDisplayStatus === 'idle'
                && (!path || shown.context.path === path);
        }""",
        arg=notebook,
    )


def _save(page: Page) -> str:
    """Save the notebook that is shown, and return its path."""
    return page.evaluate(
        """async () => {
            const {context} = jupyterapp.shell.currentWidget;
            await context.save();
            return context.path;
        }"""
    )


def reload_page(page: Page) -> None:
    notebook = _save(page)
    page.reload()
    _wait_until_ready(page, notebook)


def reopen_tab(page: Page) -> None:
    """Close the notebook's tab in JupyterLab, which leaves its kernel running, and open it."""
    notebook = _save(page)
    tab = page.evaluate_handle("() => jupyterapp.shell.currentWidget")
    tab.evaluate("tab => tab.close()")
    page.wait_for_function("tab => tab.isDisposed", arg=tab)
    page.evaluate("path => { jupyterapp.commands.execute('docmanager:open', {path}) }", notebook)
    _wait_until_ready(page, notebook)


def move(control: Locator) -> None:
    """Give a menu, a box of numbers or a slider's handle another value."""
    kind = control.evaluate("element => element.tagName")
    if kind == "SELECT":
        after = control.evaluate("menu => (menu.selectedIndex + 1) % menu.length")
        control.select_option(index=after)
    elif kind == "INPUT":
        control.fill(f"{control.input_value()} 1")
        control.press("Enter")
    else:
        now, most = (float(control.get_attribute(f"aria-value{end}")) for end in ("now", "max"))
        control.press("ArrowLeft" if now == most else "ArrowRight")


def run_all(page: Page) -> list[str]:
    """Run every cell, as the Run menu does, and return the errors that they raised."""
    # Not awaited in the page, where an endless cell would escape the timeout.
    page.evaluate(
        """() => { jupyterapp.commands.execute('notebook:run-all-cells')
            .finally(() => { window.ranAll = true }) }"""
    )
    page.wait_for_function("() => window.ranAll", timeout=5 * PATIENCE_SECONDS * 1000)
    return page.evaluate(
        """() => jupyterapp.shell.currentWidget.model.toJSON().cells
            .flatMap(cell => cell.outputs ?? [])
            .filter(output => output.output_type === 'error')
            .map(output => `${output.ename}: ${output.evalue}`)"""
    )
