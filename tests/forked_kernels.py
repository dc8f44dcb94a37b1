"""Starting nbval's kernels by forking a process that has already imported the libraries.

Imports would otherwise take half of the notebooks' time. Each notebook still has a process and a
namespace of its own. `refresh` and the check on Colab's versions start Python afresh, so a
notebook that lacks an import is still found.
"""

import multiprocessing
import os

from jupyter_client.manager import KernelManager
from jupyter_client.provisioning import LocalProvisioner

from linreg_course.authoring.kernel_address import unique_address

PRELOADED = [
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "ipywidgets",
    "matplotlib.backends.backend_agg",
    "matplotlib.pyplot",
    "scipy.stats",
    "sklearn.linear_model",
    "sklearn.model_selection",
    "sklearn.pipeline",
    "statsmodels.api",
    "statsmodels.formula.api",
    "linreg_course.learner.checking",
    "linreg_course.regression.ols",
]


def _be_kernel(connection_file, folder):
    import matplotlib
    import pandas as pd
    from ipykernel.kernelapp import IPKernelApp

    os.chdir(folder)
    # These two libraries look for a kernel only as they are imported.
    pd.set_option("display.max_columns", 20)
    matplotlib.rcParams["backend"] = "module://matplotlib_inline.backend_inline"
    IPKernelApp.launch_instance(["-f", connection_file, "--IPKernelApp.log_level=ERROR"])


class _Kernel:
    """A forked kernel, with what a provisioner uses of `subprocess.Popen`."""

    stdin = stdout = stderr = None

    def __init__(self, connection_file, folder):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(PRELOADED)
        self._process = context.Process(target=_be_kernel, args=(connection_file, folder))
        self._process.start()

    def poll(self):
        return self._process.exitcode

    def wait(self):
        self._process.join()
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self._process.pid, number)


class _Provisioner(LocalProvisioner):
    async def launch_kernel(self, cmd, **options):
        self.process = _Kernel(self.parent.connection_file, options["cwd"])
        return self.connection_info


class ForkingKernelManager(KernelManager):
    def __init__(self, **options):
        super().__init__(**options, **unique_address())
        self.provisioner = _Provisioner(kernel_spec=self.kernel_spec, parent=self)
