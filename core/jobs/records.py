"""Jobs in SQL, with their leases and attempt counts. Redis only says whose turn it is."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, bindparam, delete, exists, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.domain.check import Check
from tipline.core.domain.message import Attachment, Message
from tipline.core.jobs.job import Job, Lane, Order, Stage
from tipline.core.jobs.repeats import message_key, repeated
from tipline.core.jobs.rows import checked_columns, entering, finish, halted, has_report, job_of, over, report_id_of
from tipline.core.jobs.tables import attachments, jobs, reports
from tipline.core.jobs.turns import due_jobs, within_senders_share
from tipline.core.storage.database import Database

TRIES = 3
LEASE = timedelta(seconds=20)
QUEUE_RECHECK = timedelta(seconds=8)
RETRY_PAUSE = timedelta(seconds=1)
_OPTIONS = ("wants_report", "match_only", "offline", "priority", "background")
_BLANK: dict[str, Any] = dict.fromkeys(jobs.c.keys())
_PDF_OF = (
    select(jobs.c.stage, reports.c.pdf)
    .outerjoin(reports, reports.c.id == jobs.c.report_id)
    .where(jobs.c.id == bindparam("job_id"))
)


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, connection: AsyncConnection, work: Message | Check, **options: Any) -> str:
        """With the options of an `Order`."""
        return (await self.add_all(connection, [Order(work, **options)]))[0]

    async def add_all(self, connection: AsyncConnection, orders: Sequence[Order]) -> list[str]:
        """In the caller's transaction."""
        known = [(order.work, order.wants_report) for order in orders if isinstance(order.work, Check)]
        checked, rows, files = iter(await checked_columns(connection, known)), [], []
        for order in orders:
            row = _new_row(order)
            if isinstance(work := order.work, Check):
                row |= next(checked)
            else:
                row |= entering(Stage.MATCH) | {"text": work.text, "language": work.language}
                row |= {"turn_key": order.turn_key}
                row |= {"usual_language": work.usual_language, "country": work.country, "alike": _alike(order, work)}
                files += [asdict(one) | {"job_id": row["id"], "number": at} for at, one in enumerate(work.attachments)]
            rows.append(row)
        for table, own in ((jobs, rows), (attachments, files)):
            if own:
                await connection.execute(insert(table), own)
        return [row["id"] for row in rows]

    async def add_finished(self, connection: AsyncConnection, checks: Sequence[Check]) -> list[str | None]:
        """Stores a job that is over for each check. None, and no job, for one whose PDF is yet to be made."""
        checked = zip(checks, await checked_columns(connection, [(one, True) for one in checks]), strict=True)
        rows = [_new_row(Order(check)) | own if own["stage"] == Stage.OVER else None for check, own in checked]
        if any(rows):
            await connection.execute(insert(jobs), [*filter(None, rows)])
        return [row["id"] if row else None for row in rows]

    async def get(self, job_id: str) -> Job | None:
        async with self._database.reading() as connection:
            row = (await connection.execute(select(jobs).where(jobs.c.id == job_id))).first()
            if row is None or row.text is None:
                return job_of(row) if row else None
            own = select(attachments).where(attachments.c.job_id == job_id).order_by(attachments.c.number)
            files = tuple(
                Attachment(one.kind, one.data, one.problem, one.words, one.speech_problem)
                for one in await connection.execute(own)
            )
        return job_of(row, Message(row.text, row.language, files, row.usual_language or "en", row.country))

    async def due(self) -> list[Job]:
        """New stages, lapsed leases, and queued stages that Redis may have lost, without messages or checks."""
        async with self._database.reading() as connection:
            rows = await connection.execute(due_jobs(), {"now": datetime.now(UTC)})
            return [job_of(row, with_check=False) for row in rows]

    async def keep_in_line(self, tickets: list[str]) -> None:
        waiting = (jobs.c.due_at <= datetime.now(UTC), jobs.c.ticket.in_(tickets), ~jobs.c.running)
        await self._change({"due_at": datetime.now(UTC) + QUEUE_RECHECK}, *waiting)

    async def issue(self, tickets: list[tuple[Job, str]]) -> list[tuple[Job, str]]:
        """Gives due jobs their tickets; leaves out those that a worker or another sweeper has touched since, and
        those past their sender's share."""
        now, issued = datetime.now(UTC), []
        async with self._database.writing() as connection:
            for job, ticket in tickets:
                change = update(jobs).where(*_holding(job), jobs.c.due_at <= now, within_senders_share())
                result = await connection.execute(
                    change.values(ticket=ticket, running=False, due_at=now + QUEUE_RECHECK)
                )
                if result.rowcount:
                    issued.append((job, ticket))
        return issued

    async def start(self, job: Job) -> bool:
        """The try is counted first, so that one which kills the worker counts too."""
        values = {"running": True, "attempts": jobs.c.attempts + 1, "due_at": datetime.now(UTC) + LEASE}
        return await self._change(values, *_holding(job), ~jobs.c.running)

    async def renew(self, job: Job) -> None:
        await self._change({"due_at": datetime.now(UTC) + LEASE}, *_holding(job), jobs.c.running)

    async def release(self, job: Job, *, failed: bool) -> None:
        """Ends a try without a result. One that a shutdown cut short is not held against the job."""
        values = {"running": False, "ticket": None, "due_at": datetime.now(UTC) + RETRY_PAUSE}
        await self._change(values | {"attempts": jobs.c.attempts - (0 if failed else 1)}, *_holding(job))

    async def pass_over(self, job: Job) -> None:
        """Puts back a job that has not started."""
        await self._change({"ticket": None, "due_at": datetime.now(UTC) + RETRY_PAUSE}, *_holding(job), ~jobs.c.running)

    async def send_to_lane(self, job: Job, lane: Lane) -> None:
        """Within the match stage."""
        await self._change(entering(Stage.MATCH) | {"lane": lane}, *_holding(job))

    async def store_transcript(self, job: Job, number: int, heard: Attachment) -> None:
        """Keeps what was heard in the job's attachment `number`, and sends the job back to the match lane."""
        own = update(attachments).where(attachments.c.job_id == job.id, attachments.c.number == number)
        async with self._database.writing() as connection:
            await connection.execute(own.values(words=heard.words, speech_problem=heard.speech_problem))
            await connection.execute(update(jobs).where(*_holding(job)).values(entering(Stage.MATCH)))

    async def send_to_research(self, job: Job, handover: str | None = None) -> None:
        await self._change(entering(Stage.RESEARCH) | {"handover": handover}, *_at_stage(job))

    async def store_check(self, job: Job, check: Check) -> None:
        """Those who sent the same message meanwhile get it as a repeat."""
        async with self._database.writing() as connection:
            row = (await connection.execute(select(jobs.c.alike).where(*_at_stage(job)))).first()
            if row is None:
                return
            await finish(connection, jobs.c.id == job.id, check, job.wants_report)
            if row.alike and await connection.scalar(select(exists().where(jobs.c.alike == row.alike))):
                await finish(connection, jobs.c.alike == row.alike, repeated(check), True)

    async def store_report(self, job: Job, check: Check, pdf: bytes) -> None:
        report_id = report_id_of(check)
        async with self._database.writing() as connection:
            if not await has_report(connection, report_id):
                await connection.execute(insert(reports).values(id=report_id, pdf=pdf, remakeable=True))
            finished = update(jobs).where(*_awaiting(job, report_id))
            await connection.execute(finished.values(over() | {"report_id": report_id}))

    async def reuse_report(self, job: Job, check: Check) -> bool:
        report_id = report_id_of(check)
        made = exists().where(reports.c.id == report_id)
        return await self._change(over() | {"report_id": report_id}, *_awaiting(job, report_id), made)

    async def report(self, report_id: str) -> bytes | None:
        async with self._database.reading() as connection:
            pdf: bytes | None = await connection.scalar(select(reports.c.pdf).where(reports.c.id == report_id))
        return pdf

    async def pdf_of(self, job_id: str) -> tuple[Stage, bytes | None]:
        """With the job's stage. One that has been erased is over."""
        async with self._database.reading() as connection:
            row = (await connection.execute(_PDF_OF, {"job_id": job_id})).first()
        return (Stage(row.stage), row.pdf) if row else (Stage.OVER, None)

    async def give_up(self, job: Job) -> bool:
        """With it end those alike, which would fail in the same way."""
        lapsed = select(jobs.c.alike).where(*_holding(job), jobs.c.due_at <= datetime.now(UTC))
        async with self._database.writing() as connection:
            if row := (await connection.execute(lapsed)).first():
                ending = jobs.c.alike == row.alike if row.alike else jobs.c.id == job.id
                await connection.execute(update(jobs).where(ending).values(halted()))
        return row is not None

    async def halt(self, connection: AsyncConnection, job_id: str) -> bool:
        """In the caller's transaction, as are the next three. False if it was over already."""
        still_open = update(jobs).where(jobs.c.id == job_id, jobs.c.stage != Stage.OVER)
        return (await connection.execute(still_open.values(halted()))).rowcount > 0

    async def resume(self, connection: AsyncConnection, job_id: str) -> bool:
        """From the stage at which it stopped. False if it did not stop, or its message has been erased."""
        has_work = jobs.c.text.is_not(None) | jobs.c.result.is_not(None)
        stopped = update(jobs).where(jobs.c.id == job_id, jobs.c.failed_stage.is_not(None), has_work)
        again = entering(Stage.MATCH) | {"stage": jobs.c.failed_stage, "failed_stage": None, "finished_at": None}
        again |= {"lane": jobs.c.lane}
        return (await connection.execute(stopped.values(again))).rowcount > 0

    async def host(self, connection: AsyncConnection, pdf: bytes) -> str:
        """A job with a PDF and no check, so that a digest travels as a report does."""
        report_id, flags = sha256(pdf).hexdigest(), dict.fromkeys(("match_only", "offline", "wants_report"), False)
        if not await has_report(connection, report_id):
            await connection.execute(insert(reports).values(id=report_id, pdf=pdf))
        job_id = uuid4().hex
        await connection.execute(insert(jobs).values(over() | flags | {"id": job_id, "report_id": report_id}))
        return job_id

    async def replace_report(self, connection: AsyncConnection, check: Check, held: str | None, pdf: bytes) -> None:
        """For every job that holds the report `held`. With none, for those with this check that get one later."""
        report_id = held or report_id_of(check)
        await connection.execute(delete(reports).where(reports.c.id == report_id))
        await connection.execute(insert(reports).values(id=report_id, pdf=pdf))

    async def remove(self, job_id: str) -> None:
        async with self._database.writing() as connection:
            await connection.execute(delete(jobs).where(jobs.c.id == job_id))

    async def count_open(self) -> int:
        async with self._database.reading() as connection:
            return await connection.scalar(select(func.count()).where(jobs.c.due_at.is_not(None))) or 0

    async def _change(self, values: dict[str, Any], *conditions: ColumnElement[bool]) -> bool:
        async with self._database.writing() as connection:
            return (await connection.execute(update(jobs).where(*conditions).values(values))).rowcount > 0


def _new_row(order: Order) -> dict[str, Any]:
    options = {name: getattr(order, name) for name in _OPTIONS}
    return _BLANK | options | {"id": uuid4().hex, "added_at": datetime.now(UTC)}


def _alike(order: Order, message: Message) -> str | None:
    if order.match_only or order.background or not order.wants_report:
        return None
    return message_key(message, message.country, offline=order.offline) + message.usual_language


def _awaiting(job: Job, report_id: str) -> tuple[ColumnElement[bool], ...]:
    """With a job end all the repeats that were waiting for the same PDF."""
    return (jobs.c.id == job.id) | (jobs.c.report_id == report_id), jobs.c.stage == Stage.REPORT


def _at_stage(job: Job) -> tuple[ColumnElement[bool], ...]:
    """Enough for storing a result: one that comes after its lease has lapsed is still good."""
    return jobs.c.id == job.id, jobs.c.stage == job.stage


def _holding(job: Job) -> tuple[ColumnElement[bool], ...]:
    return *_at_stage(job), jobs.c.lane == job.lane, jobs.c.ticket == job.ticket
