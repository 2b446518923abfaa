"""Senders' wordings of a checked claim, on their way from a "yes" through an editor's approval into the archive.

Each step runs in the caller's transaction.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Row, delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.keys import text_key
from tipline.core.archive.overrides import SOURCE_BODY
from tipline.core.archive.tables import entries
from tipline.core.domain.check import Check, ClaimCheck
from tipline.core.domain.entries import FactCheck
from tipline.core.rumours.editing import Objection, note
from tipline.core.rumours.tables import suggested_wordings as table
from tipline.core.text.display import one_line, shortened
from tipline.core.text.folding import words
from tipline.core.text.masking import handles_in, masked

LONGEST_WORDING = 600
_WITH_ENTRY = table.join(
    entries, (entries.c.kind == FactCheck.kind) & (entries.c.url == table.c.url) & entries.c.body.is_not(None)
)


class State(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    REMOVING = "removing"
    """Dismissed after it was approved, and perhaps still in the archive."""
    DISMISSED = "dismissed"


@dataclass(frozen=True)
class SuggestedWording:
    id: int
    text: str
    suggested_at: datetime
    fact_check: FactCheck


async def suggest(
    connection: AsyncConnection, job_id: str, check: Check, claim: ClaimCheck, fact_check: FactCheck
) -> None:
    """Once for the same words, however many confirm them."""
    handles = (*check.handles, *handles_in(" ".join(file.text for file in check.media)))
    text = shortened(masked(claim.claim, handles), LONGEST_WORDING)
    key = text_key(text)
    if not words(text) or key in map(text_key, (fact_check.claim, *fact_check.wordings)):
        return
    same = table.c.url == fact_check.url, table.c.key == key
    if await connection.scalar(select(table.c.id).where(*same)):
        # A second person has confirmed it, so it is no longer the first one's to take back.
        await connection.execute(update(table).where(*same, table.c.job_id != job_id).values(job_id=None))
        return
    row = {"url": fact_check.url, "key": key, "text": text, "job_id": job_id, "suggested_at": datetime.now(UTC)}
    await connection.execute(insert(table).values(**row, state=State.WAITING))


async def take_back(connection: AsyncConnection, job_id: str) -> None:
    """For a no that follows a yes."""
    await connection.execute(delete(table).where(table.c.job_id == job_id, table.c.state == State.WAITING))


async def listed(connection: AsyncConnection, state: State, offset: int, limit: int) -> list[SuggestedWording]:
    """The newest first. Those of a fact-check that has left the archive are left out."""
    query = select(table, entries.c.body).select_from(_WITH_ENTRY).where(table.c.state == state)
    rows = await connection.execute(query.order_by(table.c.id.desc()).offset(offset).limit(limit))
    return [
        SuggestedWording(row.id, row.text, row.suggested_at, FactCheck.model_validate_json(row.body)) for row in rows
    ]


async def approve(connection: AsyncConnection, account: str, wording_id: int, edited: str) -> None:
    """The editor may have reworded it, to take out a name for instance."""
    row = await _open(connection, wording_id, State.WAITING)
    text = masked(one_line(edited)) if len(edited) <= LONGEST_WORDING else ""
    if not words(text):
        raise Objection("wording")
    await _change(connection, row, state=State.APPROVED, text=text, job_id=None)
    await note(connection, account, "approve_wording", f"{text} → {row.url}")


async def dismiss(connection: AsyncConnection, account: str, wording_id: int) -> None:
    """Its key stays until the retention period ends, so that it is not suggested again at once."""
    row = await _open(connection, wording_id, State.WAITING, State.APPROVED)
    if row.state == State.APPROVED:
        await _change(connection, row, state=State.REMOVING, archived=None)
    else:
        await _change(connection, row, state=State.DISMISSED, text="", job_id=None)
    await note(connection, account, "dismiss_wording", row.url)


async def unarchived(connection: AsyncConnection) -> Row[Any] | None:
    """A decision that the archive may lack: it is new, or its fact-check has been written again since."""
    behind = table.c.archived.is_(None) | (table.c.archived != entries.c.change)
    query = select(table, SOURCE_BODY.label("body"), entries.c.change).select_from(_WITH_ENTRY)
    decided = query.where(table.c.state.in_([State.APPROVED, State.REMOVING]), behind)
    # Removals first, or one would fight for ever with another row that approves the same words.
    return (await connection.execute(decided.order_by(table.c.state.desc()).limit(1))).first()


def as_decided(row: Row[Any]) -> FactCheck:
    """The fact-check of an `unarchived` row, with or without its wording."""
    held = FactCheck.model_validate_json(row.body)
    others = tuple(one for one in held.wordings if one != row.text)
    if row.state == State.REMOVING:
        return held.model_copy(update={"wordings": others})
    return held if row.text in held.wordings else held.model_copy(update={"wordings": (*others, row.text)})


async def mark_archived(connection: AsyncConnection, row: Row[Any]) -> None:
    """For an `unarchived` row whose fact-check is already as decided."""
    done = {"archived": row.change} if row.state == State.APPROVED else {"state": State.DISMISSED, "text": ""}
    await _change(connection, row, **done)


async def _open(connection: AsyncConnection, wording_id: int, *states: State) -> Row[Any]:
    row = (await connection.execute(select(table).where(table.c.id == wording_id, table.c.state.in_(states)))).first()
    if row is None:
        raise Objection("changed")
    return row


async def _change(connection: AsyncConnection, row: Row[Any], **values: object) -> None:
    await connection.execute(update(table).where(table.c.id == row.id, table.c.state == row.state).values(values))
