"""The hub of docs/hub.md, on loopback: its own configuration, real accounts, PAM and HTTPS.

The accounts exist only in a namespace, the certificate is self-signed, and the ports are free ones.
"""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from lab_browser import chromium, free_port
from measure_memory import peak_mb

from tests.support.private_machine import private_machine
from tests.support.rig import EXERCISES, ROOT, SOLVED, linux, marks, require, run

HOME = "/srv/ascend-sim"
PYTHON, CONFIG = f"{HOME}/venv/bin/python", f"{HOME}/hub/jupyterhub_config.py"
# The longest name allowed, because the path of a kernel's socket is limited.
FIRST, SECOND = "learner1", "learner2".ljust(31, "x")
ABSENT, LINKED = "absent", "linked"
SERVER_MB = 200  # what docs/hub.md allows for one


def shared_python():
    """A Python that any account can run (one in root's home is not), and its version."""
    ask = "import ensurepip, sys; assert sys.version_info >= (3, 11); print(sys.version_info[1])"
    for python in map(os.path.realpath, (sys.executable, "/usr/bin/python3")):
        with suppress(OSError, AssertionError):
            return python, f"3.{int(run(python, '-c', ask, user=65534, cwd='/'))}"
    require(False, "no Python 3.11 or newer with venv can be run by every account")


@pytest.fixture(scope="module")
def machine(wheels, tmp_path_factory):
    system = linux()
    require(os.geteuid() == 0, "the hub's tests need root, to make accounts in a namespace")
    search = f"{os.environ['PATH']}:/usr/sbin:/sbin"
    tools = ("configurable-http-proxy", "node", "openssl", "unshare", "useradd", "runuser", "ps")
    for tool in tools:
        require(shutil.which(tool, path=search), f"there is no {tool} on PATH; see docs/install.md")
    python, version = shared_python()
    copies = {"hub": ROOT / "hub", "wheels": wheels(system, version, "--hub")}
    spare = tmp_path_factory.mktemp("machine")
    with private_machine(spare, search, copies) as machine:
        machine.run(python, "-m", "venv", f"{HOME}/venv")
        pip = [PYTHON, "-m", "pip", "install", "-r", f"{HOME}/wheels/requirements.txt"]
        machine.run("env", "PIP_CONFIG_FILE=/dev/null", *pip)
        machine.run("sh", "-c", f"chmod 700 {HOME}/venv/lib/*/*/ascend_sim/course/*/solutions")
        machine.run("useradd", "--create-home", "grader")
        machine.run("chpasswd", input="grader:right-password\n")
        yield machine
    shutil.rmtree(spare)


def add_learners(machine, roster, **options):
    machine.run("tee", "/run/roster.txt", input=roster)
    return machine.run(PYTHON, f"{HOME}/hub/add_learners.py", "/run/roster.txt", **options)


@pytest.fixture(scope="module")
def passwords(machine):
    said = add_learners(machine, f"\ufeff{FIRST}\r\n\r\n{SECOND}\r\n{ABSENT}\r\n{LINKED}")
    machine.run("chmod", "755", f"/home/{FIRST}")  # as an account made in some other way may be
    return dict(line.split() for line in said.splitlines())


@pytest.fixture(scope="module")
def url(machine, passwords, tmp_path_factory):
    cert, key, port = "/run/cert.pem", "/run/key.pem", free_port()
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    machine.run("openssl", *request, "-out", cert, "-keyout", key)
    command = machine.command(
        *("env", f"HUB_URL=https://127.0.0.1:{port}", f"HUB_CERT={cert}", f"HUB_KEY={key}"),
        *(f"{HOME}/venv/bin/jupyterhub", "-f", CONFIG, f"--JupyterHub.hub_port={free_port()}"),
        f"--ConfigurableHTTPProxy.api_url=http://127.0.0.1:{free_port()}",
        "--JupyterHub.pid_file=/run/hub.pid",
    )
    log = tmp_path_factory.mktemp("hub") / "hub.log"
    with log.open("wb") as sink:
        hub = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink)
    deadline = time.monotonic() + 120
    while "JupyterHub is now running" not in (said := log.read_text(encoding="utf-8")):
        assert hub.poll() is None and time.monotonic() < deadline, said
        time.sleep(0.2)
    yield f"https://127.0.0.1:{port}"
    machine.run("sh", "-c", "kill $(cat /run/hub.pid)")
    hub.wait(120)


