"""Puts a sender's request in the desk's queue, and keeps their address only once they ask for the answer."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Row, exists, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.channels.messages import Address, Button, Text
from tipline.bot.conversation.answers import ANSWERS
from tipline.bot.conversation.notices import paragraphs, phrase
from tipline.bot.conversation.turn import UserAction
from tipline.bot.desk.accounts import CAN_EDIT
from tipline.bot.desk.page_request import number_in
from tipline.bot.tables import desk_requests, posts, senders
from tipline.bot.users.identity import Identity
from tipline.bot.users.preferences import LAST_KEPT
from tipline.core.reports.rich_text import Reply
from tipline.core.text.display import shortened
from tipline.core.text.language import Language

LONGEST_NOTE = 2000
"""In characters, for all the notes of one request together."""
BUTTON_PREFIX = "request-"
"""Before a request's id in a yes or a no, which otherwise names a job."""


@dataclass(frozen=True)
class DeskRequests:
    """Each method runs in the caller's transaction."""

    identity: Identity
    contact: str
    """How to reach the operator; it may be empty."""
    kept: timedelta

    async def add(
        self, connection: AsyncConnection, action: UserAction, job_id: str | None, language: Language
    ) -> Text:
        """Queues the request, or adds to the sender's open one on the same check. Returns the reply."""
        address, contact = action.address, ["contact"] if self.contact else []
        if not await connection.scalar(select(exists().where(CAN_EDIT))):
            return self._reply(address, language, contact or ["nobody"])
        earlier = await self._just_made(connection, action)
        earlier = earlier or await self._latest(connection, address, desk_requests.c.job_id == job_id)
        before = earlier.note if earlier else ""
        room, added = LONGEST_NOTE - len(before), "" if action.note in before.split("\n") else action.note
        values = {
            "note": f"{before}\n{shortened(added, room - 1) if room > 1 else ''}".strip(),
            "disagrees": action.name == "disagree" or bool(earlier and earlier.disagrees),
            "language": language,
            "asked_at": datetime.now(UTC),
        }
        if earlier:
            await _change(connection, number := earlier.id, values)
        else:
            new = {"sender": self.identity.sender(address), "job_id": job_id, "channel": address.channel, "revision": 0}
            number = await connection.scalar(insert(desk_requests).values(values | new).returning(desk_requests.c.id))
        has_check = earlier.job_id if earlier else job_id
        said = ["sent" if has_check else "sent_alone", "cut" if added and len(added) >= room else "add_note", *contact]
        if earlier and earlier.sealed:
            return self._reply(address, language, [*said, *_promise(address)])
        buttons = (
            Button(label=phrase(language, f"person.button.{one}"), sends=f"/{one} {BUTTON_PREFIX}{number}", wide=True)
            for one in ANSWERS
        )
        return self._reply(address, language, [*said, "consent"], *buttons)

    async def take_consent(self, connection: AsyncConnection, action: UserAction) -> Text | None:
        """Keeps the address on a yes, and erases it on a no. Returns None if they answer some other question."""
        address = action.address
        if action.argument.startswith(BUTTON_PREFIX):
            named = desk_requests.c.id == number_in(action.argument.removeprefix(BUTTON_PREFIX))
            if (request := await self._latest(connection, address, named)) is None:
                return self._reply(address, action.language, ["gone"])
        elif (request := await self._just_made(connection, action)) is None:
            return None
        agreed = action.name == "yes"
        await _change(connection, request.id, {"sealed": self.identity.seal(address.at(None)) if agreed else None})
        language = action.language if action.language_chosen else request.language
        return self._reply(address, language, _promise(address) if agreed else ["no_answer"])

    async def _just_made(self, connection: AsyncConnection, action: UserAction) -> Row[Any] | None:
        """Returns the request that a command is about, if it names and quotes no verdict, and none has come since."""
        if action.argument:
            return None
        quoted = posts.c.key == self.identity.message(action.address.at(action.quoted_id))
        later = (senders.c.sender == desk_requests.c.sender) & (senders.c.answered_at > desk_requests.c.asked_at)
        recent = desk_requests.c.asked_at > datetime.now(UTC) - LAST_KEPT
        return await self._latest(connection, action.address, recent & ~exists().where(quoted) & ~exists().where(later))

    async def _latest(
        self, connection: AsyncConnection, address: Address, which: ColumnElement[bool]
    ) -> Row[Any] | None:
        theirs = select(desk_requests).where(desk_requests.c.sender == self.identity.sender(address), which)
        return (await connection.execute(theirs.order_by(desk_requests.c.asked_at.desc()))).first()

    def _reply(self, address: Address, language: Language, names: list[str], *buttons: Button) -> Text:
        values = {"contact": self.contact, "days": self.kept.days, "longest": LONGEST_NOTE}
        text = "\n\n".join(phrase(language, f"person.{name}", **values) for name in names)
        return Text(address=address, language=language, reply=Reply(paragraphs=paragraphs(text)), buttons=buttons)


def _promise(address: Address) -> list[str]:
    return ["will_answer", *(["window"] if address.heard_at else [])]


async def _change(connection: AsyncConnection, number: int, values: dict[str, Any]) -> None:
    changes = values | {"revision": desk_requests.c.revision + 1}
    await connection.execute(update(desk_requests).where(desk_requests.c.id == number).values(changes))
