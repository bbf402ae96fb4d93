"""Starting a kernel as a copy of a process that has imported the libraries, which saves each page a second or two."""

import asyncio
import multiprocessing
from typing import Any

from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.provisioning import LocalProvisioner

from stylevote.build.kernel_process import kill, serve

# Windows cannot fork, so there each kernel imports for itself.
_PROCESSES: Any = multiprocessing.get_context(
    "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
)
multiprocessing.set_forkserver_preload(["stylevote.build.preload"])


class ForkedKernel(LocalProvisioner):
    process: Any = None

    async def launch_kernel(self, cmd: list[str], **options: Any) -> KernelConnectionInfo:
        process = _PROCESSES.Process(target=serve, args=(cmd, options["env"]))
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
