"""How many people asked, and how many of them got an answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from sqlalchemy import case, distinct, func, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.digest.tables import answers
from tipline.core.domain.check import Check
from tipline.core.domain.verdict import Verdict
from tipline.core.reports.phrases import claims_of
from tipline.core.rumours.weeks import Sender


class Answer(StrEnum):
    SCAM_WARNING = auto()
    VERDICT = auto()
    UNVERIFIED = auto()


@dataclass(frozen=True)
class People:
    asked: int = 0
    answered: int = 0
    """Those who got at least one verdict or scam warning."""
    warned: int = 0


def answer_in(check: Check) -> Answer | None:
    """None for a message that asked nothing, such as small talk."""
    if check.warns_of_scam:
        return Answer.SCAM_WARNING
    if any(claim.verdict.decided for claim in claims_of(check)):
        return Answer.VERDICT
    return None if check.verdict == Verdict.NO_CLAIM else Answer.UNVERIFIED


async def record_answers(connection: AsyncConnection, given: Iterable[tuple[Check, Sender]], now: datetime) -> None:
    rows = [
        {"given_at": now, "week": sender.week, "sender": sender.hash, "outcome": answer}
        for check, sender in given
        if (answer := answer_in(check))
    ]
    if rows:
        await connection.execute(insert(answers), rows)


async def count_people(connection: AsyncConnection, start: datetime, end: datetime) -> People:
    """Sender hashes of different weeks cannot be compared, so a period that spans two counts the busier one."""
    sender, outcome = answers.c.sender, answers.c.outcome
    query = select(
        func.count(distinct(sender)),
        func.count(distinct(case((outcome != Answer.UNVERIFIED, sender)))),
        func.count(distinct(case((outcome == Answer.SCAM_WARNING, sender)))),
    ).group_by(answers.c.week)
    weeks = await connection.execute(query.where(answers.c.given_at >= start, answers.c.given_at < end))
    return max((People(*row) for row in weeks), key=lambda one: one.asked, default=People())
