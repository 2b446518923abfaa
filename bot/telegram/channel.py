"""Sends to Telegram, within its limits."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from aiolimiter import AsyncLimiter
from telegram import Bot, InlineQueryResultsButton, InputFile
from telegram.constants import ChatAction, FloodLimit, MessageLimit, ParseMode
from telegram.error import BadRequest, ChatMigrated, TelegramError

from tipline.bot.channels.channel import Refused
from tipline.bot.channels.downloads import DownloadFailed, TooLarge, downloading, read_file_up_to, read_up_to
from tipline.bot.channels.messages import Address, AttachmentReference, Outgoing, Report, Text
from tipline.bot.channels.proxies import proxy_for
from tipline.bot.channels.splitting import split
from tipline.bot.telegram.errors import translated
from tipline.bot.telegram.markup import NO_PREVIEW, article, html, keyboard, with_addressed_commands

log = logging.getLogger(__name__)

NAME = "telegram"
TYPING_SECONDS = 3
WITHOUT_PREVIEW = NO_PREVIEW.to_dict()
INLINE_CACHE_SECONDS = 30
PAUSES = {
    "private": 1 / FloodLimit.MESSAGES_PER_SECOND_PER_CHAT,
    "group": 60 / FloodLimit.MESSAGES_PER_MINUTE_PER_GROUP,
    "guest": 1 / FloodLimit.MESSAGES_PER_SECOND_PER_CHAT,
    "inline": 0.0,
}


class TelegramChannel:
    name = NAME

    def __init__(self, bot: Bot, sends_a_second: float) -> None:
        self._bot = bot
        # Evenly spaced: a full bucket on top of the steady rate would be twice the limit in its first second.
        bucket = max(1, sends_a_second / FloodLimit.MESSAGES_PER_SECOND)
        self._rate = AsyncLimiter(bucket, bucket / sends_a_second)

    def pause_seconds(self, address: Address) -> float:
        return PAUSES[address.kind]

    def prepare(self, outgoing: Outgoing) -> list[Outgoing]:
        if not isinstance(outgoing, Text):
            return [outgoing]
        if outgoing.address.kind in ("guest", "inline"):
            # A guest may post once, so "checking" is edited into the verdict.
            return [outgoing.model_copy(update={"post": "guest"})]
        if outgoing.address.kind == "group" and outgoing.notice:
            outgoing = with_addressed_commands(outgoing, self._bot.username)
        return list(split(outgoing, MessageLimit.MAX_TEXT_LENGTH))

    async def send_text(self, text: Text, replacing: Address | None) -> Address | None:
        try:
            if replacing:
                return await self._edit(text, replacing)
            if text.address.kind == "inline":
                await self._answer_inline(text)
                return None
            return await (self._answer_as_guest(text) if text.address.kind == "guest" else self._post(text))
        except ChatMigrated as moved:
            address = Address(channel=NAME, chat=str(moved.new_chat_id), kind="group")
            return await self._post(text.model_copy(update={"address": address}))

    async def send_report(self, report: Report, file: bytes) -> None:
        method, field = ("sendPhoto", "photo") if report.card else ("sendDocument", "document")
        upload = {field: InputFile(file, report.filename), "caption": report.caption, "disable_notification": True}
        await self._send(method, _destination(report.address) | upload)

    async def remove(self, message: Address) -> None:
        with suppress(ChatMigrated), translated():
            await self._bot.delete_message(int(message.chat), int(message.message or 0))

    async def show_typing(self, address: Address) -> None:
        if address.kind in ("private", "group"):
            with suppress(TelegramError):
                await self._bot.send_chat_action(
                    int(address.chat), ChatAction.TYPING, _thread(address), read_timeout=TYPING_SECONDS
                )

    async def fetch(self, attachment: AttachmentReference, most_bytes: int) -> bytes:
        try:
            file = await self._bot.get_file(attachment.reference)
        except TelegramError as error:
            too_big = isinstance(error, BadRequest) and "too big" in error.message
            raise (TooLarge if too_big else DownloadFailed) from None
        if (file.file_size or 0) > most_bytes:
            raise TooLarge
        place = file.file_path or ""
        # A server run with --local names a file on its disk, in a folder that is named after the bot's token.
        if (path := Path(place)).is_absolute() and f"/{self._bot.id}" in place and ".." not in path.parts:
            return await asyncio.to_thread(read_file_up_to, path, most_bytes)
        # The library would read the whole file first.
        async with (
            downloading() as session,
            session.get(place, allow_redirects=False, proxy=proxy_for(place)) as response,
        ):
            return await read_up_to(response, most_bytes)

    async def _post(self, text: Text) -> Address | None:
        options = _destination(text.address) | self._look(text)
        try:
            sent = await self._send("sendMessage", options | _marked_up(text))
        except Refused:
            log.warning("Telegram refused a reply with markup; sending it as plain text.")
            sent = await self._send("sendMessage", options | {"text": text.reply.plain(), "message_thread_id": None})
        return text.address.at(str(sent["message_id"])) if sent and (text.about or text.post) else None

    async def _edit(self, text: Text, post: Address) -> Address:
        where: dict[str, Any] = {"inline_message_id": post.message}
        if post.kind != "guest":
            where = {"chat_id": int(post.chat), "message_id": int(post.message or 0)}
        await self._send("editMessageText", where | self._look(text) | _marked_up(text))
        return post

    async def _send(self, method: str, fields: dict[str, Any]) -> Any:
        """As plain JSON both ways: building the library's objects would cost more than the request."""
        async with self._sending():
            return await self._bot.do_api_request(method, fields)
        return None

    async def _answer_as_guest(self, text: Text) -> Address | None:
        sent = None
        async with self._sending():
            sent = await self._bot.answer_guest_query(text.address.chat, article(text, self._bot.link))
        return text.address.at(sent.inline_message_id) if sent else None

    async def _answer_inline(self, text: Text) -> None:
        """A verdict is a result to post. Anything else is a line above the results, which opens the private chat."""
        results = [article(text, self._bot.link)] if text.about else []
        line = None if results else InlineQueryResultsButton(text.reply.plain(), start_parameter="start")
        with translated():
            await self._bot.answer_inline_query(
                text.address.message or "", results, INLINE_CACHE_SECONDS, is_personal=True, button=line
            )

    def _look(self, text: Text) -> dict[str, Any]:
        return {"link_preview_options": WITHOUT_PREVIEW, "reply_markup": keyboard(text.buttons, self._bot.link)}

    @asynccontextmanager
    async def _sending(self) -> AsyncIterator[None]:
        await self._rate.acquire()
        with translated():
            yield


def _marked_up(text: Text) -> dict[str, Any]:
    return {"text": html(text.reply), "parse_mode": ParseMode.HTML}


def _destination(address: Address) -> dict[str, Any]:
    original = {"message_id": int(address.message), "allow_sending_without_reply": True} if address.message else None
    return {"chat_id": int(address.chat), "message_thread_id": _thread(address), "reply_parameters": original}


def _thread(address: Address) -> int | None:
    return int(address.thread) if address.thread else None
