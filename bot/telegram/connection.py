"""Signing in to Telegram, and telling it where to deliver and what the menu holds."""

import asyncio
import logging
import warnings
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from itertools import product

from telegram import Bot, BotCommand, BotCommandScopeAllChatAdministrators, BotCommandScopeAllGroupChats
from telegram.error import BadRequest, InvalidToken, RetryAfter, TelegramError
from telegram.warnings import PTBUserWarning

from tipline.bot.conversation.commands import COMMANDS
from tipline.bot.conversation.notices import phrase
from tipline.bot.telegram.errors import seconds_asked
from tipline.bot.telegram.transport import Transport
from tipline.bot.telegram.updates import KINDS
from tipline.core.errors import TiplineError
from tipline.core.text.language import LANGUAGES

log = logging.getLogger(__name__)

TRIES = 3
GROUP_COMMANDS = ("check", "help", "privacy")
MENUS = (
    (BotCommandScopeAllGroupChats(), GROUP_COMMANDS),
    (
        BotCommandScopeAllChatAdministrators(),
        (*GROUP_COMMANDS, "settings", "country", "scams", "week", "mute", "unmute", "delete"),
    ),
    (None, COMMANDS),
)


@asynccontextmanager
async def connect(token: str, api_url: str) -> AsyncIterator[Bot]:
    # The library logs addresses, which hold the token, and whole messages.
    logging.getLogger("telegram").setLevel(logging.WARNING)
    warnings.filterwarnings("ignore", "Please use 'Bot.|.*`retry_after`", PTBUserWarning)
    request = Transport(api_url)
    bot = Bot(
        token,
        base_url=f"{api_url}/bot",
        base_file_url=f"{api_url}/file/bot",
        request=request,
        get_updates_request=request,
    )
    try:
        await _insist(bot.initialize)
        yield bot
    finally:
        await bot.shutdown()


async def choose_delivery(bot: Bot, webhook_url: str | None, secret: str) -> None:
    """Messages that came while we were away are kept either way."""
    if webhook_url is None:
        await _insist(bot.delete_webhook)
    else:
        await _insist(lambda: bot.set_webhook(webhook_url, allowed_updates=KINDS, secret_token=secret))


async def publish_menu(bot: Bot) -> None:
    """English is also the menu of everyone whose app is in some other language."""
    for (scope, names), code in product(MENUS, (None, *LANGUAGES)):
        menu = [BotCommand(name, phrase(code or "en", f"menu.{name}")) for name in names]
        try:
            await bot.set_my_commands(menu, scope, language_code=code)
        except TelegramError as error:
            log.warning("Telegram did not take the command menu (%s); commands still work.", type(error).__name__)
            return


async def _insist(call: Callable[[], Awaitable[object]]) -> None:
    for attempt in range(1, TRIES + 1):
        try:
            await call()
        except InvalidToken:
            raise TiplineError("Telegram rejected TIPLINE_TELEGRAM_TOKEN; copy it again from @BotFather.") from None
        except BadRequest as error:
            raise TiplineError(f"Telegram refused the set-up ({error.message}); check TIPLINE_PUBLIC_URL.") from None
        except TelegramError as error:
            if attempt == TRIES:
                raise TiplineError(
                    "Cannot reach Telegram; check the connection, and TIPLINE_TELEGRAM_API_URL if it is set."
                ) from None
            await asyncio.sleep(seconds_asked(error) if isinstance(error, RetryAfter) else attempt / 2)
        else:
            return
