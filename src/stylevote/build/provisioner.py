"""Starting a kernel as a copy of a process that has imported the libraries, which saves each page a second or two."""

import asyncio
import math
import os
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

import zmq
from jupyter_client.asynchronous import AsyncKernelClient
from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner

from stylevote.build.kernel_process import PROCESSES, kill, serve

# Its history would go to a database that nobody reads.
_ARGUMENTS = ["-f", "{connection_file}", "--log-level=CRITICAL", "--HistoryManager.enabled=False"]


class ForkedKernel(LocalProvisioner):
    process: Any = None

    async def launch_kernel(self, cmd: list[str], **options: Any) -> KernelConnectionInfo:
        process = PROCESSES.Process(target=serve, args=(cmd, options["env"]))
        process.start()
        self.process = process
        return self.connection_info

    async def poll(self) -> int | None:
        return self.process.exitcode if self.process else 0

    async def wait(self) -> int | None:
        while (status := await self.poll()) is None:
            await asyncio.sleep(0.01)
        self.process = None
        return status

    async def send_signal(self, signum: int) -> None:
        """Any signal ends the kernel: it is sent one only once its notebook is finished or given up."""
        self.end()

    def end(self) -> None:
        if (process := self.process) and process.is_alive():
            kill(process.pid)


class EagerClient(AsyncKernelClient):
    """Goes ahead as soon as the kernel is heard. Jupyter's own client idles for some 0.3 s more, on every page."""

    def start_channels(self, *channels: Any, **named: Any) -> None:
        self.context.setsockopt(zmq.RECONNECT_IVL, 5)  # milliseconds between tries, while the kernel starts
        super().start_channels(*channels, **named)

    async def wait_for_ready(self, timeout: float | None = None) -> None:
        # The spare replies do no harm, since nbclient matches each reply to its request.
        deadline = time.monotonic() + (timeout or math.inf)
        while await self.is_alive() and time.monotonic() < deadline:
            self.kernel_info()
            with suppress(Empty):
                await self.iopub_channel.get_msg(timeout=0.05)
                return
        raise RuntimeError("Kernel did not start")


def manager_class(scratch: Path, environment: dict[str, str], started: list[ForkedKernel]) -> type[AsyncKernelManager]:
    """For papermill to start one kernel with. The kernel is added to `started`."""
    # An empty IPython profile keeps the user's start-up scripts and plot settings out of the book.
    spec = KernelSpec(argv=_ARGUMENTS, env=environment | {"IPYTHONDIR": str(scratch)})
    # Kernels that start together can pick the same TCP port; socket files cannot collide, and are private.
    sockets = {"transport": "ipc", "ip": str(scratch / "k")} if os.name == "posix" else {}

    class Manager(AsyncKernelManager):
        kernel_spec = spec

        def __init__(self, **settings: Any) -> None:
            super().__init__(**settings, **sockets, connection_file=str(scratch / "kernel.json"))
            self.client_factory = EagerClient
            self.provisioner = ForkedKernel(kernel_spec=spec, parent=self)
            started.append(self.provisioner)

    return Manager
