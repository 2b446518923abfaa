"""The JSON API for newsrooms' tools."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial

from aiohttp import web
from pydantic import ValidationError

from tipline.bot.delivery.report_files import report_of
from tipline.bot.desk.api_models import CHECKS, CHECKS_AN_HOUR, Job, Submission, description
from tipline.bot.desk.job_status import Progress, listed_jobs, progress_of
from tipline.bot.desk.responses import download
from tipline.bot.desk.site import DeskSite
from tipline.bot.desk.submissions import Submissions
from tipline.bot.desk.tables import submissions
from tipline.core.domain.check import UNPRINTED
from tipline.core.jobs.quotas import take
from tipline.core.jobs.records import Jobs
from tipline.core.jobs.tables import jobs
from tipline.core.media_extraction.attachments import MAX_BYTES
from tipline.core.media_extraction.uploads import Unusable, Upload

LARGEST_REQUEST = MAX_BYTES * 4 // 3 + 1_000_000


@dataclass(frozen=True)
class Api:
    site: DeskSite
    jobs: Jobs
    submissions: Submissions
    offline: bool

    def add_routes(self) -> None:
        router, one = self.site.app.router, CHECKS + "/{id}"
        router.add_get("/api/v1/openapi.json", _describe)
        router.add_post(CHECKS, partial(self._guarded, self._submit))
        router.add_get(one, partial(self._guarded, self._read))
        router.add_get(f"{one}/report.pdf", partial(self._guarded, self._report))

    async def _guarded(
        self, handler: Callable[[web.Request, str], Awaitable[web.Response]], request: web.Request
    ) -> web.Response:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or (account := await self.site.accounts.of_token(token.strip())) is None:
            return _problem(
                401,
                "Send a token from `tipline accounts token` as `Authorization: Bearer`.",
                {"WWW-Authenticate": "Bearer"},
            )
        if not account.role.allows(request.method, request.path):
            return _problem(403, "This account is a viewer, so it cannot submit checks.")
        return await handler(request, account.name)

    async def _submit(self, request: web.Request, account: str) -> web.Response:
        async with self.site.database.writing() as connection:
            key, renews_at = self.site.identity.digest("api", account), datetime.now(UTC) + timedelta(hours=1)
            if not await take(connection, key, 1, CHECKS_AN_HOUR, renews_at):
                return _problem(429, f"An account may submit {CHECKS_AN_HOUR} checks an hour.")
        try:
            body = await request.clone(client_max_size=LARGEST_REQUEST).read()
            asked = Submission.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))
            upload = Upload("", asked.text.encode(), () if asked.image is None else (asked.image,))
            message = await asyncio.to_thread(upload.message, asked.language)
        except web.HTTPRequestEntityTooLarge:
            return _problem(413, f"A request may be {LARGEST_REQUEST:,} bytes long.")
        except ValidationError as error:
            first = error.errors()[0]
            return _problem(422, f"{'.'.join(map(str, first['loc']))[:80] or 'The body'}: {first['msg']}.")
        except Unusable as unusable:
            return _problem(422, str(unusable))
        async with self.site.database.writing() as connection:
            job_id = await self.submissions.add(
                connection, message, account, "api", offline=asked.offline or self.offline
            )
        return _as_json(await self._own(job_id, account), 202)

    async def _read(self, request: web.Request, account: str) -> web.Response:
        return _as_json(await self._own(request.match_info["id"], account), 200)

    async def _report(self, request: web.Request, account: str) -> web.Response:
        own = await self._own(request.match_info["id"], account)
        job = await self.jobs.get(own.id) if own else None
        if not (job and (pdf := await report_of(self.jobs, job))):
            return _problem(404, "There is no such report, or it is not ready.")
        return download(pdf, "application/pdf", f"tipline-{job.id[:8]}.pdf")

    async def _own(self, job_id: str, account: str) -> Progress | None:
        query = listed_jobs().where(jobs.c.id == job_id.replace("\0", ""), submissions.c.account == account)
        async with self.site.database.reading() as connection:
            row = (await connection.execute(query)).first()
        return progress_of(row) if row else None


async def _describe(request: web.Request) -> web.Response:
    return web.json_response(description())


def _as_json(job: Progress | None, status: int) -> web.Response:
    if job is None:
        return _problem(404, "This account has no such check, or it has expired.")
    path = f"{CHECKS}/{job.id}"
    shown = Job(
        id=job.id,
        state=job.state,
        stages=job.stages,
        result=job.check,
        report=f"{path}/report.pdf" if job.has_report else None,
    )
    text = shown.model_dump_json(exclude={"result": UNPRINTED})
    return web.json_response(text=text, status=status, headers={"Location": path, "Cache-Control": "no-store"})


def _problem(status: int, error: str, headers: dict[str, str] | None = None) -> web.Response:
    return web.json_response({"error": error}, status=status, headers=headers)
