"""What a reader does with a verdict: vote, follow it, answer its question, get its PDF or card, or ask the desk."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import delete, insert
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.channels.messages import Outgoing, Report, Text
from tipline.bot.conversation.answers import ANSWERS
from tipline.bot.conversation.commands import SUBSCRIBING
from tipline.bot.conversation.notices import notice
from tipline.bot.conversation.person import TO_THE_DESK
from tipline.bot.conversation.results import report
from tipline.bot.conversation.turn import UserAction
from tipline.bot.delivery.sent_messages import SentMessages
from tipline.bot.desk.subscriptions import change_subscription
from tipline.bot.dispatch.confirmations import take_answer
from tipline.bot.dispatch.desk_requests import DeskRequests
from tipline.bot.tables import votes
from tipline.bot.users.follows import Follows
from tipline.bot.users.identity import Identity
from tipline.core.domain.check import Check
from tipline.core.jobs.job import Job, Stage
from tipline.core.jobs.records import Jobs
from tipline.core.reports.follow_up_answers import FOLLOW_UPS, answer_follow_up
from tipline.core.rumours.standing import is_overturned


@dataclass(frozen=True)
class Feedback:
    identity: Identity
    jobs: Jobs
    posts: SentMessages
    follows: Follows
    requests: DeskRequests

    async def subject(self, action: UserAction) -> Job | None:
        quoted = await self.posts.job_of(action.address.at(action.quoted_id)) if action.quoted_id else None
        job_id = quoted or action.job_id
        return await self.jobs.get(job_id) if job_id else None

    async def perform(self, connection: AsyncConnection, action: UserAction, job: Job | None) -> Outgoing:
        """Carries out a reader's command in the caller's transaction, and returns the reply."""
        if action.name in SUBSCRIBING:
            return await change_subscription(connection, self.identity, action)
        if action.name in ANSWERS:
            return await self.requests.take_consent(connection, action) or await take_answer(connection, action, job)
        language = job.check.language if job and job.check and not action.language_chosen else action.language
        if action.name in TO_THE_DESK:
            if action.name == "disagree" and job and job.check:
                await self._vote(connection, action, job.id, job.check)
            return await self.requests.add(connection, action, job.id if job else None, language)
        if job is None or job.check is None:
            return notice(action.address, action.language, "which_verdict")
        if action.name in FOLLOW_UPS:
            if any([await is_overturned(connection, job.check, claim) for claim in job.check.claims]):
                return notice(action.address, language, "verdict_changed")
            reply = answer_follow_up(action.name, job.check)
            return Text(
                address=action.address, language=job.check.language, reply=reply, about=job.id, has_report=False
            )
        if action.name == "pdf":
            if job.stage == Stage.OVER and job.report_id is None:
                return notice(action.address, language, "no_report")
            return report(action.address, job.check, job.id)
        if action.name == "card":
            return Report(address=action.address, language=language, job_id=job.id, card=True)
        if action.name == "follow":
            await self.follows.add(connection, action.address, job.id, job.check)
            return notice(action.address, language, "following", days=self.follows.kept.days)
        await self._vote(connection, action, job.id, job.check)
        return notice(action.address, language, f"thanks.{action.name}")

    async def _vote(self, connection: AsyncConnection, action: UserAction, job_id: str, check: Check) -> None:
        """Records a vote. Repeats share their check's id, so sending a message again earns no second vote."""
        key = self.identity.digest("vote", self.identity.sender(action.address), check.id)
        await connection.execute(delete(votes).where(votes.c.key == key))
        row = {"key": key, "job_id": job_id, "helpful": action.name == "helpful", "cast_at": datetime.now(UTC)}
        await connection.execute(insert(votes).values(row))
