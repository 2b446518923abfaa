"""How `tipline serve` keeps its worker running."""

import asyncio
import logging
import sys
from asyncio.subprocess import Process

from filelock import BaseFileLock, FileLock, Timeout

from tipline.core.errors import TiplineError
from tipline.core.jobs.heartbeats import Heartbeats
from tipline.core.loops import log_failure
from tipline.processes.children import child, without_secrets
from tipline.settings import Settings

log = logging.getLogger(__name__)

POLL_SECONDS = 0.1
LONGEST_PAUSE = 10
STEADY_SECONDS = 60


def only_server(settings: Settings) -> BaseFileLock:
    """Held until it is released, or the process ends."""
    lock = FileLock(settings.home / "serve.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise TiplineError(f"Another `tipline serve` is using {settings.home}; stop it, or set TIPLINE_HOME.") from None
    return lock


async def supervise_worker(redis_url: str, presence: Heartbeats) -> int:
    """Starts it again whenever it dies. Returns an exit status only if it could not start in the first place."""
    # -P keeps a `tipline` folder in the working directory from shadowing ours.
    command = [sys.executable, "-P", "-m", "tipline", "worker"]
    environment = without_secrets() | {"TIPLINE_REDIS_URL": redis_url}
    ever_ready, pause, clock = False, 0, asyncio.get_running_loop().time
    while True:
        started = clock()
        async with child(command, environment) as worker:
            if not ever_ready and (ever_ready := await _becomes_ready(worker, presence)):
                print("Ready. Press Ctrl-C to stop.", flush=True)
            status = await worker.wait()
        try:
            await presence.clear()
        except Exception as error:
            # The entry lapses by itself, and the bot must outlive a worker that died of a full disk.
            log_failure(error)
        if not ever_ready:
            if status > 0:
                # It has said why.
                return status
            raise TiplineError("The worker was killed while it loaded the models; check that there is enough memory.")
        pause = 0 if clock() - started > STEADY_SECONDS else min(pause + 1, LONGEST_PAUSE)
        log.error("The worker stopped (status %d); starting it again.", status)
        await asyncio.sleep(pause)


async def _becomes_ready(worker: Process, presence: Heartbeats) -> bool:
    while worker.returncode is None:
        if await presence.any_ready():
            return True
        await asyncio.sleep(POLL_SECONDS)
    return False
