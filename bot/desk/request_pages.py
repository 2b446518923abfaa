"""Senders who asked for a person or disagree with a verdict, for an editor to answer or close."""

import re
from dataclasses import dataclass

from aiohttp import web
from sqlalchemy import delete, func, select

from tipline.bot.channels.messages import Address
from tipline.bot.conversation.notices import notice
from tipline.bot.delivery.outbox import Outbox
from tipline.bot.desk.later_changes import later_changes
from tipline.bot.desk.page_request import PAGE_SIZE, PageRequest, number_in
from tipline.bot.desk.responses import go_to
from tipline.bot.desk.site import DeskSite
from tipline.bot.tables import desk_requests
from tipline.core.domain.check import Check
from tipline.core.jobs.tables import jobs
from tipline.core.rumours.editing import note
from tipline.core.rumours.tables import sightings, variants
from tipline.core.text.catalogues import say
from tipline.core.text.display import one_line

PATH = "/desk/requests"
LONGEST_ANSWER = 3000

_RUMOUR = (
    select(func.min(variants.c.rumour_id))
    .join_from(sightings, variants, variants.c.id == sightings.c.variant_id)
    .where(sightings.c.job_id == desk_requests.c.job_id)
    .scalar_subquery()
)
# Neither the sender's hash nor their address reaches the page.
_OPEN = (
    select(*(column for column in desk_requests.c if column.name not in ("sender", "sealed")))
    .add_columns(desk_requests.c.sealed.is_not(None).label("wants_answer"), jobs.c.result, _RUMOUR.label("rumour_id"))
    .outerjoin_from(desk_requests, jobs, jobs.c.id == desk_requests.c.job_id)
    .order_by(desk_requests.c.id)
)


@dataclass(frozen=True)
class RequestPages:
    site: DeskSite
    outbox: Outbox

    def add_pages(self) -> None:
        self.site.page("GET", PATH, self._show, menu="desk.menu.requests")
        self.site.page("POST", f"{PATH}/answer", self._answer)
        self.site.page("POST", f"{PATH}/close", self._close)

    async def _show(self, visit: PageRequest, problem: str | None = None) -> web.Response:
        """After a `problem`, shows only the request of the form, with what the editor had written."""
        page = _OPEN.offset((visit.page_number - 1) * PAGE_SIZE).limit(PAGE_SIZE + 1)
        query = _OPEN.where(desk_requests.c.id == number_in(visit.field("request"))) if problem else page
        async with self.site.database.reading() as connection:
            rows = (await connection.execute(query)).all()
            checks = {row.id: Check.model_validate_json(row.result) for row in rows if row.result}
            changes = await later_changes(connection, checks.values())
        status, why = (409, say(visit.language, f"desk.problem.{problem}")) if problem else (200, None)
        return visit.show(
            "requests", status, rows=rows, checks=checks, changes=changes, longest=LONGEST_ANSWER, problem=why
        )

    async def _answer(self, visit: PageRequest) -> web.Response:
        lines = "\n".join(map(one_line, visit.field("answer").splitlines()))
        answer = re.sub(r"\n{3,}", "\n\n", lines).strip()
        if not 0 < len(answer) <= LONGEST_ANSWER:
            return await self._show(visit, "answer")
        return await self._close(visit, answer)

    async def _close(self, visit: PageRequest, answer: str = "") -> web.Response:
        """Erases the request, and tells a sender who asked for the answer, even if there is none."""
        as_seen = delete(desk_requests).where(
            desk_requests.c.id == number_in(visit.field("request")),
            desk_requests.c.revision == number_in(visit.field("revision")),
            *([desk_requests.c.sealed.is_not(None)] if answer else []),
        )
        outcome = "answer" if answer else "close"
        async with self.site.database.writing() as connection:
            if request := (await connection.execute(as_seen.returning(desk_requests))).first():
                await note(connection, visit.name, f"{outcome}_request", str(request.id))
                if request.sealed and (address := self.site.identity.unseal(Address, request.sealed)):
                    text = notice(address, request.language, f"person.{outcome}", desk=self.site.name, answer=answer)
                    # With no PDF, it waits for WhatsApp's window instead of being dropped for the template.
                    await self.outbox.add(connection, text.model_copy(update={"has_report": False}))
        if request is None:
            return await self._show(visit, "changed")
        self.outbox.changed.set()
        return go_to(PATH)
