"""`ascend-sim lab`: its arguments, and the server that it starts."""

import json
import signal
import socket
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from lab_browser import free_port, running_lab

from ascend_sim.course import cli
from ascend_sim.course.commands import lab
from tests.support.thorough import quick_and_thorough


def ask(server, path, *, token=True, method="GET"):
    connection = HTTPConnection(urlsplit(server.url).netloc, timeout=60)
    connection.request(
        method, path, headers={"Authorization": f"token {server.token}"} if token else {}
    )
    response = connection.getresponse()
    body = response.read()
    connection.close()
    return response, body


@pytest.mark.parametrize(
    ("words", "folder", "flags"),
    [
        ("", "ascend-work", ""),
        ("--port 8899", "ascend-work", "--port 8899"),
        ("mine --port 8899", "mine", "--port 8899"),
        ("--port 8899 mine", "mine", "--port 8899"),
        ("--port=8899 mine", "mine", "--port=8899"),
        ("--no-browser mine -y", "mine", "--no-browser -y"),
        ("--ServerApp.base_url /x --debug", "ascend-work", "--ServerApp.base_url /x --debug"),
    ],
)
def test_the_folder_is_told_from_flags_and_values(words, folder, flags, tmp_path, monkeypatch):
    served = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(lab, "serve", lambda where, _, passed: served.append((where, passed)))
    assert cli.main(["lab", *words.split()]) == 0
    assert served == [(tmp_path.resolve() / folder, flags.split())]


@pytest.mark.parametrize("words", [[], ["lba"], ["lab", "my", "folder"]])
def test_a_wrong_command_line_shows_the_usage(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.main(words)
    assert "usage: ascend-sim" in capsys.readouterr().err


@pytest.mark.parametrize(("folder", "cause"), [(__file__, "is a file"), ("", "is empty")])
def test_a_bad_folder_gets_one_line(folder, cause, capsys):
    assert cli.main(["lab", folder]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.fixture(scope="module")
def port():
    return free_port()


@pytest.fixture(scope="module")
def server(tmp_path_factory, port):
    """A server started by someone whose Jupyter is already set up for other things."""
    home = tmp_path_factory.mktemp("lab")
    leftovers = {
        "config/jupyter_server_config.json": {
            "ServerApp": {"ip": "localhost", "root_dir": str(home)},
            "IdentityProvider": {"token": ""},
        },
        "kernels/python3/kernel.json": {"argv": ["other-python"], "display_name": "Other"},
    }
    for name, value in leftovers.items():
        (home / name).parent.mkdir(parents=True)
        (home / name).write_text(json.dumps(value), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(home))
        with running_lab(["--port", str(port), str(home / "我的 课程")], home) as server:
            yield server


def test_it_listens_on_loopback_at_the_port_asked_for(server, port):
    assert server.url == f"http://127.0.0.1:{port}/"


def test_the_token_is_needed_and_printed(server):
    assert ask(server, "/api/contents", token=False)[0].status == 403
    assert ask(server, "/api/contents")[0].status == 200
    assert f"?token={server.token}".encode() in server.log.read_bytes()


def test_it_opens_lesson_00_of_the_work_folder(server):
    location = ask(server, "/")[0].getheader("Location")
    assert location.startswith("/lab/tree/notebooks/00_")
    assert ask(server, location.replace("/lab/tree", "/api/contents"))[0].status == 200


def test_the_kernel_is_this_python(server):
    specs = json.loads(ask(server, "/api/kernelspecs")[1])["kernelspecs"]
    assert Path(specs["python3"]["spec"]["argv"][0]) == Path(sys.executable)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("stop", quick_and_thorough([signal.SIGINT], [signal.SIGTERM]))
def test_stopping_the_command_stops_the_server_and_its_kernels(stop, tmp_path):
    with running_lab([str(tmp_path / "work")], tmp_path) as server:
        assert ask(server, "/api/kernels", method="POST")[0].status == 201
        assert list((tmp_path / "runtime").glob("kernel-*.json"))
        server.process.send_signal(stop)
        assert server.process.wait(60) == 0
        assert not list((tmp_path / "runtime").glob("kernel-*.json"))
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", urlsplit(server.url).port))