@pytest.fixture(scope="module")
def log_in(expect, url):
    def log_in(name, password):
        page = browser.new_context(ignore_https_errors=True).new_page()
        page.set_default_timeout(120_000)
        page.goto(url)
        page.fill("[name=username]", name)
        page.fill("[name=password]", password)
        page.click("#login_submit")
        return page

    with chromium() as browser:
        yield log_in


@pytest.fixture(scope="module")
def pages(log_in, passwords):
    """Two learners, each at the first lesson with a kernel ready."""
    pages = {name: log_in(name, passwords[name]) for name in (FIRST, SECOND)}
    for page in pages.values():
        page.get_by_text("| Idle").wait_for()
    return pages


def api(page, method, path, body=None):
    """Ask for `path` as the page's own scripts would, and return the status and the text."""
    return page.evaluate(
        """async ([method, path, body]) => {
            const {token} = JSON.parse(document.getElementById('jupyter-config-data').textContent)
            const answer = await fetch(path, {
                method, headers: {Authorization: `token ${token}`},
                body: body ? JSON.stringify(body) : undefined})
            return [answer.status, await answer.text()]
        }""",
        [method, path, body],
    )


def processes(machine, learner, word):
    listed = machine.run("ps", "-ww", "-u", learner, "-o", "pid=,args=").splitlines()
    return [line.split()[0] for line in listed if word in line]


@pytest.mark.parametrize("name", [FIRST, "grader", "nobody-here"])
def test_a_wrong_password_or_an_account_outside_the_class_is_refused(name, log_in, expect):
    page = log_in(name, "right-password")
    expect(page.locator(".login_error")).to_contain_text("Invalid", timeout=30_000)
    page.close()


@pytest.mark.parametrize("name", [FIRST, SECOND])
def test_a_learner_runs_the_first_lesson(name, pages, machine, expect):
    page = pages[name]
    expect(page.locator(".jp-Notebook h1").first).to_contain_text("00 ·")
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    page.get_by_text("| Busy").wait_for()
    page.get_by_text("| Idle").wait_for()

    def saved():
        page.keyboard.press("Control+s")
        time.sleep(1)
        return machine.run("cat", f"/home/{name}/ascend-work/notebooks/00_tour.ipynb")

    deadline = time.monotonic() + 120
    while '"execution_count": null' in (notebook := saved()):
        assert '"ename"' not in notebook and time.monotonic() < deadline
    assert '"image/png"' in notebook and '"ename"' not in notebook

    (server,) = processes(machine, name, "learner_server.py")
    peak = peak_mb(machine.run("cat", f"/proc/{server}/status"))
    print(f"a server's peak: {peak} MB", machine.run("ps", "-eo", "rss,user,comm"), sep="\n")
    assert peak < SERVER_MB


def test_learners_are_kept_apart(pages, machine):
    for me, other in ((FIRST, SECOND), (SECOND, FIRST)):
        assert api(pages[me], "GET", f"/user/{me}/api/contents/{EXERCISES}")[0] == 200
        assert api(pages[me], "GET", f"/user/{other}/api/contents/{EXERCISES}")[0] == 403
        machine.run("cat", f"/home/{me}/ascend-work/{EXERCISES}", user=me)
        for folder in (f"/home/{other}", f"{HOME}/hub-state"):
            assert "Permission denied" in machine.run("ls", folder, user=me, ok=False)
        kernels = machine.run("sh", "-c", f"cat /home/{me}/.run/kernel-*.json")
        assert '"transport": "ipc"' in kernels and '"tcp"' not in kernels
        assert f'"ip": "/home/{me}/' in kernels


def test_withheld_solutions_are_not_copied(pages, machine):
    listed = machine.run("ls", f"/home/{FIRST}/ascend-work").split()
    assert "exercises" in listed and "solutions" not in listed


def test_a_kernel_has_a_memory_limit(pages, machine):
    (kernel,) = processes(machine, FIRST, "ipykernel")
    limits = machine.run("grep", "Max data size", f"/proc/{kernel}/limits").split()
    assert limits[3:5] == [str(2048 << 20)] * 2


