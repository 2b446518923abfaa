"""A rumour's status: what the chat answers to its wordings, and so what every page, export and digest shows."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.domain.check import Outcome
from tipline.core.domain.evidence import Stance
from tipline.core.domain.verdict import Verdict
from tipline.core.rumours.tables import rumours
from tipline.core.value import Value


class Status(Value):
    verdict: Verdict = Verdict.UNVERIFIED
    reviewed: bool = False
    """People gave the verdict: a publisher, or the desk."""
    match: str | None = None
    """The URL of the fact-check of this claim. Unless `reviewed`, it gave no verdict: it may be too old."""

    @classmethod
    def of(cls, claim: Outcome) -> "Status":
        """A claim on which fact-checks disagree belongs with neither of them."""
        disputed = claim.decided_by is None and any(source.stance == Stance.SUPPORTS for source in claim.sources)
        return cls(verdict=claim.verdict, reviewed=claim.reviewed, match=None if disputed else claim.match)


async def status_of(connection: AsyncConnection, rumour_id: int) -> Status:
    """Returns the rumour's present status. A query that lists rumours may read the same three columns itself."""
    query = select(rumours.c.verdict, rumours.c.reviewed, rumours.c.match).where(rumours.c.id == rumour_id)
    return Status(**(await connection.execute(query)).one()._asdict())
