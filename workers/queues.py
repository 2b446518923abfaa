"""An arq queue for each lane, in the one process that owns the models, matching first."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from arq.cron import cron
from arq.worker import Worker, func

from tipline.core.jobs.job import Lane
from tipline.core.jobs.queue import FUNCTION, Queue, queue_name, serialise
from tipline.core.loops import alongside, keep_doing, log_failure
from tipline.workers.job_runner import JobRunner

MATCHES_AT_ONCE = 3
RESEARCH_AT_ONCE = 4
MEDIA_AT_ONCE = {Lane.PICTURES: 2, Lane.SPEECH: 1}
"""Files are read on the CPU, so a GPU adds no places. Whisper hears one recording at a time."""
POLL_SECONDS = 0.03
MEDIA_POLL_SECONDS = 0.1
SWEEP_SECONDS = 0.1
"""Also how soon a message from `tipline check` is noticed."""
RESEARCH_YIELD_SECONDS = 5
DRAIN_SECONDS = 6
REFRESH_MINUTES = set(range(0, 60, 5))
FIRING_KEPT_SECONDS = 3600
# Leases and time limits are ours, in SQL; arq's only has to be longer.
ARQ_TIMEOUT_SECONDS = 3600


class Queues:
    def __init__(
        self, queue: Queue, stages: JobRunner, refresh: Callable[[], Awaitable[object]], width: int = 1
    ) -> None:
        """`width` multiplies the jobs that run at once."""
        self._width = width
        self._queue = queue
        self._stages = stages
        self._refresh = refresh
        self._running: set[asyncio.Task[Any]] = set()
        self._refresh_due = asyncio.Event()

    async def run(self) -> None:
        """Until cancelled. Jobs in hand then get a moment to finish, and the rest are released."""
        places = {Lane.MATCH: MATCHES_AT_ONCE * self._width, Lane.RESEARCH: RESEARCH_AT_ONCE * self._width}
        try:
            async with alongside(
                *(keep_doing(partial(self._listen, *lane), 0) for lane in (places | MEDIA_AT_ONCE).items()),
                keep_doing(self._queue.sweep, SWEEP_SECONDS),
                keep_doing(self._refresh_when_due, 0),
            ):
                await asyncio.Future()
        finally:
            await self._drain()

    async def _listen(self, lane: Lane, at_once: int) -> None:
        """Returns only by raising, as when Redis goes away. arq's counters cannot be trusted then: start anew."""

        async def work(context: dict[Any, Any], job_id: str) -> None:
            task = asyncio.current_task()
            assert task is not None
            self._running.add(task)
            task.add_done_callback(self._running.discard)
            try:
                if lane == Lane.RESEARCH:
                    await self._let_matching_go_first()
                await self._stages.work(job_id, context["job_id"])
            except Exception as error:
                log_failure(error)

        async def refresh(context: dict[Any, Any]) -> None:
            self._refresh_due.set()

        # arq hands each firing to one worker only. The work is done apart, so that it takes no place in a queue.
        # Only its kept result stops a worker that comes late from queueing the same firing again.
        firing: dict[str, Any] = {"minute": REFRESH_MINUTES, "run_at_startup": True, "keep_result": FIRING_KEPT_SECONDS}
        schedule = cron(refresh, name="refresh", **firing)  # type: ignore[arg-type]
        worker = Worker(
            [func(work, name=FUNCTION)],  # type: ignore[arg-type]
            cron_jobs=[schedule] if lane == Lane.MATCH else None,
            queue_name=queue_name(lane),
            redis_pool=self._queue.redis,
            max_jobs=at_once,
            poll_delay=MEDIA_POLL_SECONDS if lane in MEDIA_AT_ONCE else POLL_SECONDS,
            job_timeout=ARQ_TIMEOUT_SECONDS,
            keep_result=0,
            retry_jobs=False,
            handle_signals=False,
            job_serializer=serialise,
            job_deserializer=json.loads,
        )
        try:
            await worker.main()
        finally:
            for task in worker.tasks.values():
                # They fail with Redis too, and asyncio would print each one's traceback.
                task.add_done_callback(lambda done: done.cancelled() or done.exception())

    async def _refresh_when_due(self) -> None:
        await self._refresh_due.wait()
        self._refresh_due.clear()
        await self._refresh()

    async def _let_matching_go_first(self) -> None:
        """For a while only, so that a steady stream of matches cannot starve research."""
        for _ in range(round(RESEARCH_YIELD_SECONDS / POLL_SECONDS)):
            waiting = await self._queue.redis.zrange(queue_name(Lane.MATCH), 0, MATCHES_AT_ONCE * self._width)
            if len(waiting) <= MATCHES_AT_ONCE * self._width:
                return
            await asyncio.sleep(POLL_SECONDS)

    async def _drain(self) -> None:
        if self._running:
            await asyncio.wait(self._running, timeout=DRAIN_SECONDS)
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)
