"""Citizens who asked for the week's top debunks."""

from datetime import UTC, datetime

from sqlalchemy import delete, insert
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.channels.messages import Text
from tipline.bot.conversation.notices import notice
from tipline.bot.conversation.turn import UserAction
from tipline.bot.desk.recipients import Recipient
from tipline.bot.tables import subscribers
from tipline.bot.users.identity import Identity


async def change_subscription(connection: AsyncConnection, identity: Identity, action: UserAction) -> Text:
    """Subscribes or unsubscribes the sender in the caller's transaction, and returns the reply."""
    sender = identity.sender(action.address)
    await connection.execute(delete(subscribers).where(subscribers.c.sender == sender))
    if action.name == "subscribe":
        sealed = identity.seal(Recipient(address=action.address.at(None), language=action.language))
        await connection.execute(insert(subscribers).values(sender=sender, sealed=sealed, sent_until=datetime.now(UTC)))
    return notice(action.address, action.language, f"{action.name}d")
