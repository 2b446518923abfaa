"""What comes of a yes or a no to "Is this what you mean?". The check, which others may be sent, never changes."""

from datetime import UTC, datetime

from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.channels.messages import Button, Text
from tipline.bot.conversation.notices import notice, phrase
from tipline.bot.conversation.turn import UserAction
from tipline.core.domain.check import QUESTION_DAYS
from tipline.core.domain.entries import FactCheck
from tipline.core.jobs.job import Job
from tipline.core.reports.confirmation import compose_confirmation
from tipline.core.rumours import wordings
from tipline.core.rumours.queue import fact_check_at, was_held
from tipline.core.safety.links import defanged


async def take_answer(connection: AsyncConnection, action: UserAction, job: Job | None) -> Text:
    """Records the answer in the caller's transaction, and returns the reply."""
    check, today = job.check if job else None, datetime.now(UTC).date()
    language = check.language if check and not action.language_chosen else action.language
    claim = check.asked_about if check else None
    if not (job and check and claim and claim.suggestion) or (today - check.checked_at.date()).days > QUESTION_DAYS:
        return notice(action.address, language, "answer.closed")
    if action.name == "no":
        await wordings.take_back(connection, job.id)
        follow = Button(label=phrase(language, "button.follow"), sends=f"/follow {job.id}", wide=True)
        return notice(action.address, language, "answer.no", follow)
    shown = claim.suggestion
    held = await fact_check_at(connection, shown.url)
    if held and _says_the_same(held, shown):
        await wordings.suggest(connection, job.id, check, claim, held)
    elif held or await was_held(connection, shown.url):
        return notice(action.address, language, "answer.changed")
    reply = compose_confirmation(check, claim, shown, language, today)
    return Text(address=action.address, language=language, reply=reply)


def _says_the_same(held: FactCheck, shown: FactCheck) -> bool:
    """The copy in a scam's check has its links defanged."""
    return held.verdict == shown.verdict and shown.claim in (held.claim, defanged(held.claim))
