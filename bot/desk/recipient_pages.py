"""The page that lists, adds and removes the digest's recipients, and sends one of them a trial."""

import asyncio
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from aiohttp import web
from sqlalchemy import select, union

from tipline.bot.desk.addresses import LONGEST_ADDRESS, parse_form
from tipline.bot.desk.digest_formats import bulletin_of, read_week
from tipline.bot.desk.page_request import PageRequest
from tipline.bot.desk.recipients import Desks, Recipient
from tipline.bot.desk.responses import go_to
from tipline.bot.desk.site import DeskSite
from tipline.bot.desk.tables import mail
from tipline.bot.tables import outbox
from tipline.core.digest.outline import for_desk
from tipline.core.rumours.editing import Objection, note
from tipline.core.rumours.weeks import Schedule
from tipline.core.text.catalogues import say

PATH = "/desk/digest/recipients"
MOST_RECIPIENTS = 100


@dataclass(frozen=True)
class RecipientPages:
    site: DeskSite
    desks: Desks
    schedule: Schedule

    def add_pages(self) -> None:
        self.site.page("GET", PATH, self._show)
        self.site.page("POST", PATH, self._add)
        self.site.page("POST", f"{PATH}/remove", self._remove)
        self.site.page("POST", f"{PATH}/trial", self._trial)

    async def _show(self, visit: PageRequest, problem: str | None = None) -> web.Response:
        async with self.site.database.reading() as connection:
            recipients = await self.desks.listed(connection)
            queued = set(await connection.scalars(union(select(mail.c.recipient), select(outbox.c.sender))))
        sender = self.site.identity.sender
        return visit.show(
            "recipients",
            422 if problem else 200,
            problem=problem and say(visit.language, f"digest.{problem}", most=MOST_RECIPIENTS),
            recipients=recipients,
            desks=self.desks,
            waiting=[one for one in recipients.values() if queued & {one.address.chat, sender(one.address)}],
            next_digest=self.schedule.after(datetime.now(UTC)),
            longest=LONGEST_ADDRESS,
        )

    async def _add(self, visit: PageRequest) -> web.Response:
        if (channel := visit.field("channel")) not in self.desks.channels:
            return await self._show(visit, "problem.channel")
        if not (parts := parse_form(visit.field("language"), channel, visit.field("address"))):
            return await self._show(visit, f"address.{channel}")
        recipient = Recipient.at(*parts)
        async with self.site.database.writing() as connection:
            listed = await self.desks.listed(connection)
            problem = "known" if recipient in listed.values() else "full" if len(listed) >= MOST_RECIPIENTS else None
            if not problem:
                await self.desks.add(connection, recipient)
                await note(connection, visit.name, "add_recipient", _unnamed(recipient))
        return await self._show(visit, f"problem.{problem}") if problem else go_to(PATH)

    async def _remove(self, visit: PageRequest) -> web.Response:
        recipient = await self._chosen(visit)
        if recipient in self.desks.configured:
            raise Objection("changed")
        async with self.site.database.writing() as connection:
            await self.desks.remove(connection, recipient)
            await note(connection, visit.name, "remove_recipient", _unnamed(recipient))
        return go_to(PATH)

    async def _trial(self, visit: PageRequest) -> web.Response:
        """Sends the last seven days as the digest is sent. The week's own digest still follows."""
        recipient, site = await self._chosen(visit), self.site
        if not self.desks.reaches(recipient):
            return await self._show(visit, "problem.channel")
        digest = await read_week(site.database, datetime.now(site.zone), mailed=True)
        outline = for_desk(digest, recipient.language, site.name, f"{site.address}/desk")
        outline = replace(outline, title=say(recipient.language, "digest.trial.title", title=outline.title))
        bulletin = await asyncio.to_thread(bulletin_of, digest, outline)
        async with site.database.writing() as connection:
            await self.desks.send(connection, recipient, bulletin)
            await note(connection, visit.name, "trial_digest", _unnamed(recipient))
        self.desks.outbox.changed.set()
        return go_to(f"{PATH}?queued")

    async def _chosen(self, visit: PageRequest) -> Recipient:
        async with self.site.database.reading() as connection:
            if recipient := (await self.desks.listed(connection)).get(visit.field("recipient")):
                return recipient
        raise Objection("changed")


def _unnamed(recipient: Recipient) -> str:
    """History is kept for good, so it holds no address."""
    return f"{recipient.address.channel}, {recipient.language}"
