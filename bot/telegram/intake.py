"""Updates come in here, by polling or by webhook, and are stored before Telegram hears that they arrived.

python-telegram-bot's own loop and server confirm first, so a crash would lose messages.
"""

import asyncio
import hmac
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from aiohttp import web
from telegram import Bot, CallbackQuery
from telegram.constants import PollingLimit
from telegram.error import Conflict, RetryAfter, TelegramError

from tipline.bot.channels.messages import Incoming
from tipline.bot.conversation.notices import phrase
from tipline.bot.delivery.inbox import Inbox
from tipline.bot.telegram.errors import REVOKED, seconds_asked
from tipline.bot.telegram.updates import KINDS, parsed
from tipline.core.loops import keep_doing, log_failure

log = logging.getLogger(__name__)

ROUTE = "/webhooks/telegram"
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
QUIET_SECONDS = 1.0
TYPING_PAUSE = 0.4
"""After which an inline query counts as finished."""
LONG_POLL_SECONDS = 25
EMPTY_POLL_PAUSE = 0.05
ROOM_POLL_SECONDS = 0.1
LONGEST_ROOM_WAIT = 0.3
"""Well under `QUIET_SECONDS`, or a burst that two polls share would be answered in halves."""
LONGEST_BACKOFF = 15
PASSING_FAILURES = 2
"""So many failed polls in a row are not yet an outage."""


class TelegramIntake:
    def __init__(self, bot: Bot, inbox: Inbox, secret: str) -> None:
        self._bot = bot
        self._inbox = inbox
        self._secret = secret
        self._offset: int | None = None
        self._failures = 0
        self._error: TelegramError | None = None

    def trouble(self) -> str | None:
        """Says why polling receives nothing, if that is so."""
        lasting = self._failures > PASSING_FAILURES or isinstance(self._error, (Conflict, *REVOKED))
        return _trouble(self._error) if self._error and lasting else None

    async def poll(self) -> None:
        await keep_doing(self._poll_once, 0)

    async def webhook(self, request: web.Request) -> web.Response:
        given = request.headers.get(SECRET_HEADER, "").encode(errors="replace")
        if not hmac.compare_digest(given, self._secret.encode()):
            raise web.HTTPForbidden(text="The secret token is missing or wrong.")
        try:
            update = await request.json()
        except (ValueError, RecursionError):
            raise web.HTTPBadRequest(text="The body is not JSON.") from None
        await self._accept([update])
        return web.Response()

    async def _poll_once(self) -> float:
        asked = {"offset": self._offset, "timeout": LONG_POLL_SECONDS, "allowed_updates": KINDS}
        try:
            # Unparsed, so that one update which the library cannot read does not hold up all the others.
            updates = await self._bot.do_api_request("getUpdates", asked, read_timeout=LONG_POLL_SECONDS + 10)
        except TelegramError as error:
            if type(error) is not type(self._error):
                log.error(_trouble(error))
            self._failures, self._error = self._failures + 1, error
            return seconds_asked(error) if isinstance(error, RetryAfter) else min(self._failures, LONGEST_BACKOFF)
        if self._failures:
            log.warning("Telegram answers again.")
        self._failures, self._error = 0, None
        await self._accept(updates)
        # An offset is used only once: after an idle week ids restart, and an old one would skip new messages.
        self._offset = updates[-1]["update_id"] + 1 if updates else None
        if len(updates) == PollingLimit.MAX_LIMIT:
            await self._wait_for_room()
        return 0 if updates else EMPTY_POLL_PAUSE

    async def _wait_for_room(self) -> None:
        """Leaves a surge with Telegram while those who came first are answered. It never stops polling for long."""
        deadline = time.monotonic() + LONGEST_ROOM_WAIT
        while time.monotonic() < deadline and await self._inbox.is_crowded():  # noqa: ASYNC110
            await asyncio.sleep(ROOM_POLL_SECONDS)

    async def _accept(self, raw: Sequence[Any]) -> None:
        messages: list[Incoming] = []
        presses = []
        for fields in raw:
            try:
                update, message = parsed(fields, self._bot)
            except Exception as error:
                log.error("An update from Telegram could not be read, and was skipped.")
                log_failure(error)
            else:
                messages += [message] if message else []
                presses += [(update.callback_query, message)] if update.callback_query else []
        await self._inbox.store([one for one in messages if one.address.kind != "inline"], QUIET_SECONDS)
        await self._inbox.store([one for one in messages if one.address.kind == "inline"], TYPING_PAUSE)
        await asyncio.gather(*(self._stop_spinner(*press) for press in presses))

    async def _stop_spinner(self, press: CallbackQuery, message: Incoming | None) -> None:
        thanks = None
        if message and message.acknowledged and (command := message.command):
            thanks = phrase(message.language_hint or "en", f"thanks.{command[0]}")
        with suppress(TelegramError):
            await self._bot.answer_callback_query(press.id, thanks, read_timeout=2)


def _trouble(error: TelegramError) -> str:
    if isinstance(error, Conflict):
        return "Another program is receiving this bot's messages; stop it, or give this one its own token."
    if isinstance(error, REVOKED):
        return "Telegram no longer accepts TIPLINE_TELEGRAM_TOKEN; get a new one from @BotFather, and restart."
    if isinstance(error, RetryAfter):
        return "Telegram holds back this bot's messages (429); trying again when it allows."
    return f"Telegram does not answer ({type(error).__name__}); trying again."
