"""The routes that report on the service."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy import func, select
from sqlalchemy.exc import SQLAlchemyError

from tipline.bot.delivery.metrics import Metrics
from tipline.bot.delivery.outbox import Outbox
from tipline.bot.desk.accounts import Accounts
from tipline.core.errors import TiplineError
from tipline.core.failures import DISK_FULL, is_disk_full
from tipline.core.jobs.heartbeats import Heartbeats
from tipline.core.jobs.job import Stage
from tipline.core.jobs.queue import Queue
from tipline.core.jobs.records import Jobs
from tipline.core.jobs.tables import jobs
from tipline.core.models.token_usage import TokenUsage
from tipline.core.publishers.health import collapse_of
from tipline.core.publishers.tables import sources
from tipline.core.storage.database import Database
from tipline.core.web.outcomes import totals


@dataclass(frozen=True)
class Status:
    database: Database
    queue: Queue | None
    outbox: Outbox
    metrics: Metrics
    public: bool
    channel_troubles: Sequence[Callable[[], str | None]]
    """Each says why its channel receives nothing, if that is so."""

    async def health(self, request: web.Request) -> web.Response:
        troubles = [await self._records_or_worker(), *(trouble() for trouble in self.channel_troubles)]
        if self.queue and not await self.queue.reachable():
            troubles.append("Redis does not answer.")
        lines = "".join(f"{trouble}\n" for trouble in troubles if trouble)
        return web.Response(status=503 if lines else 200, text=lines or "ok\n")

    async def _records_or_worker(self) -> str | None:
        workers = Heartbeats(self.database)
        if self.database.is_full:
            return DISK_FULL
        try:
            if await workers.any_ready():
                return None
            # A worker that cannot write looks like one that has stopped.
            await workers.try_writing()
            awaited = await workers.awaited_models()
        except (TiplineError, SQLAlchemyError) as error:
            return DISK_FULL if is_disk_full(error) else "The records cannot be read or written."
        return f"A worker is downloading {awaited}." if awaited else "No worker is ready."

    async def figures(self, request: web.Request) -> web.Response:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if self.public and not (scheme.lower() == "bearer" and await Accounts(self.database).of_token(token.strip())):
            raise web.HTTPUnauthorized(
                text="Send a token from `tipline accounts token` as `Authorization: Bearer`.\n",
                headers={"WWW-Authenticate": "Bearer"},
            )
        await self._read_records()
        return web.Response(body=generate_latest(self.metrics.registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    async def _read_records(self) -> None:
        metrics, waited_for = self.metrics, jobs.c.due_at.is_not(None) & ~jobs.c.background
        metrics.open_jobs.set(await Jobs(self.database).count_open())
        metrics.unsent.set(await self.outbox.count())
        metrics.source_requests.totals = await totals(self.database)
        used = await TokenUsage(self.database).used()
        metrics.llm_calls.totals = {(): used.calls}
        metrics.llm_tokens.totals = {("prompt",): used.prompt_tokens, ("completion",): used.completion_tokens}
        async with self.database.reading() as connection:
            firsts = select(jobs.c.stage, func.min(jobs.c.added_at)).where(waited_for).group_by(jobs.c.stage)
            oldest = dict((await connection.execute(firsts)).all())
            for name, error in await connection.execute(select(sources.c.name, sources.c.error)):
                metrics.publisher_failing.labels(name).set(bool(error))
                metrics.publisher_ratings_collapsed.labels(name).set(bool(await collapse_of(connection, name)))
        now = datetime.now(UTC)
        for stage in (Stage.MATCH, Stage.RESEARCH, Stage.REPORT):
            metrics.queue_age.labels(stage).set((now - (oldest.get(stage) or now)).total_seconds())
