"""The pages for submitting messages and for the sources that fill the archive."""

import asyncio
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from aiohttp import web

from tipline.bot.desk.page_request import PageRequest
from tipline.bot.desk.responses import go_to
from tipline.bot.desk.site import DeskSite
from tipline.bot.desk.submissions import Submissions
from tipline.core.archive.listing import catch_up
from tipline.core.archive.listing_queries import archive_size
from tipline.core.domain.message import MAX_CHARACTERS
from tipline.core.errors import TiplineError
from tipline.core.media_extraction import uploads
from tipline.core.media_extraction.attachments import MAX_BYTES
from tipline.core.media_extraction.uploads import Unusable, Upload
from tipline.core.publishers.health import health_of
from tipline.core.publishers.refresh_requests import pending_requests, request_refresh
from tipline.core.publishers.sources import PublisherSource
from tipline.core.rumours.editing import Objection, note

LIMITS = {"characters": MAX_CHARACTERS} | uploads.LIMITS


@dataclass(frozen=True)
class IntakePages:
    site: DeskSite
    submissions: Submissions
    load_sources: Callable[[], Sequence[PublisherSource]]
    offline: bool

    def add_pages(self) -> None:
        self.site.page("GET", "/desk/submit", self._form, menu="desk.menu.submit")
        self.site.page("POST", "/desk/submit", self._submit, largest=uploads.LARGEST_ZIP + 1_000_000)
        self.site.page("GET", "/desk/sources", self._sources, menu="desk.menu.sources")
        self.site.page("POST", "/desk/sources", self._refresh)

    async def _form(self, visit: PageRequest) -> web.Response:
        notice = await self.site.accounts.take_notice(visit.cookie) if "result" in visit.request.query else None
        return self._show(visit, 200, *json.loads(notice or "[0, []]"))

    def _show(self, visit: PageRequest, status: int, added: int, skipped: Sequence[tuple[str, str]]) -> web.Response:
        return visit.show("submit", status, offline=self.offline, limits=LIMITS, added=added, skipped=skipped)

    async def _submit(self, visit: PageRequest) -> web.Response:
        """Queues the uploaded messages, holding one in memory at a time. Unusable ones are listed, and the rest go
        ahead."""
        found, added, skipped = _uploads_in(visit), [], []
        try:
            while submitted := await asyncio.to_thread(next, found, None):
                try:
                    message = await asyncio.to_thread(submitted.message)
                except Unusable as unusable:
                    skipped.append((submitted.name, unusable.said(visit.language)))
                    continue
                async with self.site.database.writing() as connection:
                    offline = self.offline or visit.field("mode") == "offline"
                    added.append(
                        await self.submissions.add(
                            connection, message, visit.name, "desk", offline=offline, label=submitted.name
                        )
                    )
        except Unusable as unusable:
            skipped.append(("", unusable.said(visit.language)))
        if not added:
            return self._show(visit, 422, 0, skipped)
        async with self.site.database.writing() as connection:
            await note(connection, visit.name, "submit", added[0] if len(added) == 1 else f"× {len(added)}")
        # Whatever queued a job ends in a redirect, so that reloading the page queues nothing.
        if skipped:
            await self.site.accounts.leave_notice(visit.cookie, json.dumps([len(added), skipped]))
            return go_to("/desk/submit?result")
        return go_to(f"/desk/jobs/{added[0]}" if len(added) == 1 else "/desk/jobs")

    async def _sources(self, visit: PageRequest) -> web.Response:
        try:
            sources = await asyncio.to_thread(self.load_sources)
        except TiplineError as error:
            return visit.show("layout", 500, problem=str(error))
        rows = [(source, await health_of(self.site.database, source)) for source in sources]
        await catch_up(self.site.database)
        async with self.site.database.reading() as connection:
            size = await archive_size(connection)
        requested = await pending_requests(self.site.database)
        return visit.show("sources", rows=rows, size=size, requested=requested, offline=self.offline)

    async def _refresh(self, visit: PageRequest) -> web.Response:
        name = visit.field("source")
        if self.offline or name not in [source.name for source in await asyncio.to_thread(self.load_sources)]:
            raise Objection("offline" if self.offline else "missing")
        async with self.site.database.writing() as connection:
            await request_refresh(connection, name)
            await note(connection, visit.name, "refresh", name)
        return go_to(f"/desk/sources#{name}")


def _uploads_in(visit: PageRequest) -> Iterator[Upload]:
    text, upload = visit.field("text").encode(errors="replace"), visit.form.get("file")
    if not isinstance(upload, web.FileField):
        yield Upload("", text)
    elif upload.filename.lower().endswith(".zip") or upload.content_type.endswith(("/zip", "zip-compressed")):
        yield from [Upload("", text)] if text else []
        yield from uploads.unzip(upload.file)
    else:
        yield Upload(uploads.label(upload.filename), text, (upload.file.read(MAX_BYTES + 1),))
