"""What a job's row holds at each stage, and the job that a row stands for."""

from collections.abc import Sequence
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from sqlalchemy import ColumnElement, Row, delete, exists, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.domain.check import Check
from tipline.core.domain.message import Message
from tipline.core.jobs.job import Job, Lane, Stage
from tipline.core.jobs.tables import attachments, jobs, reports


def entering(stage: Stage) -> dict[str, Any]:
    fresh = {"attempts": 0, "ticket": None, "running": False, "handover": None}
    lane = Lane.RESEARCH if stage == Stage.RESEARCH else Lane.MATCH
    return fresh | {"stage": stage, "lane": lane, "due_at": datetime.now(UTC)}


def over() -> dict[str, Any]:
    erased = dict.fromkeys(("text", "alike", "turn_key", "due_at"))
    return entering(Stage.OVER) | erased | {"finished_at": datetime.now(UTC)}


def halted() -> dict[str, Any]:
    return over() | {"text": jobs.c.text, "failed_stage": jobs.c.stage, "lane": jobs.c.lane, "report_id": None}


async def finish(connection: AsyncConnection, which: ColumnElement[bool], check: Check, wants_report: bool) -> None:
    (values,) = await checked_columns(connection, [(check, wants_report)])
    await connection.execute(delete(attachments).where(attachments.c.job_id.in_(select(jobs.c.id).where(which))))
    await connection.execute(update(jobs).where(which).values(values))


async def checked_columns(connection: AsyncConnection, checks: Sequence[tuple[Check, bool]]) -> list[dict[str, Any]]:
    """The columns of a job with each check, given whether it wants a report. Repeats are often one object."""
    results = {key: check.model_dump_json() for key, check in {id(check): check for check, _ in checks}.items()}
    reported = {id(check): check for check, wanted in checks if wanted and check.has_report}
    report_ids = {key: report_id_of(check) for key, check in reported.items()}
    held = select(reports.c.id).where(reports.c.id.in_({*report_ids.values()}))
    made = set(await connection.scalars(held)) if report_ids else set()
    columns = []
    for check, wanted in checks:
        report_id = report_ids.get(id(check)) if wanted else None
        stage = entering(Stage.REPORT) | {"alike": report_id} if report_id and report_id not in made else over()
        columns.append(stage | {"text": None, "turn_key": None, "result": results[id(check)], "report_id": report_id})
    return columns


async def has_report(connection: AsyncConnection, report_id: str) -> bool:
    return bool(await connection.scalar(select(exists().where(reports.c.id == report_id))))


def report_id_of(check: Check) -> str:
    """The same for every repeat of a check, so that a viral message's PDF is made and stored once."""
    return sha256(check.content().encode()).hexdigest()


def job_of(row: Row[Any], message: Message | None = None, *, with_check: bool = True) -> Job:
    return Job(
        id=row.id,
        stage=Stage(row.stage),
        lane=Lane(row.lane),
        message=message,
        match_only=row.match_only,
        offline=row.offline,
        wants_report=row.wants_report,
        priority=row.priority,
        background=row.background,
        attempts=row.attempts,
        ticket=row.ticket,
        running=row.running,
        check=Check.model_validate_json(row.result) if with_check and row.result else None,
        report_id=row.report_id,
        handover=row.handover,
    )
