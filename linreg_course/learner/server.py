"""JupyterLab's server, set up for the course whatever the user's own settings are."""

import logging
from pathlib import Path

import nbformat
import zmq
from jupyter_client.manager import KernelManager
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from jupyterlab.labapp import LabApp

from ..data.bundled import MATERIAL
from .kernelspec import OwnKernel
from .layout import layout_folder
from .workspace import course_files


class CourseFiles(AsyncLargeFileManager):
    """Trusts the stored outputs of a notebook that is exactly as the course ships it."""

    def mark_trusted_cells(self, nb: nbformat.NotebookNode, path: str = "") -> None:
        if Path(path) in course_files() and Path(path).suffix == ".ipynb":
            original = nbformat.read(MATERIAL / path, as_version=4)
            if nb == original:
                self.notary.sign(original)
        super().mark_trusted_cells(nb, path)


def _concerns_the_learner(record: logging.LogRecord) -> bool:
    """Tornado objects to Jupyter's own default for this setting, to no effect."""
    return "websocket_ping_timeout" not in record.getMessage()


def prepare(workspace: Path, ip: str, port: int | None, browser: bool) -> ServerApp:
    """A server for the workspace, ready to start."""
    settings = {
        "ServerApp.root_dir": workspace,
        "ServerApp.ip": ip,
        "ServerApp.open_browser": browser,
        "ServerApp.allow_root": True,
        "ServerApp.kernel_spec_manager_class": f"{OwnKernel.__module__}.OwnKernel",
        "ServerApp.contents_manager_class": f"{__name__}.CourseFiles",
        "ServerApp.log_level": "WARN",
        # A class's own settings beat any that the user has made for the classes that it extends.
        "CourseFiles.root_dir": workspace,
        "CourseFiles.preferred_dir": workspace,
        "LabApp.open_browser": browser,
        "LabApp.default_url": "/lab",
        "LabApp.workspaces_dir": layout_folder(workspace),
        "LabApp.extension_manager": "readonly",
        "LabApp.log_level": "WARN",
        "LanguageServerManager.autodetect": False,  # the search slows the first page
    }
    if port:
        settings |= {"ServerApp.port": port, "ServerApp.port_retries": 0}
    server = LabApp.initialize_server([f"--{name}={value}" for name, value in settings.items()])
    logging.getLogger("tornado.general").addFilter(_concerns_the_learner)

    kernels = server.kernel_manager
    kernels.root_dir = str(workspace)
    can_encrypt = zmq.has("curve") and hasattr(KernelManager, "transport_encryption")
    if can_encrypt and getattr(kernels, "transport_encryption", None) == "disabled":
        kernels.transport_encryption = "auto"
    return server
