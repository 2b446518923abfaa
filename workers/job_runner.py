"""One try at one stage of a job, under a lease."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING

from tipline.core.domain.check import Check
from tipline.core.domain.message import Message
from tipline.core.failures import is_disk_full
from tipline.core.jobs.job import Job, Lane, Stage
from tipline.core.jobs.queue import Queue
from tipline.core.jobs.records import LEASE, Jobs
from tipline.core.loops import alongside, keep_doing, log_failure

if TYPE_CHECKING:
    from tipline.core.pipeline.checker import Checker

log = logging.getLogger(__name__)

STAGE_SECONDS = 240
RECORDING_SECONDS = 1200
"""Whisper's thread cannot be stopped, so a slow machine must be allowed to finish five minutes of speech."""
RENEWAL_SECONDS = LEASE.total_seconds() / 4
FULL_DISK_PAUSE = LEASE.total_seconds() / 2


class JobRunner:
    def __init__(self, jobs: Jobs, queue: Queue, checker: "Checker", render: Callable[[Check], bytes]) -> None:
        self._jobs = jobs
        self._queue = queue
        self._checker = checker
        self._render = render
        self._one_retry = asyncio.Lock()
        self._one_report = asyncio.Lock()

    async def work(self, job_id: str, ticket: str) -> None:
        job = await self._jobs.get(job_id)
        if job is None or job.ticket != ticket:
            return
        # Retries take turns, so that a message which kills the worker does not use up its neighbours' tries.
        # One that waited here for its turn would keep a place from a new message.
        if job.attempts and self._one_retry.locked():
            await self._jobs.pass_over(job)
            return
        async with self._one_retry if job.attempts else nullcontext():
            if await self._jobs.start(job):
                await self._try(job)
        await self._queue.sweep()

    async def _try(self, job: Job) -> None:
        began = time.monotonic()
        limit = RECORDING_SECONDS if job.lane == Lane.SPEECH else STAGE_SECONDS
        try:
            async with alongside(self._hold_lease(job)), asyncio.timeout(limit):
                await self._advance(job)
            facts = {"job": job.id, "stage": job.stage, "lane": job.lane, "seconds": round(time.monotonic() - began, 3)}
            log.info("A stage is done.", extra=facts)
        except asyncio.CancelledError:
            await self._jobs.release(job, failed=False)
            raise
        except Exception as error:
            log_failure(error, f"The {job.stage} stage")
            if no_room := is_disk_full(error):
                # The message is not at fault, so it keeps its tries and waits for space.
                await asyncio.sleep(FULL_DISK_PAUSE)
            else:
                log.warning("Job %s failed at the %s stage, on try %d.", job.id, job.stage, job.attempts + 1)
            await self._jobs.release(job, failed=not no_room)

    async def _hold_lease(self, job: Job) -> None:
        await asyncio.sleep(RENEWAL_SECONDS)
        await keep_doing(lambda: self._jobs.renew(job), RENEWAL_SECONDS)

    async def _advance(self, job: Job) -> None:
        if job.check is not None:
            async with self._one_report:
                if not await self._jobs.reuse_report(job, job.check):
                    await self._jobs.store_report(job, job.check, await asyncio.to_thread(self._render, job.check))
            return
        assert job.message is not None
        if job.lane == Lane.SPEECH:
            await self._transcribe(job, job.message)
        elif job.lane == Lane.MATCH and (lane := _media_lane(job.message)):
            if check := await self._checker.answer_unread(job.message, match_only=job.match_only, offline=job.offline):
                await self._jobs.store_check(job, check)
            else:
                await self._jobs.send_to_lane(job, lane)
        elif job.stage == Stage.RESEARCH or job.match_only:
            check = await self._checker.check(
                job.message, match_only=job.match_only, offline=job.offline, handover=job.handover
            )
            await self._jobs.store_check(job, check)
        elif isinstance(found := await self._checker.answer_known(job.message, offline=job.offline), Check):
            await self._jobs.store_check(job, found)
        else:
            await self._jobs.send_to_research(job, found.model_dump_json())

    async def _transcribe(self, job: Job, message: Message) -> None:
        """Only one recording, so that other senders' go between those of one message."""
        number = next((number for number, file in enumerate(message.attachments) if file.unheard), None)
        if number is None:
            await self._jobs.send_to_lane(job, Lane.MATCH)
        else:
            await self._jobs.store_transcript(job, number, await self._checker.transcribe(message.attachments[number]))


def _media_lane(message: Message) -> Lane | None:
    """The lane that the message's files need next."""
    if any(file.unheard for file in message.attachments):
        return Lane.SPEECH
    return Lane.PICTURES if any(file.data and file.kind != "audio" for file in message.attachments) else None
