"""Delivers a changed verdict wherever the old one went: followers, groups, and the PDFs that we host."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from sqlalchemy import ColumnElement, distinct, func, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.channels.messages import Address
from tipline.bot.conversation.results import verdict
from tipline.bot.conversation.turn import Asker
from tipline.bot.conversation.verdict_changes import Followed, only
from tipline.bot.delivery.outbox import Outbox
from tipline.bot.tables import follows, posts
from tipline.bot.tables import sightings as group_sightings
from tipline.bot.users.follows import Follows
from tipline.bot.users.identity import Identity
from tipline.bot.users.waiting import Waiting
from tipline.core.domain.check import Check
from tipline.core.jobs.records import Jobs
from tipline.core.jobs.tables import jobs
from tipline.core.reports.phrases import claims_of
from tipline.core.rumours.corrections import corrected_claim, revised
from tipline.core.rumours.editing import Correction
from tipline.core.rumours.tables import sightings


@dataclass(frozen=True)
class Audience:
    followers: int
    group_posts: int


@dataclass(frozen=True)
class Corrections:
    identity: Identity
    jobs: Jobs
    waiting: Waiting
    outbox: Outbox
    follows: Follows
    desk_name: str

    async def make(self, connection: AsyncConnection, correction: Correction) -> None:
        """Withdraws PDFs and queues corrections for followers and groups. Call it in the same transaction as the
        verdict change, so that neither happens alone, then call `announce`."""
        answered = self._answered(correction)
        await self._withdraw_reports(connection, correction, answered)
        await self._tell_followers(connection, correction, answered)
        await self._revise_groups(connection, correction, answered)

    async def audience(
        self, connection: AsyncConnection, wordings: Iterable[str], corrections: Sequence[Correction]
    ) -> Audience:
        """Counts the followers of these wording keys, and the group posts that these corrections would edit."""
        followers = select(func.count(distinct(follows.c.sender))).where(self.follows.of_wordings(wordings))
        revisions = [await self._in_groups(connection, one, self._answered(one)) for one in corrections]
        edited = sum(address is not None for own in revisions for _, _, address in own)
        return Audience(await connection.scalar(followers) or 0, edited)

    def announce(self) -> None:
        self.waiting.announce()
        self.outbox.changed.set()

    def _answered(self, correction: Correction) -> ColumnElement[bool]:
        """Returns a condition for the jobs that may have given these variants a verdict. News and alerts have no
        sighting, so they are found by the fact-check that they cite."""
        sighted = select(sightings.c.job_id).where(sightings.c.variant_id.in_([one.id for one in correction.variants]))
        cited = [jobs.c.result.contains(f'"{correction.withdrawn}"', autoescape=True)] if correction.withdrawn else []
        return or_(jobs.c.id.in_(sighted), *cited) & jobs.c.result.is_not(None)

    async def withdrawal(self, old: Check, correction: Correction) -> bytes | None:
        """Returns the PDF that replaces this check's report, if the correction overturns a verdict in it."""
        # The bot needs reportlab only now.
        from tipline.core.reports.pdf.sheets import render_withdrawal

        had_verdict = any(claim.verdict.decided for claim in claims_of(old))
        now = revised(old, correction, self.desk_name) if had_verdict else None
        return await asyncio.to_thread(render_withdrawal, now, self.desk_name) if now else None

    async def _withdraw_reports(
        self, connection: AsyncConnection, correction: Correction, answered: ColumnElement[bool]
    ) -> None:
        one_each = select(func.min(jobs.c.id)).where(answered, jobs.c.wants_report)
        one_each = one_each.group_by(func.coalesce(jobs.c.report_id, jobs.c.id))
        query = select(jobs.c.result, jobs.c.report_id).where(jobs.c.id.in_(one_each.correlate(None)))
        for row in (await connection.execute(query)).all():
            if notice := await self.withdrawal(old := Check.model_validate_json(row.result), correction):
                await self.jobs.replace_report(connection, old, row.report_id, notice)

    async def _revise_groups(
        self, connection: AsyncConnection, correction: Correction, answered: ColumnElement[bool]
    ) -> None:
        """Corrects the verdicts given in groups. The new check is stored on the job, which the group's weekly
        summary, /mute and later corrections read."""
        for job_id, now, address in await self._in_groups(connection, correction, answered):
            await connection.execute(update(jobs).where(jobs.c.id == job_id).values(result=now.model_dump_json()))
            if address:
                asker = Asker(address=address, language=now.language, occasion="correction")
                if text := verdict(asker, now, await self.jobs.add(connection, now)):
                    await self.outbox.add(connection, text.model_copy(update={"post": job_id, "about": job_id}))

    async def _in_groups(
        self, connection: AsyncConnection, correction: Correction, answered: ColumnElement[bool]
    ) -> list[tuple[str, Check, Address | None]]:
        """Returns each group's job that the correction changes, its new check, and the group if we posted there."""
        posted = (posts.c.job_id == jobs.c.id) & posts.c.sealed.is_not(None)
        in_groups = posts.c.sealed.is_not(None) | jobs.c.id.in_(select(group_sightings.c.job_id))
        query = select(jobs.c.id, jobs.c.result, posts.c.sealed).outerjoin(posts, posted).where(answered, in_groups)
        found = []
        for row in (await connection.execute(query)).all():
            if now := revised(Check.model_validate_json(row.result), correction, self.desk_name):
                address = self.identity.unseal(Address, row.sealed) if row.sealed else None
                found.append((row.id, now, address if address and address.kind == "group" else None))
        return found

    async def _tell_followers(
        self, connection: AsyncConnection, correction: Correction, answered: ColumnElement[bool]
    ) -> None:
        """Notifies the followers of the corrected wordings, and of claims whose verdict rested on them. They stay
        followers, so that later corrections reach them too."""
        theirs = self.follows.of_wordings(one.wording for one in correction.variants if one.wording)
        query = select(follows, theirs.label("ours"), jobs.c.result).outerjoin(jobs, jobs.c.id == follows.c.origin)
        # One check for all who follow the same words, so that its PDF is made once.
        ruled = cache(partial(corrected_claim, correction, desk=self.desk_name))
        for row in (await connection.execute(query.where(theirs | answered))).all():
            if (follow := self.identity.unseal(Followed, row.sealed)) is None:
                continue
            now = (
                ruled(follow.claim, follow.language, accuses=_accuses(follow, row.result))
                if row.ours
                else self._resting(follow, row.result, correction)
            )
            if now and (now.verdict != follow.verdict or (now.reviewed and not follow.reviewed)):
                asker = Asker(address=follow.address, language=follow.language, occasion="news")
                await self.waiting.add(connection, now, asker)
                await self.follows.add(connection, follow.address, row.origin, now)

    def _resting(self, follow: Followed, result: str, correction: Correction) -> Check | None:
        old = Check.model_validate_json(result)
        claim = next((one for one in old.claims if one.wording == follow.claim), None)
        return revised(only(old, claim), correction, self.desk_name) if claim else None


def _accuses(follow: Followed, result: str | None) -> bool:
    """For a follow that does not say, its check does. With neither, the words are not repeated."""
    if follow.accuses is not None:
        return follow.accuses
    return result is None or Check.model_validate_json(result).withheld == "accusation"
