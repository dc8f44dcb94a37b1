"""Where a kernel that runs a stored notebook listens."""

import sys
from uuid import uuid4


def unique_address() -> dict[str, str]:
    """Options for Jupyter's `KernelManager` that keep kernels from competing for ports.

    Jupyter finds five free ports, and the kernel opens them a moment later. If another process
    has taken one by then, the kernel dies. Linux has sockets with names in place of ports, and
    those whose names begin with @ leave no file behind.
    """
    if sys.platform != "linux":
        return {}
    return {"transport": "ipc", "ip": f"@linreg-course-{uuid4().hex}"}
