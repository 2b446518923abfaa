"""What happens in a Telegram group, in the conversation's terms. Every way to summon the bot becomes /check."""

import re

from telegram import Chat, ChatMember, ChatMemberRestricted, ChatMemberUpdated, Message, User

from tipline.bot.channels.messages import Address, Content, Group, Incoming
from tipline.bot.conversation.message_kinds import Sort, read
from tipline.bot.telegram import contents
from tipline.bot.telegram.channel import NAME
from tipline.core.text.folding import words

CHECK = Content(text="/check")
COMMAND = re.compile(r"\s*/(\w+)(?:@(\w+))?(?!\S)")
FEWEST_WORDS_OF_A_CLAIM = 3


def in_group(message: Message, me: User) -> Incoming | None:
    if message.migrate_to_chat_id or message.migrate_from_chat_id:
        return _upgrade(message)
    if message.left_chat_member == me:
        return _event(message.chat.id, f"left {message.message_id}", Group(event="removed"))
    written = contents.written(message, me)
    # An inline result of ours is posted in its sender's name, and quotes the rumour.
    if written is None or message.via_bot == me:
        return None
    command = None if written.forwarded else COMMAND.match(written.content.text)
    named = (command[2] or "").lower() if command else ""
    if named and named != (me.username or "").lower():
        return None
    group = Group(
        title=contents.well_formed(message.chat.title or ""),
        link=message.link,
        anonymous_admin=message.sender_chat == message.chat,
        for_us=bool(named or (written.quoted_id and written.quoted is None)),
    )
    author = None if message.sender_chat or message.from_user is None else str(message.from_user.id)
    written = written.model_copy(update={"group": group, "author": author})
    if command:
        return _check(written, written.content.text[command.end() :]) if command[1].lower() == "check" else written
    rest, mentions = _without_mention(written, me)
    return _summons(written, rest) if mentions and not written.forwarded else written


def as_guest(message: Message, me: User) -> Incoming | None:
    """The chat's id may be another chat's too, so only the query says where the answer goes."""
    written = contents.written(message, me)
    if written is None or not message.guest_query_id:
        return None
    address = Address(channel=NAME, chat=message.guest_query_id, kind="guest")
    author = message.from_user and str(message.from_user.id)
    return _summons(written, _without_mention(written, me)[0]).model_copy(update={"address": address, "author": author})


def membership(change: ChatMemberUpdated) -> Incoming | None:
    was_in, is_in = _is_in(change.old_chat_member), _is_in(change.new_chat_member)
    if change.chat.type not in (Chat.GROUP, Chat.SUPERGROUP) or was_in == is_in:
        return None
    group = Group(event="joined" if is_in else "removed")
    event = _event(change.chat.id, f"{group.event} {change.date.timestamp()}", group)
    return event.model_copy(update={"language_hint": contents.language(change.from_user)})


def _check(written: Incoming, rest: str) -> Incoming:
    """As in a private chat, a claim after /check comes before the message that it answers. "/check this" has none."""
    if written.quoted and len(words(rest)) >= FEWEST_WORDS_OF_A_CLAIM and read(Content(text=rest)).sort == Sort.RUMOUR:
        written = written.model_copy(update={"quoted": None})
    return _summons(written, rest)


def _summons(written: Incoming, rest: str) -> Incoming:
    """It is about the message that it answers, else about its own words."""
    changes: dict[str, object] = {"content": CHECK, "album": None, "continues_with": None, "forwarded": False}
    if written.quoted is None:
        changes |= {"quoted": written.content.model_copy(update={"text": rest.strip()}), "quoted_id": None}
    return written.model_copy(update=changes)


def _without_mention(written: Incoming, me: User) -> tuple[str, int]:
    return re.subn(rf"(?<![\w/])@{me.username}\b[,:]?", "", written.content.text, flags=re.IGNORECASE)


def _upgrade(message: Message) -> Incoming:
    group = Group(event="upgraded", former_chat=str(message.migrate_from_chat_id or message.chat.id))
    return _event(message.migrate_to_chat_id or message.chat.id, "upgraded", group)


def _event(chat: int, key: str, group: Group) -> Incoming:
    return Incoming(address=Address(channel=NAME, chat=str(chat), kind="group"), key=key, group=group)


def _is_in(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return member.is_member
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)
