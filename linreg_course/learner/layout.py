"""The tabs that JupyterLab opens with: lesson 00 at first, and then those that were left open."""

import json
from pathlib import Path, PurePosixPath

from jupyterlab_server.workspaces_handler import WorkspacesManager

from .workspace import FIRST_PAGE

#: Each copy of the course keeps its own tabs here, apart from those of the user's other projects.
FOLDER = ".jupyterlab"

#: JupyterLab's name for the layout that it restores.
NAME = "default"

TAB = f"notebook:{FIRST_PAGE}"
FIRST_LAYOUT = {
    TAB: {"data": {"path": FIRST_PAGE, "factory": "Notebook"}},
    "file-browser-filebrowser:cwd": {"path": str(PurePosixPath(FIRST_PAGE).parent)},
    "layout-restorer:data": {
        "main": {"dock": {"type": "tab-area", "currentIndex": 0, "widgets": [TAB]}, "current": TAB},
        "left": {"collapsed": False, "current": "filebrowser"},
        "relativeSizes": [0.2, 0.8, 0],
    },
}


def layout_folder(workspace: Path) -> Path:
    """The folder of the workspace's layout, with the first one in it if it had none."""
    folder = workspace / FOLDER
    if not folder.exists():
        layout = {"data": FIRST_LAYOUT, "metadata": {"id": NAME}}
        WorkspacesManager(str(folder)).save(NAME, json.dumps(layout))
    return folder
