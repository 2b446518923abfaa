"""Counts what people send towards the desk's rumours, without keeping who they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.conversation.turn import Asker
from tipline.bot.users.identity import Identity
from tipline.core.digest.answers import record_answers
from tipline.core.domain.check import Check
from tipline.core.rumours.sightings import record_all
from tipline.core.rumours.weeks import Schedule, weekly_senders


@dataclass(frozen=True)
class SightingCounter:
    identity: Identity
    schedule: Schedule

    async def sighted(self, connection: AsyncConnection, seen: Sequence[tuple[Asker, Check, str]]) -> None:
        """In the caller's transaction. Each check comes with the id of its job."""
        if not seen:
            return
        people, now = [self.identity.sender(asker.author or asker.address) for asker, _, _ in seen], datetime.now(UTC)
        pairs = [*zip(seen, await weekly_senders(connection, self.schedule, people, now), strict=True)]
        await record_all(
            connection, [(check, job, asker.address.channel, who) for (asker, check, job), who in pairs], now
        )
        asked = ((check, who) for (asker, check, _), who in pairs if asker.occasion == "asked")
        await record_answers(connection, asked, now)
