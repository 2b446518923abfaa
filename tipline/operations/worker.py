"""The worker: the one process that owns the index and the models."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from functools import partial

from tipline.assembly.checker import open_checker
from tipline.assembly.desk_work import build_desk_work, build_upload_work
from tipline.assembly.model_writing import build_model_writing
from tipline.core.errors import IndexBusy
from tipline.core.jobs.heartbeats import Heartbeats
from tipline.core.jobs.queue import Queue
from tipline.core.jobs.records import Jobs
from tipline.core.loops import alongside, keep_doing, until_first
from tipline.core.models.device import gpu
from tipline.core.models.prepared import being_prepared
from tipline.core.pipeline.checker import Checker
from tipline.core.publishers.refresh_requests import take_requests
from tipline.core.reports.pdf import render_pdf
from tipline.core.storage.database import Database
from tipline.operations.source_refresh import refresh_due, refresh_now
from tipline.processes.memory import keep_memory_small
from tipline.settings import Settings
from tipline.workers.job_runner import JobRunner
from tipline.workers.queues import Queues

log = logging.getLogger(__name__)

INDEX_WAIT_SECONDS = 60
REFRESH_REQUEST_SECONDS = 2.0
CATCH_UP_SECONDS = 15.0
# Python's default is six on two cores, which the claims under research could all take from a match.
THREADS = 32
GPU_WIDTH = 4
"""A GPU's batches are made of jobs that run at once, so its worker takes this many times more."""


async def run_worker(settings: Settings, database: Database, queue: Queue) -> None:
    """Until cancelled."""
    width = GPU_WIDTH if gpu() else 1
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(THREADS * width))
    async with AsyncExitStack() as stack:
        checker = await _wait_for_index(stack, settings, database)
        ready = await stack.enter_async_context(Heartbeats(database).present(partial(being_prepared, settings.cache)))
        await checker.warm_up(wholly=True)
        await ready()
        print("The worker is ready.", flush=True)
        runner = JobRunner(Jobs(database), queue, checker, render_pdf)
        await stack.enter_async_context(alongside(keep_memory_small(), run_desk_work(settings, database, checker)))
        await stack.enter_async_context(alongside(keep_doing(checker.matcher.catch_up, CATCH_UP_SECONDS)))
        if writing := build_model_writing(database, checker):
            await stack.enter_async_context(alongside(writing.run()))
        await Queues(queue, runner, partial(refresh_due, settings, database, checker.archive), width).run()


async def run_desk_work(settings: Settings, database: Database, checker: Checker) -> None:
    """Groups rumours, archives the desk's verdicts and uploads, and refreshes the sources that the desk asks for."""

    async def refresh_requested() -> None:
        if names := await take_requests(database):
            await refresh_now(settings, database, checker.archive, names)

    work, uploads = build_desk_work(settings, database, checker), build_upload_work(database, checker.archive)
    await until_first(work.run(), uploads.run(), keep_doing(refresh_requested, REFRESH_REQUEST_SECONDS))


async def _wait_for_index(stack: AsyncExitStack, settings: Settings, database: Database) -> Checker:
    """A `tipline check`, or the worker before this one, may be about to let go of it."""
    for waited in range(INDEX_WAIT_SECONDS):
        try:
            return await stack.enter_async_context(open_checker(settings, database))
        except IndexBusy:
            if not waited:
                log.warning("Waiting for another Tipline process to finish with the index.")
            await asyncio.sleep(1)
    return await stack.enter_async_context(open_checker(settings, database))
