"""The bot: its channels, its routes, and the loops that take a message from the inbox to its reply."""

import asyncio
import socket
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

from bot.answers import Answers
from bot.channel import Channel
from bot.counter import Counter
from bot.courier import Courier
from bot.fair_use import FairUse
from bot.feedback import Feedback
from bot.fetching import Fetcher
from bot.follows import Follows
from bot.fonts import add_fonts
from bot.groups.hosting import Hosting
from bot.groups.records import Groups
from bot.groups.watch import Watch
from bot.identity import Identity
from bot.inbox import Inbox
from bot.metrics import Metrics
from bot.outbox import Outbox
from bot.posts import Posts
from bot.reception import Reception
from bot.rechecks import Rechecks
from bot.retention import purge
from bot.senders import Senders
from bot.status import Status
from bot.telegram.members import Members
from bot.waiting import Waiting
from core.jobs.loops import alongside, keep_doing
from core.jobs.queue import Queue
from core.jobs.records import Jobs
from core.reading.cleaning import clean
from core.repeats import Repeats
from core.safety.help import plea_in
from core.storage.database import Database
from tipline.assembly.bot_settings import BotSettings
from tipline.assembly.channels import Parts, attach_telegram, attach_web_chat, attach_whatsapp
from tipline.assembly.desk import attach_desk
from tipline.assembly.desk_settings import WeekSettings
from tipline.assembly.listener import serving
from tipline.assembly.safety import load_help
from tipline.assembly.secret import load_secret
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
    await asyncio.to_thread(plea_in, clean("I am fine. Help is at hand."))
    parts = _parts(database, Identity(load_secret(installation)))
    status = Status(database, queue, parts.outbox, parts.metrics, public=bool(settings.public_url))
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
    stores = (Inbox(database, identity), Outbox(database, identity, channels), Senders(database, identity))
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
    helplines = load_help()
    retention, repeats = timedelta(days=settings.retention_days), Repeats(database, helplines.country)
    posts, groups = Posts(database, identity, retention), Groups(database, identity)
    follows = Follows(identity, waiting, retention)
    hosting, counter = None, Counter(identity, WeekSettings.load().schedule)
    if members:
        hosting = Hosting(
            groups, members, Watch(database, identity, jobs, groups, members, waiting, counter), posts, jobs, outbox
        )
    reception = Reception(
        database,
        identity,
        parts.inbox,
        parts.senders,
        repeats,
        Fetcher(parts.channels),
        waiting,
        outbox,
        Feedback(identity, jobs, posts, follows),
        FairUse(identity, settings.sender_limit, settings.group_limit),
        hosting,
        metrics,
        helplines,
        offline,
    )
    return [
        reception.run(),
        Answers(
            database, identity, waiting, outbox, parts.senders, follows, groups, parts.channels, metrics, counter
        ).run(),
        Courier(outbox, jobs, posts, parts.channels, metrics).run(),
        Rechecks(database, identity, jobs, repeats, follows, waiting).run(),
        keep_doing(lambda: purge(database, datetime.now(UTC), retention), PURGE_SECONDS),
        keep_doing(database.scrub, SCRUB_SECONDS),
        *([hosting.watch.run()] if hosting else []),
        *([keep_doing(queue.sweep, SWEEP_SECONDS, waiting.queued)] if queue else []),
    ]
