"""Opening a workspace in JupyterLab."""

import os
import socket
from pathlib import Path
from tempfile import TemporaryFile

from ..errors import InputError
from .workspace import FIRST_PAGE

LOOPBACK = "127.0.0.1"


def require_free(port: int) -> None:
    with socket.socket() as probe:
        probe.settimeout(1)
        if probe.connect_ex((LOOPBACK, port)) == 0:
            raise InputError(
                f"Port {port} is busy; perhaps the course is running already. "
                "Choose another with --port, or leave --port out to take any free one."
            )


def serve(workspace: Path, port: int | None, browser: bool) -> None:
    """Run JupyterLab in this process until it is stopped."""
    try:
        TemporaryFile(dir=workspace).close()  # fail now, not when the learner first saves
    except OSError as error:
        raise InputError(
            f"Your work could not be saved in {workspace.resolve()}: {error.strerror}. "
            "Choose a folder that you can write to."
        ) from error

    # Brings in labconfig/: no news pop-up, long lines wrapped, Markdown files shown as pages.
    config_path = [os.environ.get("JUPYTER_CONFIG_PATH"), str(Path(__file__).parent)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, config_path))

    from jupyterlab.labapp import LabApp

    from .kernelspec import OwnKernel

    settings = {
        "ServerApp.root_dir": workspace.resolve(),
        "ServerApp.ip": LOOPBACK,
        "ServerApp.open_browser": browser,
        "ServerApp.allow_root": True,
        "ServerApp.kernel_spec_manager_class": f"{OwnKernel.__module__}.{OwnKernel.__name__}",
        "ServerApp.log_level": "WARN",
        "LabApp.open_browser": browser,
        "LabApp.default_url": f"/lab/tree/{FIRST_PAGE}",
        "LabApp.extension_manager": "readonly",
    }
    if port:
        settings |= {"ServerApp.port": port, "ServerApp.port_retries": 0}
    os.chdir(workspace)
    LabApp.launch_instance([f"--{name}={value}" for name, value in settings.items()])
