"""The arq queues, and the sweeper that keeps them in step with SQL."""

import asyncio
import json
import logging
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import uuid4

from arq.connections import ArqRedis
from arq.constants import in_progress_key_prefix, job_key_prefix
from redis.exceptions import RedisError

from tipline.core.jobs.job import Job, Lane, Stage
from tipline.core.jobs.records import TRIES, Jobs

log = logging.getLogger(__name__)

FUNCTION = "work"
PLACE = timedelta(seconds=10)
"""How far back in line each step of priority puts a job."""
LAST_PLACE = 300


def queue_name(lane: Lane) -> str:
    return f"tipline:{lane}"


def serialise(payload: dict[str, Any]) -> bytes:
    """JSON, because arq's default is pickle, which would let whoever writes to Redis run code."""
    return json.dumps(payload, default=lambda value: type(value).__name__).encode()


class Queue:
    def __init__(self, redis: ArqRedis, jobs: Jobs) -> None:
        self.redis = redis
        self._jobs = jobs
        self._sweeping = asyncio.Lock()

    async def sweep(self) -> None:
        """Queues every stage that is due, and gives up on those that have had their tries."""
        # In a backlog, sweeps that overlapped would leave no time for the jobs themselves.
        if not self._sweeping.locked():
            async with self._sweeping:
                await self._sweep(await self._jobs.due())

    async def reachable(self) -> bool:
        try:
            return bool(await self.redis.ping())
        except (RedisError, OSError):
            return False

    async def _sweep(self, due: list[Job]) -> None:
        for job in due:
            if job.attempts >= TRIES and await self._jobs.give_up(job):
                log.error("Job %s was given up after %d tries at the %s stage.", job.id, TRIES, job.stage)
        due = [job for job in due if job.attempts < TRIES]
        if in_line := await self._in_line([job.ticket for job in due if job.ticket and not job.running]):
            await self._jobs.keep_in_line(in_line)
        # Each needs a new id, since arq's lock outlasts a crash.
        if tickets := [(job, uuid4().hex) for job in due if job.ticket not in in_line]:
            for job, ticket in await self._jobs.issue(tickets):
                await self.redis.enqueue_job(
                    FUNCTION, job.id, _job_id=ticket, _queue_name=queue_name(job.lane), _defer_until=_place(job)
                )

    async def _in_line(self, tickets: list[str]) -> list[str]:
        """Those that Redis still has, and no worker has taken."""
        if not tickets:
            return []
        keys = [prefix + ticket for ticket in tickets for prefix in (job_key_prefix, in_progress_key_prefix)]
        found = await self.redis.mget(keys)
        states = zip(tickets, found[::2], found[1::2], strict=True)
        return [ticket for ticket, queued, taken in states if queued and not taken]


def _place(job: Job) -> datetime:
    """arq takes the jobs that are due in the order of their times, so times in the past serve as priorities."""
    steps = LAST_PLACE if job.background else job.priority + (job.stage == Stage.REPORT)
    return datetime.now(UTC) - PLACE * max(0, LAST_PLACE - steps)
