"""Messages that the desk or a newsroom's tool hands in. Nobody waits in a chat, so their checks are filed here."""

from dataclasses import dataclass

from sqlalchemy import func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.desk.tables import submissions
from tipline.core.domain.check import Check
from tipline.core.domain.message import Message
from tipline.core.jobs.records import Jobs
from tipline.core.jobs.tables import jobs
from tipline.core.loops import keep_doing
from tipline.core.rumours.sightings import record, refile
from tipline.core.rumours.weeks import STAFF
from tipline.core.storage.database import Database

POLL_SECONDS = 0.5


@dataclass(frozen=True)
class Submissions:
    database: Database
    jobs: Jobs

    async def add(
        self,
        connection: AsyncConnection,
        message: Message,
        account: str,
        channel: str | None,
        *,
        offline: bool,
        label: str = "",
        rerun_of: str | None = None,
    ) -> str:
        """Queues a submission in the caller's transaction, and returns its job id. Each unfinished submission lowers
        the next one's priority, so that citizens go first."""
        ahead = (
            select(func.count())
            .select_from(submissions.join(jobs))
            .where(~submissions.c.filed, jobs.c.due_at.is_not(None))
        )
        job_id = await self.jobs.add(connection, message, offline=offline, priority=await connection.scalar(ahead) or 0)
        row = {"job_id": job_id, "account": account, "channel": channel, "label": label, "filed": False}
        await connection.execute(insert(submissions).values(**row, rerun_of=rerun_of))
        return job_id

    async def run(self) -> None:
        await keep_doing(self._file, POLL_SECONDS)

    async def _file(self) -> None:
        query = select(submissions, jobs.c.result).join(jobs).where(~submissions.c.filed, jobs.c.result.is_not(None))
        async with self.database.reading() as connection:
            rows = (await connection.execute(query.limit(20))).all()
        for row in rows:
            check, ours = (
                Check.model_validate_json(row.result),
                (submissions.c.job_id == row.job_id) & ~submissions.c.filed,
            )
            async with self.database.writing() as connection:
                if not (await connection.execute(update(submissions).where(ours).values(filed=True))).rowcount:
                    continue
                if row.channel:
                    await record(connection, check, row.job_id, row.channel, STAFF)
                else:
                    check = await _with_first_picture(connection, check, row.rerun_of)
                    await connection.execute(
                        update(jobs).where(jobs.c.id == row.job_id).values(result=check.model_dump_json())
                    )
                    await refile(connection, check, row.job_id)


async def _with_first_picture(connection: AsyncConnection, check: Check, rerun_of: str | None) -> Check:
    """Gives a re-run's check the preview that it was made from. A preview of that preview would be another variant."""
    result = await connection.scalar(select(jobs.c.result).where(jobs.c.id == rerun_of))
    if not (result and check.previews.sent):
        return check
    first = {"sent": Check.model_validate_json(result).previews.sent}
    return check.model_copy(update={"previews": check.previews.model_copy(update=first)})
