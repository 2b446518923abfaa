"""The bot: its channels, its routes, and the loops that take a message from the inbox to its reply."""

import asyncio
import socket
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

from tipline.assembly.bot_settings import BotSettings
from tipline.assembly.channels import Parts, attach_telegram, attach_web_chat, attach_whatsapp
from tipline.assembly.desk import attach_desk
from tipline.assembly.desk_settings import WeekSettings
from tipline.assembly.listener import serving
from tipline.assembly.safety import load_helplines
from tipline.assembly.secret import load_secret
from tipline.bot.channels.channel import Channel
from tipline.bot.delivery.cards import Cards
from tipline.bot.delivery.inbox import Inbox
from tipline.bot.delivery.metrics import Metrics
from tipline.bot.delivery.outbox import Outbox
from tipline.bot.delivery.sender import ReplySender
from tipline.bot.delivery.sent_messages import SentMessages
from tipline.bot.dispatch.attachment_fetcher import AttachmentFetcher
from tipline.bot.dispatch.desk_requests import DeskRequests
from tipline.bot.dispatch.dispatcher import Dispatcher
from tipline.bot.dispatch.feedback import Feedback
from tipline.bot.dispatch.job_replies import JobReplies
from tipline.bot.dispatch.rechecks import Rechecks
from tipline.bot.dispatch.verdict_replies import VerdictReplies
from tipline.bot.groups.handler import GroupHandler
from tipline.bot.groups.records import Groups
from tipline.bot.groups.watch import Watch
from tipline.bot.telegram.members import Members
from tipline.bot.users.fair_use import FairUse
from tipline.bot.users.follows import Follows
from tipline.bot.users.identity import Identity
from tipline.bot.users.preferences import SenderPreferences
from tipline.bot.users.retention import purge
from tipline.bot.users.sighting_counter import SightingCounter
from tipline.bot.users.waiting import Waiting
from tipline.bot.web.fonts import add_fonts
from tipline.bot.web.status import Status
from tipline.core.jobs.queue import Queue
from tipline.core.jobs.records import Jobs
from tipline.core.jobs.repeats import Repeats
from tipline.core.loops import alongside, keep_doing
from tipline.core.safety.helplines import emergency_in
from tipline.core.storage.database import Database
from tipline.core.text.cleaning import clean
from tipline.settings import Settings

SWEEP_SECONDS = 2
PURGE_SECONDS = 600
SCRUB_SECONDS = 3


@asynccontextmanager
async def running_bot(
    installation: Settings, settings: BotSettings, listener: socket.socket, database: Database, queue: Queue | None
) -> AsyncIterator[Parts]:
    """With no queue, the workers find its jobs in SQL."""
    # Its first use compiles the cues, for which no webhook should wait.
    await asyncio.to_thread(emergency_in, clean("I am fine. Help is at hand."))
    parts = _parts(database, Identity(load_secret(installation)))
    status = Status(database, queue, parts.outbox, parts.metrics, bool(settings.public_url), parts.troubles)
    parts.app.router.add_get("/healthz", status.health)
    parts.app.router.add_get("/metrics", status.figures)
    add_fonts(parts.app)
    if not settings.public_url:
        attach_web_chat(settings, parts, listener)
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(database.sharing_secret(parts.identity.digest))
        members = await attach_telegram(stack, settings, parts) if settings.token else None
        if settings.twilio_account_sid:
            await attach_whatsapp(stack, settings, parts, installation.allow_hosts)
        if not parts.addresses:
            parts.addresses.append("No channel is on: the web chat is off once TIPLINE_PUBLIC_URL is set.")
        waiting = Waiting(parts.identity, parts.jobs)
        attach_desk(settings, parts, waiting, listener, offline=installation.offline)
        await stack.enter_async_context(serving(parts.app, listener))
        loops = _loops(parts, settings, members, queue, waiting, offline=installation.offline)
        await stack.enter_async_context(alongside(*loops, *(start() for start in parts.work)))
        yield parts


def _parts(database: Database, identity: Identity) -> Parts:
    channels: dict[str, Channel] = {}
    stores = (Inbox(database, identity), Outbox(database, identity, channels), SenderPreferences(database, identity))
    return Parts(database, identity, *stores, Jobs(database), Metrics(), channels)


def _loops(
    parts: Parts,
    settings: BotSettings,
    members: Members | None,
    queue: Queue | None,
    waiting: Waiting,
    *,
    offline: bool,
) -> list[Coroutine[Any, Any, None]]:
    database, identity, jobs, outbox, metrics = parts.database, parts.identity, parts.jobs, parts.outbox, parts.metrics
    helplines = load_helplines()
    retention, repeats = timedelta(days=settings.retention_days), Repeats(database, helplines.country)
    posts, groups = SentMessages(database, identity, retention), Groups(database, identity)
    follows = Follows(identity, waiting, retention)
    group_handler, counter = None, SightingCounter(identity, WeekSettings.load().schedule)
    if members:
        group_handler = GroupHandler(
            groups,
            members,
            Watch(database, identity, jobs, groups, members, waiting, counter, outbox),
            posts,
            jobs,
            outbox,
        )
    verdicts = VerdictReplies(identity, jobs, outbox, parts.senders, follows, groups, metrics, counter)
    dispatcher = Dispatcher(
        database,
        identity,
        parts.inbox,
        parts.senders,
        repeats,
        AttachmentFetcher(parts.channels),
        waiting,
        verdicts,
        outbox,
        Feedback(identity, jobs, posts, follows, DeskRequests(identity, settings.support_contact.strip(), retention)),
        FairUse(identity, settings.sender_limit, settings.group_limit),
        group_handler,
        metrics,
        helplines,
        offline,
    )
    return [
        dispatcher.run(),
        JobReplies(database, identity, waiting, parts.inbox, outbox, verdicts, parts.channels).run(),
        ReplySender(outbox, jobs, Cards(database, jobs), posts, parts.channels, metrics).run(),
        Rechecks(database, identity, jobs, repeats, follows, waiting).run(),
        keep_doing(lambda: purge(database, datetime.now(UTC), retention), PURGE_SECONDS),
        keep_doing(database.scrub, SCRUB_SECONDS),
        *([group_handler.watch.run()] if group_handler else []),
        *([keep_doing(queue.sweep, SWEEP_SECONDS, waiting.queued)] if queue else []),
    ]
