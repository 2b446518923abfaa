"""What Telegram says of a group's members. Each question raises TryLater if it goes unanswered."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from telegram import Bot, ChatMember
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from tipline.bot.channels.channel import TryLater
from tipline.bot.channels.messages import Address
from tipline.bot.telegram.errors import seconds_asked

Answer = TypeVar("Answer")

TRIES = 3
ANSWER_SECONDS = 3
LONGEST_WAIT = 3


class Members:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot

    async def is_admin(self, group: Address, person: str) -> bool:
        """By the list of admins, since getChatMember may not know other people unless the bot is an admin."""
        admins = await _ask(lambda: self._bot.get_chat_administrators(group.chat, read_timeout=ANSWER_SECONDS))
        if admins is None:
            raise TryLater
        return any(str(one.user.id) == person for one in admins)

    async def hears_everything(self, group: Address) -> bool:
        """Privacy mode can be changed while we run, and never applies to an admin."""
        me = await _ask(lambda: self._bot.get_me(read_timeout=ANSWER_SECONDS))
        if me and me.can_read_all_group_messages:
            return True
        member = await _ask(lambda: self._bot.get_chat_member(group.chat, self._bot.id, read_timeout=ANSWER_SECONDS))
        return member is not None and member.status in (ChatMember.ADMINISTRATOR, ChatMember.OWNER)

    async def moderators(self, group: Address) -> list[Address]:
        """The private chats of the admins who are people."""
        admins = await _ask(lambda: self._bot.get_chat_administrators(group.chat, read_timeout=ANSWER_SECONDS))
        return [Address(channel=group.channel, chat=str(one.user.id)) for one in admins or () if not one.user.is_bot]


async def _ask(question: Callable[[], Awaitable[Answer]]) -> Answer | None:
    """None where Telegram knows no such member or group."""
    for _ in range(TRIES):
        try:
            return await question()
        except (BadRequest, Forbidden, ChatMigrated):
            return None
        except TelegramError as error:
            pause = seconds_asked(error) if isinstance(error, RetryAfter) else 0.3
            if pause > LONGEST_WAIT:
                break
            await asyncio.sleep(pause)
    raise TryLater
