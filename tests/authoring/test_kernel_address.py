"""A kernel starts even if another process takes the port that Jupyter found free."""

import socket
import sys

import nbval.kernel
import pytest
from jupyter_client.connect import LocalPortCache
from nbformat.v4 import new_code_cell, new_notebook

from linreg_course.authoring.refresh import run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, kernels use ports")


@pytest.fixture(autouse=True)
def _every_free_port_is_taken(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as rival:
        port = rival.getsockname()[1]
        monkeypatch.setattr(LocalPortCache, "find_available_port", lambda self, ip: port)
        monkeypatch.setattr(LocalPortCache, "return_port", lambda self, port: None)
        yield


def test_refresh_runs_its_notebook(tmp_path):
    notebook = run(new_notebook(cells=[new_code_cell("print(6 * 7)")]), tmp_path / "lesson.ipynb")
    assert notebook.cells[0].outputs[0].text == "42\n"


def test_nbval_runs_two_kernels_at_once(tmp_path, request):
    kernels = []
    for _ in range(2):
        kernel = nbval.kernel.RunningKernel(nbval.kernel.CURRENT_ENV_KERNEL_NAME, cwd=tmp_path)
        request.addfinalizer(kernel.stop)
        kernels.append(kernel)
    first, second = (kernel.kc for kernel in kernels)
    assert first.execute_interactive("x = 1", timeout=30)["content"]["status"] == "ok"
    assert second.execute_interactive("x", timeout=30)["content"]["ename"] == "NameError"
