"""People who asked to be told if a verdict changes. Each is told once, unless the desk gave the verdict."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from sqlalchemy import ColumnElement, delete, exists, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.channels.messages import Address
from tipline.bot.conversation.turn import Asker
from tipline.bot.conversation.verdict_changes import Followed, followed, is_news, only
from tipline.bot.tables import follows
from tipline.bot.users.identity import Identity
from tipline.bot.users.waiting import Waiting
from tipline.core.archive.keys import text_key
from tipline.core.domain.check import Check, Outcome
from tipline.core.matching.tables import rulings
from tipline.core.text.language import LANGUAGES

# The archive may have changed between the check and the request to follow it.
NEVER_LOOKED = -1


class Follows:
    def __init__(self, identity: Identity, waiting: Waiting, kept: timedelta) -> None:
        self._identity = identity
        self._waiting = waiting
        self.kept = kept

    async def add(self, connection: AsyncConnection, address: Address, job_id: str, check: Check) -> None:
        sender = self._identity.sender(address)
        for claim in check.claims:
            key = self._key(claim)
            await connection.execute(delete(follows).where(follows.c.sender == sender, follows.c.claim == key))
            await connection.execute(
                insert(follows).values(
                    sender=sender,
                    claim=key,
                    origin=job_id,
                    sealed=self._identity.seal(followed(address.at(None), claim)),
                    fact_checks_seen=NEVER_LOOKED,
                    articles_seen=NEVER_LOOKED,
                    since=datetime.now(UTC),
                )
            )

    async def tell_of(self, connection: AsyncConnection, check: Check, asked_by: str | None = None) -> None:
        """Tells those who follow one of its claims, if it is news to them. Whoever asked for it has it already."""
        for claim in check.claims:
            whom = follows.c.claim == self._key(claim)
            await self.tell(connection, whom, only(check, claim), thorough=True, asked_by=asked_by)

    async def tell(
        self,
        connection: AsyncConnection,
        whom: ColumnElement[bool],
        check: Check,
        *,
        thorough: bool,
        asked_by: str | None = None,
    ) -> None:
        """In the caller's transaction, so that the follow ends exactly when its news is on the way."""
        for row in (await connection.execute(select(follows).where(whom))).all():
            follow = self._identity.unseal(Followed, row.sealed)
            if follow and is_news(follow, check, thorough=thorough):
                theirs = delete(follows).where(follows.c.sender == row.sender, follows.c.origin == row.origin)
                if (await connection.execute(theirs)).rowcount and row.sender != asked_by:
                    asker = Asker(address=follow.address, language=follow.language, occasion="news")
                    await self._waiting.add(connection, check, asker)
                    # An editor's merge gave these words their verdict, and may yet be undone.
                    merged = exists().where(rulings.c.key == text_key(follow.claim), rulings.c.holds)
                    if await connection.scalar(select(merged)):
                        await self.add(connection, follow.address, row.origin, check)

    def of_wordings(self, keys: Iterable[str]) -> ColumnElement[bool]:
        """The follows of these claims, by their text keys, in any language."""
        return follows.c.claim.in_([self._identity.digest("followed", key, one) for key in keys for one in LANGUAGES])

    def _key(self, claim: Outcome) -> str:
        return self._identity.digest("followed", text_key(claim.wording), claim.language)
