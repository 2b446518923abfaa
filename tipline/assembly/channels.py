"""Attaching each channel to the bot."""

import socket
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from aiohttp import web

from tipline.assembly.bot_settings import BotSettings
from tipline.assembly.listener import address_of
from tipline.bot.channels.channel import Channel
from tipline.bot.delivery import report_links
from tipline.bot.delivery.cards import Cards
from tipline.bot.delivery.inbox import Inbox
from tipline.bot.delivery.metrics import Metrics
from tipline.bot.delivery.outbox import Outbox
from tipline.bot.telegram import intake as telegram
from tipline.bot.telegram.channel import TelegramChannel
from tipline.bot.telegram.connection import choose_delivery, connect, publish_menu
from tipline.bot.telegram.members import Members
from tipline.bot.users.identity import Identity
from tipline.bot.users.preferences import SenderPreferences
from tipline.bot.web.channel import WebChannel
from tipline.bot.web.page import ChatPage
from tipline.core.jobs.quotas import DailyCap
from tipline.core.jobs.records import Jobs
from tipline.core.storage.database import Database


@dataclass
class Parts:
    """What the channels are attached to."""

    database: Database
    identity: Identity
    inbox: Inbox
    outbox: Outbox
    senders: SenderPreferences
    jobs: Jobs
    metrics: Metrics
    channels: dict[str, Channel]
    app: web.Application = field(default_factory=web.Application)
    addresses: list[str] = field(default_factory=list)
    troubles: list[Callable[[], str | None]] = field(default_factory=list)
    work: list[Callable[[], Coroutine[Any, Any, None]]] = field(default_factory=list)


def attach_web_chat(settings: BotSettings, parts: Parts, listener: socket.socket) -> None:
    parts.channels[WebChannel.name] = channel = WebChannel()
    ChatPage(channel, parts.inbox, parts.outbox, settings.host).add_to(parts.app)
    parts.addresses.append(f"Web chat: {address_of(listener)}")


async def attach_telegram(stack: AsyncExitStack, settings: BotSettings, parts: Parts) -> Members:
    bot = await stack.enter_async_context(connect(settings.token, str(settings.telegram_api_url).rstrip("/")))
    secret, by_webhook = parts.identity.digest("telegram webhook"), settings.telegram_mode == "webhook"
    await choose_delivery(bot, settings.public(telegram.ROUTE) if by_webhook else None, secret)
    intake = telegram.TelegramIntake(bot, parts.inbox, secret)
    if by_webhook:
        parts.app.router.add_post(telegram.ROUTE, intake.webhook)
    else:
        parts.work.append(intake.poll)
        parts.troubles.append(intake.trouble)
    parts.work.append(partial(publish_menu, bot))
    parts.channels[TelegramChannel.name] = TelegramChannel(bot, settings.telegram_rate)
    parts.addresses.append(f"Telegram: {bot.link} ({settings.telegram_mode})")
    return Members(bot)


async def attach_whatsapp(stack: AsyncExitStack, settings: BotSettings, parts: Parts, allow_hosts: str) -> None:
    # Twilio's library is slow to import, and most installations never need it.
    from twilio.request_validator import RequestValidator

    from tipline.bot.whatsapp.account import Credentials, open_account
    from tipline.bot.whatsapp.channel import WhatsAppChannel
    from tipline.bot.whatsapp.intake import ROUTE, WhatsAppIntake
    from tipline.bot.whatsapp.receipts import Receipts

    token = settings.twilio_auth_token.get_secret_value().strip() if settings.twilio_auth_token else ""
    api_url, webhook = str(settings.twilio_api_url).rstrip("/"), settings.public(ROUTE)
    credentials = Credentials(settings.twilio_account_sid.strip(), token, settings.whatsapp_sender, api_url)
    opening = open_account(credentials, settings.twilio_rate, allow_hosts.replace(",", " ").split())
    database, identity = parts.database, parts.identity
    receipts = Receipts(database, identity)
    links = report_links.ReportLinks(identity, parts.jobs, Cards(database, parts.jobs), settings.public())
    channel = WhatsAppChannel(
        await stack.enter_async_context(opening),
        identity,
        parts.senders,
        receipts,
        links,
        DailyCap(database, "paid messages", settings.daily_messages),
        webhook,
        settings.templates,
        pdf_as_link=settings.twilio_pdf == "link",
    )
    stores = (parts.inbox, parts.outbox, parts.senders, receipts)
    intake = WhatsAppIntake(database, identity, *stores, links, parts.metrics, RequestValidator(token), webhook)
    parts.app.router.add_post(ROUTE, intake.webhook)
    parts.app.router.add_get(report_links.ROUTE, links.serve)
    parts.channels[channel.name] = channel
    parts.addresses.append(f"WhatsApp: {settings.whatsapp_sender.removeprefix('whatsapp:')} (webhook {webhook})")
