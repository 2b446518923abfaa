"""Assigning, marking and tagging rumours, and writing notes on them. Each runs in the caller's writing transaction."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Row, delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.rumours.editing import Objection, note
from tipline.core.rumours.team.states import DISMISSALS, work_on
from tipline.core.rumours.team.tables import drafts, notes, shown_on, tags, work
from tipline.core.text.display import one_line

LONGEST_TAG = 40
MOST_TAGS = 20
LONGEST_NOTE = 3000


def typed_tags(typed: str) -> list[str]:
    """Reads tags between commas. Case, spacing and a leading # make no difference."""
    parts = unicodedata.normalize("NFC", typed).lower().split(",")
    return [*dict.fromkeys(filter(None, (one_line(one_line(part).lstrip("# ")) for part in parts)))]


@dataclass(frozen=True)
class Organiser:
    connection: AsyncConnection
    account: str

    async def assign(self, rumour_id: int, assignee: str | None) -> None:
        await self._set(rumour_id, assignee=assignee)
        await note(self.connection, self.account, "assign" if assignee else "unassign", assignee or "", rumour_id)

    async def mark(self, rumour_id: int, mark: str) -> None:
        """Sets one of `MARKS`, unless the rumour's verdict decides its state."""
        if (await work_on(self.connection, [rumour_id]))[rumour_id].state in ("in_review", "published"):
            raise Objection("has_verdict")
        await self._set(rumour_id, mark=None if mark == "new" else mark)
        await note(self.connection, self.account, mark, "", rumour_id)

    async def clear_dismissal(self, rumour_id: int) -> None:
        dismissed = (work.c.rumour_id == rumour_id, work.c.mark.in_(DISMISSALS))
        await self.connection.execute(update(work).where(*dismissed).values(mark=None))

    async def tag(self, rumour_id: int, names: Collection[str]) -> None:
        held = (await work_on(self.connection, [rumour_id]))[rumour_id].tags
        if not names or len({*held, *names}) > MOST_TAGS or max(map(len, names)) > LONGEST_TAG:
            raise Objection("tags")
        if added := [name for name in names if name not in held]:
            await self.connection.execute(insert(tags), [{"rumour_id": rumour_id, "tag": name} for name in added])
            await note(self.connection, self.account, "tag", ", ".join(added), rumour_id)

    async def untag(self, rumour_id: int, names: Collection[str]) -> None:
        these = delete(tags).where(shown_on(tags, [rumour_id]), tags.c.tag.in_(names))
        if removed := set(await self.connection.scalars(these.returning(tags.c.tag))):
            await note(self.connection, self.account, "untag", ", ".join(sorted(removed)), rumour_id)

    async def add_note(self, rumour_id: int, text: str) -> None:
        if not 0 < len(text) <= LONGEST_NOTE:
            raise Objection("note")
        row = {"rumour_id": rumour_id, "account": self.account, "text": text, "written_at": datetime.now(UTC)}
        await self.connection.execute(insert(notes).values(row))

    async def delete_note(self, note_id: int, *, anyones: bool) -> None:
        own = [] if anyones else [notes.c.account == self.account]
        if not (await self.connection.execute(delete(notes).where(notes.c.id == note_id, *own))).rowcount:
            raise Objection("changed")

    async def _set(self, rumour_id: int, **values: str | None) -> None:
        """Also clears what the rumours merged into it hold, which might otherwise show through."""
        await self.connection.execute(update(work).where(shown_on(work, [rumour_id])).values(dict.fromkeys(values)))
        if not (
            await self.connection.execute(update(work).where(work.c.rumour_id == rumour_id).values(values))
        ).rowcount:
            await self.connection.execute(insert(work).values(rumour_id=rumour_id, **values))


async def notes_on(connection: AsyncConnection, rumour_id: int) -> Sequence[Row[Any]]:
    return (await connection.execute(select(notes).where(shown_on(notes, [rumour_id])).order_by(notes.c.id))).all()


async def pass_on(connection: AsyncConnection, source: int, part: int) -> None:
    """Gives a part that was split off the rumour's assignee and tags. It is another claim, so its state is new."""
    held = (await work_on(connection, [source]))[source]
    await connection.execute(insert(work).values(rumour_id=part, assignee=held.assignee))
    for name in held.tags:
        await connection.execute(insert(tags).values(rumour_id=part, tag=name))


async def release(connection: AsyncConnection, account: str) -> None:
    """Unassigns the rumours of an account that can no longer edit, and erases the drafts that only it could see."""
    await connection.execute(update(work).where(work.c.assignee == account).values(assignee=None))
    await connection.execute(delete(drafts).where(drafts.c.account == account, ~drafts.c.in_review))
