"""The routes that report on the service."""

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

    async def health(self, request: web.Request) -> web.Response:
        try:
            if not await Heartbeats(self.database).any_ready():
                return web.Response(status=503, text="No worker is ready.\n")
        except (TiplineError, SQLAlchemyError):
            return web.Response(status=503, text="The records cannot be read.\n")
        if self.queue and not await self.queue.reachable():
            return web.Response(status=503, text="Redis does not answer.\n")
        return web.Response(text="ok\n")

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
