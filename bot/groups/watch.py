"""Matching a group's own talk against the archive. A message that matches nothing leaves no record."""

import asyncio
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, func, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.channels.channel import TryLater
from tipline.bot.channels.messages import Group, Incoming, Removal
from tipline.bot.conversation.message_kinds import Sort, read
from tipline.bot.conversation.notices import notice
from tipline.bot.conversation.turn import Asker, ChatCheckRequest
from tipline.bot.conversation.verdict_changes import only
from tipline.bot.delivery.outbox import Outbox
from tipline.bot.groups.admin_messages import unreachable
from tipline.bot.groups.records import Groups
from tipline.bot.groups.rules import Rules, worth_correcting, worth_warning
from tipline.bot.tables import overheard
from tipline.bot.telegram.members import Members
from tipline.bot.users.identity import Identity
from tipline.bot.users.sighting_counter import SightingCounter
from tipline.bot.users.waiting import Waiting
from tipline.core.domain.check import Check
from tipline.core.jobs.job import Stage
from tipline.core.jobs.quotas import take
from tipline.core.jobs.records import Jobs
from tipline.core.jobs.tables import jobs
from tipline.core.loops import keep_doing
from tipline.core.safety.links import addresses_in
from tipline.core.storage.database import Database
from tipline.core.text.folding import words

FEWEST_WORDS = 3
MOST_IN_LINE = 200
"""For one group. More are let pass."""
WARNINGS_AN_HOUR = 3
"""Of each kind, in one group."""
STALE = timedelta(minutes=10)
POLL_SECONDS = 0.1
IDLE_SECONDS = 30


def overhear(message: Incoming, rules: Rules) -> ChatCheckRequest | None:
    """Photos are looked up too. Nobody's voice note or video is opened unasked."""
    content = (
        message.content if message.content.media == "photo" else message.content.model_copy(update={"attachments": ()})
    )
    piece, group = read(content), message.group or Group()
    if piece.sort != Sort.RUMOUR or (len(words(piece.text)) < FEWEST_WORDS and not piece.files):
        return None
    asker = Asker(
        address=message.address,
        language=rules.language or piece.language or "en",
        occasion="overheard",
        media=piece.unread,
        author=message.in_private,
        group_title=group.title,
        link=group.link,
        posted_link=bool(addresses_in(piece.text)),
    )
    return ChatCheckRequest(piece.message(rules.language, asker.language), asker, piece.files)


@dataclass(frozen=True)
class Watch:
    database: Database
    identity: Identity
    jobs: Jobs
    groups: Groups
    members: Members
    waiting: Waiting
    counter: SightingCounter
    outbox: Outbox
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    async def add(self, connection: AsyncConnection, request: ChatCheckRequest) -> None:
        """In the caller's transaction; set `changed` after it."""
        sender = self.identity.sender(request.asker.address)
        if (await connection.scalar(select(func.count()).where(overheard.c.sender == sender)) or 0) < MOST_IN_LINE:
            options = {"wants_report": False, "match_only": True, "offline": True, "background": True}
            job_id = await self.jobs.add(connection, request.message, **options)
            row = {"job_id": job_id, "sender": sender, "sealed": self.identity.seal(request.asker)}
            await connection.execute(insert(overheard).values(row))

    async def run(self) -> None:
        await keep_doing(self._collect, IDLE_SECONDS, self.changed)

    async def _collect(self) -> float | None:
        stale = jobs.c.background & (jobs.c.added_at < datetime.now(UTC) - STALE)
        query = select(overheard, jobs.c.stage, stale.label("stale")).outerjoin(jobs, jobs.c.id == overheard.c.job_id)
        async with self.database.reading() as connection:
            rows = (await connection.execute(query.order_by(jobs.c.added_at))).all()
        for row in rows:
            if row.stale or row.stage in (None, Stage.OVER):
                job = None if row.stale else await self.jobs.get(row.job_id)
                await self._settle(row.job_id, self.identity.unseal(Asker, row.sealed), job.check if job else None)
        return POLL_SECONDS if rows else None

    async def _settle(self, job_id: str, asker: Asker | None, whole: Check | None) -> None:
        claim = worth_correcting(whole) if whole else None
        check = only(whole, claim) if whole and claim else None
        audience = await self._audience(asker, check) if asker and check else []
        harm = worth_warning(whole, has_link=asker.posted_link) if asker and whole else None
        rules = await self.groups.rules(asker.address) if asker and harm else None
        async with self.database.writing() as connection:
            await connection.execute(delete(jobs).where(jobs.c.id == job_id))
            ours = (await connection.execute(delete(overheard).where(overheard.c.job_id == job_id))).rowcount
            if ours and asker and harm and rules and rules.mode == "watch":
                await self._warn(connection, asker, harm, rules, corrected=bool(audience))
            if ours and asker and check:
                told = [await self.waiting.add(connection, check, listener) for listener in audience]
                kept = told[0] if told else await self.jobs.add(connection, check, wants_report=False)
                await self.groups.sighted(connection, asker.address, check, kept, told=bool(told))
                await self.counter.sighted(connection, [(asker, check, kept)])
        self.waiting.announce()
        if harm:
            self.outbox.changed.set()

    async def _warn(
        self, connection: AsyncConnection, asker: Asker, harm: str, rules: Rules, *, corrected: bool
    ) -> None:
        """Warns the group, unless it is getting a correction, which carries the warning."""
        deletes = harm == "scam" and rules.deletes_scams
        if deletes:
            await self.outbox.add(connection, Removal(address=asker.address))
        key = self.identity.digest("warned", harm, self.identity.sender(asker.address))
        if not corrected and await take(connection, key, 1, WARNINGS_AN_HOUR, datetime.now(UTC) + timedelta(hours=1)):
            address = asker.address.at(None) if deletes else asker.address
            await self.outbox.add(connection, notice(address, asker.language, f"group.warning.{harm}"))

    async def _audience(self, asker: Asker, check: Check) -> list[Asker]:
        group = asker.address
        rules = await self.groups.rules(group) or Rules()
        muted = not rules.muted.isdisjoint(self.groups.keys(check))
        if rules.mode == "request" or muted or await self.groups.told_today(group, check):
            return []
        if rules.mode == "watch":
            return [asker.model_copy(update={"link": None})]
        try:
            moderators = await self.members.moderators(group)
        except TryLater:
            # It stays untold, so the next copy of the rumour is another chance.
            return []
        alert = {"occasion": "alert", "otherwise": unreachable(group, check.language, rules.mode_chosen)}
        return [asker.model_copy(update=alert | {"address": moderator}) for moderator in moderators]