def test_each_learner_builds_cpp_in_a_cache_of_their_own_within_the_memory_limit(
    passwords, machine
):
    source = "__global__ __aicore__ void k(__gm__ int *x) { x[0] = 7; }"
    launch = f"x = np.zeros(1, np.int32); cpp.compile({source!r}).k[1](x); print('gives', x[0])"
    script = f"import numpy as np; from ascend_sim import cpp; {launch}"
    # The second has no g++ on the path, and so gets ziglang.
    for name, path in ((FIRST, "/usr/bin"), (SECOND, f"{HOME}/venv/bin")):
        limited = ["prlimit", f"--data={2048 << 20}", "env", "-C", "/", f"PATH={path}"]
        assert "gives 7" in machine.run(*limited, PYTHON, "-c", script, user=name)
        owners = machine.run("sh", "-c", f"stat -c '%U %a' /home/{name}/.cache/ascend-sim/*")
        assert owners.split() == [name, "700"]


def test_work_survives_a_new_server_and_is_collected_and_graded(pages, machine, url):
    page, path = pages[FIRST], f"/user/{FIRST}/api/contents/{EXERCISES}"
    work = {"type": "file", "format": "text", "content": SOLVED.read_text(encoding="utf-8")}
    assert api(page, "PUT", path, work)[0] == 200
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{url}/hub/home")
    page.wait_for_load_state("networkidle")
    page.click("#stop")
    page.get_by_text("Start My Server").click()
    page.get_by_text("| Idle").wait_for()
    # Root could follow this link, and so hand in one learner's work as the other's.
    machine.run("ln", "-s", f"/home/{FIRST}/ascend-work", f"/home/{LINKED}", user=LINKED)

    collect = [PYTHON, f"{HOME}/hub/collect.py", "/home/grader/day1", "--owner"]
    for unfit in ("root", FIRST, "nobody-here"):
        assert "neither root nor a learner" in machine.run(*collect, unfit, ok=False)
    said = machine.run(*collect, "grader")
    assert f"{ABSENT}: not collected" in said and f"{LINKED}: not collected" in said
    assert "Collected 2 of 4" in said
    assert "Name a new folder" in machine.run(*collect, "grader", ok=False)
    assert "Permission denied" in machine.run("ls", "/home/grader/day1", user=FIRST, ok=False)

    grade = [f"{HOME}/venv/bin/ascend-sim", "grade", "/home/grader/day1", "--only", "00"]
    machine.run(*grade, "--out", "/home/grader/marks", user="grader")
    grades = machine.run("cat", "/home/grader/marks/grades.csv")
    assert marks(grades) == {FIRST: {"1"}, SECOND: {"0"}}


def test_a_learner_whose_folder_is_broken_still_gets_a_server(log_in, machine):
    add = add_learners(machine, "learner4\n").split()
    machine.run("touch", "/home/learner4/ascend-work", user="learner4")
    try:
        log_in(*add).locator(".jp-DirListing-item", has_text="ascend-work").wait_for()
    finally:
        machine.run("gpasswd", "--delete", "learner4", "ascend-learners")


@pytest.mark.parametrize(
    ("roster", "ok", "words"),
    [
        (FIRST, True, "keeps their password"),
        ("new\nroot", False, "not learners: root"),
        ("new\n学生", False, "cannot be a login name"),
        ("new\nnew", False, "listed twice"),
        ("\n", False, "is empty"),
    ],
)
def test_these_rosters_change_no_account(roster, ok, words, machine, passwords):
    before = machine.run("sha256sum", "/etc/shadow", "/etc/group")
    assert words in add_learners(machine, roster, ok=ok)
    assert machine.run("sha256sum", "/etc/shadow", "/etc/group") == before


@pytest.mark.parametrize(
    ("address", "user", "words"),
    [
        ("http://0.0.0.0:8000", None, "neither loopback nor HTTPS"),
        ("http://:8000", None, "neither loopback nor HTTPS"),
        ("https://127.0.0.1:8000", None, "HUB_CERT and HUB_KEY"),
        ("http://127.0.0.1:8000", "grader", "Start it with sudo"),
    ],
)
def test_the_configuration_refuses_an_unsafe_start(address, user, words, machine):
    # Only loaded, so that nothing would listen even if the refusal were lost.
    load = "import runpy, sys, traitlets.config as t; "
    load += "runpy.run_path(sys.argv[1], {'get_config': t.Config})"
    command = ["env", f"HUB_URL={address}", PYTHON, "-c", load, CONFIG]
    assert words in machine.run(*command, user=user, ok=False)
