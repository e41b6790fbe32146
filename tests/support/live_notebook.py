"""A real IPython kernel, whose cells are run one at a time as JupyterLab would run them."""

from contextlib import contextmanager
from typing import NamedTuple

from nbval.kernel import CURRENT_ENV_KERNEL_NAME, start_new_kernel


class Shown(NamedTuple):
    text: str  # all that the cell shows
    raised: str  # the class of its error, if it had one
    number: int


def _reply_to(request, client):
    """A slow start leaves replies to the first greetings unread."""
    while True:
        message = client.get_shell_msg(timeout=300)
        if message["parent_header"].get("msg_id") == request["msg_id"]:
            return message["content"]


@contextmanager
def live_notebook(folder, **options):
    """Gives `run(source, cell_id=None)`. An edited cell keeps its id."""
    manager, client = start_new_kernel(
        kernel_name=CURRENT_ENV_KERNEL_NAME, cwd=str(folder), **options
    )

    def run(source, cell_id=None):
        content = {"code": source, "silent": False, "stop_on_error": False, "allow_stdin": False}
        request = client.session.msg("execute_request", content, metadata={"cellId": cell_id})
        client.shell_channel.send(request)
        shown = []
        while True:
            message = client.get_iopub_msg(timeout=300)
            if message["parent_header"].get("msg_id") != request["msg_id"]:
                continue
            output = message["content"]
            if output.get("execution_state") == "idle":
                reply = _reply_to(request, client)
                return Shown("".join(shown), reply.get("ename", ""), reply["execution_count"])
            shown += [output.get("text", ""), output.get("data", {}).get("text/plain", "")]
            shown.append("\n".join(output.get("traceback", ())))

    try:
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
