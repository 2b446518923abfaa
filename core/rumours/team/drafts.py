"""Verdicts that are not yet published: each editor's own draft, and the one that waits for a second editor."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.rumours.editing import Objection, note
from tipline.core.rumours.team.organising import Organiser
from tipline.core.rumours.team.tables import drafts, shown_on

LONGEST_DRAFT = 100_000
"""In characters. It is far more than a verdict may have, so that a draft which is too long to publish is still kept."""
Fields = list[tuple[str, str]]


@dataclass(frozen=True)
class Draft:
    id: int
    account: str
    fields: Fields
    saved_at: datetime


@dataclass(frozen=True)
class Drafts:
    """One rumour's drafts, as one account sees them."""

    connection: AsyncConnection
    account: str
    rumour_id: int

    async def own(self) -> Draft | None:
        return await self._newest(self._own)

    async def in_review(self) -> Draft | None:
        return await self._newest(drafts.c.in_review)

    async def save(self, fields: Fields) -> None:
        await self.discard()
        await self._add(fields, in_review=False)

    async def discard(self) -> None:
        await self._delete(self._own)

    async def submit(self, fields: Fields) -> None:
        """Puts a verdict up for review. One of another editor's that was waiting goes back to them."""
        await self._return_to_authors()
        await self.discard()
        await self._add(fields, in_review=True)
        await note(self.connection, self.account, "ask_review", "", self.rumour_id)

    async def send_back(self, draft_id: int) -> None:
        if (waiting := await self.in_review()) is None or waiting.id != draft_id:
            raise Objection("changed")
        await self._return_to_authors()
        await note(self.connection, self.account, "send_back", waiting.account, self.rumour_id)

    async def published(self, approved: Draft | None) -> None:
        """Ends the review, and erases the drafts that became the verdict. Other editors keep theirs."""
        if approved:
            await self._delete(drafts.c.id == approved.id)
            await note(self.connection, self.account, "approve", approved.account, self.rumour_id)
        await self._return_to_authors()
        await self.discard()
        await Organiser(self.connection, self.account).clear_dismissal(self.rumour_id)

    @property
    def _own(self) -> ColumnElement[bool]:
        return (drafts.c.account == self.account) & ~drafts.c.in_review

    async def _return_to_authors(self) -> None:
        await self.connection.execute(update(drafts).where(shown_on(drafts, [self.rumour_id])).values(in_review=False))

    async def _add(self, fields: Fields, *, in_review: bool) -> None:
        if len(text := json.dumps(fields, ensure_ascii=False)) > LONGEST_DRAFT:
            raise Objection("too_long")
        row = {"rumour_id": self.rumour_id, "account": self.account, "fields": text, "in_review": in_review}
        await self.connection.execute(insert(drafts).values(**row, saved_at=datetime.now(UTC)))

    async def _delete(self, which: ColumnElement[bool]) -> None:
        await self.connection.execute(delete(drafts).where(shown_on(drafts, [self.rumour_id]), which))

    async def _newest(self, which: ColumnElement[bool]) -> Draft | None:
        query = select(drafts).where(shown_on(drafts, [self.rumour_id]), which).order_by(drafts.c.id.desc())
        if (row := (await self.connection.execute(query)).first()) is None:
            return None
        return Draft(row.id, row.account, [(name, value) for name, value in json.loads(row.fields)], row.saved_at)
