"""Telegram's updates in the conversation's terms."""

import re
from datetime import timedelta
from typing import Any

from telegram import Bot, CallbackQuery, Chat, InlineQuery, Message, Update, User

from tipline.bot.channels.messages import Address, Content, Group, Incoming
from tipline.bot.conversation.commands import VOTES
from tipline.bot.telegram import contents
from tipline.bot.telegram.channel import NAME
from tipline.bot.telegram.group_updates import CHECK, as_guest, in_group, membership
from tipline.core.loops import log_failure

KINDS = ("message", "edited_message", "callback_query", "inline_query", "guest_message", "my_chat_member")
# Later, the inbox may have forgotten the original, and so could not tell an edit that changed nothing.
EDITS_COUNT_FOR = timedelta(days=1)
OPENED_BY_BUTTON = re.compile(r"/start (pdf|card|follow)_([0-9a-f]{32})")
ENVELOPE = ("message_id", "date", "chat", "from", "message_thread_id", "is_topic_message")


def parsed(fields: Any, bot: Bot) -> tuple[Update, Incoming | None]:
    """A message whose contents are in a shape that we cannot read is kept without them, so that it is answered."""
    try:
        update = Update.de_json(fields, bot)
        return update, incoming(update, bot.bot)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        log_failure(error)
        envelope = {name: value for name, value in fields["message"].items() if name in ENVELOPE}
        update = Update(fields["update_id"], Message.de_json(envelope, bot))
        return update, incoming(update, bot.bot)


def incoming(update: Update, me: User) -> Incoming | None:
    """None for what needs no answer."""
    if update.callback_query:
        return _pressed(update.callback_query)
    if update.inline_query:
        return _typed(update.inline_query)
    if update.guest_message:
        return as_guest(update.guest_message, me)
    if update.my_chat_member:
        return membership(update.my_chat_member)
    message = update.message or update.edited_message
    if message is None or (message.edit_date and message.edit_date - message.date > EDITS_COUNT_FOR):
        return None
    if message.chat.type != Chat.PRIVATE:
        return in_group(message, me)
    written = contents.written(message, me)
    if written and (opened := OPENED_BY_BUTTON.fullmatch(written.content.text)):
        return written.model_copy(update={"content": Content(text=f"/{opened[1]} {opened[2]}")})
    return written


def _pressed(press: CallbackQuery) -> Incoming | None:
    shown, presser = press.message, Address(channel=NAME, chat=str(press.from_user.id))
    pressed = Incoming(
        address=presser,
        key=f"press {press.id}",
        content=Content(text=contents.well_formed(press.data or "")),
        language_hint=contents.language(press.from_user),
    )
    if (command := pressed.command) is None:
        return None
    if command[0] in VOTES:
        # A vote is the presser's own, wherever the button is, and the others are not told of it.
        return pressed.model_copy(update={"acknowledged": True})
    if shown is None:
        return None
    address = contents.address(shown) if isinstance(shown, Message) else contents.chat_address(shown.chat)
    group = Group(title=contents.well_formed(shown.chat.title or ""), for_us=True) if address.kind == "group" else None
    return pressed.model_copy(update={"address": address, "author": presser.chat, "group": group})


def _typed(query: InlineQuery) -> Incoming:
    return Incoming(
        address=Address(channel=NAME, chat=f"inline {query.from_user.id}", kind="inline", message=query.id),
        key=query.id,
        content=CHECK,
        author=str(query.from_user.id),
        quoted=Content(text=contents.well_formed(query.query)),
        language_hint=contents.language(query.from_user),
    )
