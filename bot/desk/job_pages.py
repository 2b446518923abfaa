"""Every job's state, with re-run, trash and restore."""

from base64 import b64decode
from dataclasses import dataclass
from typing import get_args

from aiohttp import web
from sqlalchemy import delete, insert
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.delivery.report_files import report_of
from tipline.bot.desk.job_status import STATE, Progress, State, listed_jobs, progress_of
from tipline.bot.desk.later_changes import later_changes
from tipline.bot.desk.page_request import PAGE_SIZE, PageRequest
from tipline.bot.desk.responses import download, go_to
from tipline.bot.desk.site import DeskSite
from tipline.bot.desk.submissions import Submissions
from tipline.bot.desk.tables import trash
from tipline.core.domain.check import Check
from tipline.core.domain.message import MAX_CHARACTERS, Attachment, Message
from tipline.core.jobs.heartbeats import Heartbeats
from tipline.core.jobs.records import Jobs
from tipline.core.jobs.repeats import Repeats
from tipline.core.jobs.tables import jobs
from tipline.core.rumours.editing import Objection, note
from tipline.core.safety.links import refanged
from tipline.core.text.display import web_address


@dataclass(frozen=True)
class JobPages:
    site: DeskSite
    jobs: Jobs
    submissions: Submissions
    repeats: Repeats

    def add_pages(self) -> None:
        page = "/desk/jobs/{id:[0-9a-f]{32}}"
        self.site.page("GET", "/desk/jobs", self._list, menu="desk.menu.jobs")
        self.site.page("GET", page, self._show)
        self.site.page("GET", f"{page}/report.pdf", self._report)
        for name, handler in {"rerun": self._run_again, "trash": self._trash, "restore": self._restore}.items():
            self.site.page("POST", f"{page}/{name}", handler)

    async def _list(self, visit: PageRequest) -> web.Response:
        state, states = visit.request.query.get("state"), get_args(State)
        query = listed_jobs().where(STATE.in_([state]) if state in states else STATE != "trashed")
        async with self.site.database.reading() as connection:
            rows = await connection.execute(query.offset((visit.page_number - 1) * PAGE_SIZE).limit(PAGE_SIZE + 1))
            listed = [*map(progress_of, rows)]
            changes = await later_changes(connection, [job.check for job in listed])
        return visit.show("jobs", rows=listed, states=states, changes=changes)

    async def _show(self, visit: PageRequest) -> web.Response:
        async with self.site.database.reading() as connection:
            job = await _job(connection, visit)
            changes = await later_changes(connection, [job.check])
        workers = Heartbeats(self.site.database)
        awaited, ready = await workers.awaited_models(), await workers.any_ready()
        return visit.show("job", job=job, changes=changes, awaited_models=awaited, worker_ready=ready)

    async def _report(self, visit: PageRequest) -> web.Response:
        job = await self.jobs.get(visit.request.match_info["id"])
        if not (job and (pdf := await report_of(self.jobs, job))):
            raise Objection("missing")
        return download(pdf, "application/pdf", f"tipline-{job.id[:8]}.pdf")

    async def _run_again(self, visit: PageRequest) -> web.Response:
        """Re-runs a job. A failed job resumes where it stopped; a finished one starts a new job, which is never
        treated as a repeat."""
        old = await self.jobs.get(visit.request.match_info["id"])
        async with self.site.database.writing() as connection:
            job = await _job(connection, visit)
            if old is None or job.state not in ("failed", "completed"):
                raise Objection("changed")
            job_id = job.id
            if not await self.jobs.resume(connection, job_id):
                await self.repeats.forget(connection, message := _message_of(job.check))
                job_id = await self.submissions.add(
                    connection, message, visit.name, None, offline=old.offline, label=job.label, rerun_of=job.id
                )
            await note(connection, visit.name, "rerun", job.id)
        return go_to(f"/desk/jobs/{job_id}")

    async def _trash(self, visit: PageRequest) -> web.Response:
        """Moves a job to the trash. Anyone waiting for it gets the usual apology."""
        async with self.site.database.writing() as connection:
            if (job := await _job(connection, visit)).state != "trashed":
                await connection.execute(
                    insert(trash).values(job_id=job.id, was_open=await self.jobs.halt(connection, job.id))
                )
                await note(connection, visit.name, "trash", job.id)
        return go_to(f"/desk/jobs/{job.id}")

    async def _restore(self, visit: PageRequest) -> web.Response:
        async with self.site.database.writing() as connection:
            if (job := await _job(connection, visit)).state == "trashed":
                if await connection.scalar(delete(trash).where(trash.c.job_id == job.id).returning(trash.c.was_open)):
                    await self.jobs.resume(connection, job.id)
                await note(connection, visit.name, "restore", job.id)
        return go_to(f"/desk/jobs/{job.id}")


async def _job(connection: AsyncConnection, visit: PageRequest) -> Progress:
    if row := (await connection.execute(listed_jobs().where(jobs.c.id == visit.request.match_info["id"]))).first():
        return progress_of(row)
    raise Objection("missing")


def _message_of(check: Check | None) -> Message:
    """Rebuilds a message from what its check kept, since the original is erased once it has a check."""
    if check is None:
        raise Objection("erased")
    picture = (Attachment("image", b64decode(check.previews.sent)),) if check.previews.sent else ()
    claims = [] if check.scam_text and not check.media else [claim.wording for claim in check.claims]
    text = "\n\n".join(filter(None, (check.scam_text, *claims)))
    if any(caution.kind == "scam" for caution in check.cautions):
        text = refanged("\n".join([text, *(link for link in check.unread_links if link not in text)]))
    else:
        # Of a personal link only the defanged host is left, which is not worth opening.
        text = "\n".join([text, *filter(web_address, check.unread_links)])
    if not (text.strip() or picture):
        raise Objection("erased")
    return Message(text.strip()[:MAX_CHARACTERS], check.language, picture)
