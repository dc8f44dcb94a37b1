"""Making Jupyter use the Python that the course was started from."""

from jupyter_client.kernelspec import KernelSpecManager


class OwnKernel(KernelSpecManager):
    """Looks in no kernel folder, which leaves only the built-in ``python3``: this interpreter."""

    def _kernel_dirs_default(self) -> list[str]:
        return []
