"""JupyterHub for the course: each learner is a Linux account, with a private copy of it.

Start it as root: jupyterhub -f jupyterhub_config.py. The manual is docs/hub.md.
"""

import os
import sys
from pathlib import Path
from urllib.parse import urlsplit

from ascend_sim.i18n import tr

c = get_config()  # type: ignore[name-defined]  # noqa: F821
here = Path(__file__).resolve().parent
if os.geteuid() != 0:
    sys.exit(tr("The hub runs each server under its learner's account. Start it with sudo."))

# Who may log in: the members of this group, with their own passwords. Nobody is an admin.
c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {"ascend-learners"}

# Where it listens. Passwords never cross a network in the clear.
url = os.environ.get("HUB_URL", "http://127.0.0.1:8000")
cert, key = os.environ.get("HUB_CERT", ""), os.environ.get("HUB_KEY", "")
if url.startswith("https://"):
    if not (os.path.isfile(cert) and os.path.isfile(key)):
        sys.exit(
            tr("HTTPS needs a certificate and its key. Name their files in HUB_CERT and HUB_KEY.")
        )
    c.JupyterHub.ssl_cert, c.JupyterHub.ssl_key = cert, key
elif urlsplit(url).hostname not in ("127.0.0.1", "localhost", "::1"):
    sys.exit(tr("HUB_URL={url} is neither loopback nor HTTPS. Use https://ADDRESS:PORT.", url=url))
c.JupyterHub.bind_url = url

# Whoever can read these can log in as anyone.
state = here.parent / "hub-state"
state.mkdir(exist_ok=True)
state.chmod(0o700)
c.JupyterHub.cookie_secret_file = str(state / "cookie_secret")
c.JupyterHub.db_url = f"sqlite:///{state / 'hub.sqlite'}"
c.ConfigurableHTTPProxy.pid_file = str(state / "proxy.pid")

c.JupyterHub.spawner_class = "localprocess"
c.Spawner.cmd = [sys.executable, "-I", str(here / "learner_server.py")]
c.Spawner.disable_user_config = True
c.Spawner.http_timeout = 300  # a whole class logs in at once
c.Spawner.environment = {
    "PATH": f"{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin",
    "OPENBLAS_NUM_THREADS": "1",  # or each kernel starts a thread for every core
    "ASCEND_SIM_LANG": os.environ.get("ASCEND_SIM_LANG", ""),  # the language of the whole class
    "LEARNER_PROCESS_MB": "2048",  # past this, an allocation is a MemoryError
}
c.Spawner.args = [
    # Over TCP, any account on this machine could listen to a kernel's code and output.
    "--KernelManager.transport=ipc",
    # Closing a notebook leaves its kernel running; free its memory after ten minutes.
    "--MappingKernelManager.cull_idle_timeout=600",
    "--MappingKernelManager.cull_interval=60",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
