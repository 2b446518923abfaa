"""A job's state, and that of its stages, in the desk's words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Row, Select, case, select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.desk.tables import submissions, trash
from tipline.core.domain.check import Check, Path
from tipline.core.jobs.job import Stage
from tipline.core.jobs.tables import jobs

State = Literal["pending", "processing", "completed", "failed", "trashed"]
StageState = Literal["pending", "processing", "completed", "failed", "skipped"]
JOB_ID = re.compile("[0-9a-f]{32}")
STAGES = {"evidence": Stage.MATCH, "inference": Stage.RESEARCH, "pdf": Stage.REPORT}
STATE = case(
    (trash.c.job_id.is_not(None), "trashed"),
    (jobs.c.failed_stage.is_not(None), "failed"),
    ((jobs.c.stage == Stage.OVER) & jobs.c.result.is_(None), "failed"),
    (jobs.c.stage == Stage.OVER, "completed"),
    ((jobs.c.stage == Stage.MATCH) & ~jobs.c.running, "pending"),
    else_="processing",
)


@dataclass(frozen=True)
class Progress:
    id: str
    state: State
    stages: dict[str, StageState]
    added_at: datetime
    label: str
    text: str
    """The message's text until there is a check, and then its leading claim."""
    check: Check | None
    has_report: bool


def listed_jobs() -> Select[Any]:
    """Returns a query for the jobs that the desk may see, newest first. It excludes group conversation that the bot
    matches in the background."""
    columns = (jobs, STATE.label("state"), submissions.c.label, trash.c.was_open)
    query = select(*columns).select_from(jobs.outerjoin(submissions).outerjoin(trash))
    return query.where(~jobs.c.background, jobs.c.added_at.is_not(None)).order_by(jobs.c.added_at.desc(), jobs.c.id)


def progress_of(row: Row[Any]) -> Progress:
    check = Check.model_validate_json(row.result) if row.result else None
    stages = {name: _stage_state(row, stage, check) for name, stage in STAGES.items()}
    text = check.wording or check.scam_text if check else row.text or ""
    return Progress(row.id, row.state, stages, row.added_at, row.label or "", text, check, row.report_id is not None)


async def jobs_named(connection: AsyncConnection, details: Iterable[str]) -> dict[str, Progress | None]:
    """Returns a job for each of these details of the history that is a job's id; None if it has been erased. The
    history is kept for good, so it holds none of a message's words itself."""
    ids = [detail for detail in details if JOB_ID.fullmatch(detail)]
    rows = await connection.execute(listed_jobs().where(jobs.c.id.in_(ids)))
    return dict.fromkeys(ids) | {row.id: progress_of(row) for row in rows}


def _stage_state(row: Row[Any], stage: Stage, check: Check | None) -> StageState:
    order = list(Stage)
    reached = Stage(row.failed_stage or row.stage)
    if stage == reached:
        return "failed" if row.failed_stage and not row.was_open else "processing" if row.running else "pending"
    if order.index(stage) > order.index(reached):
        return "skipped" if row.failed_stage and not row.was_open else "pending"
    researched = check is not None and any(one.path in (Path.AUGMENTED, Path.AGENTIC) for one in check.claims)
    ran = {Stage.MATCH: True, Stage.RESEARCH: researched, Stage.REPORT: row.report_id is not None}
    return "completed" if ran[stage] else "skipped"
