"""Takes replies from the outbox to their channels."""

import asyncio
import logging
from collections.abc import Mapping

from tipline.bot.channels.channel import Channel, Refused, TryLater, Unknown, Unreachable
from tipline.bot.channels.messages import Address, Outgoing, Removal, Report, Text
from tipline.bot.conversation.notices import notice
from tipline.bot.delivery.cards import Cards
from tipline.bot.delivery.metrics import Metrics
from tipline.bot.delivery.outbox import SEND_LEASE, Delivery, Outbox
from tipline.bot.delivery.report_files import report_of
from tipline.bot.delivery.sent_messages import SentMessages
from tipline.core.jobs.job import Stage
from tipline.core.jobs.records import Jobs
from tipline.core.loops import GRACE_SECONDS, keep_doing, log_failure
from tipline.core.reports.card.eligibility import NoCard

log = logging.getLogger(__name__)

SENDS_AT_ONCE = 32
UNHURRIED_AT_ONCE = 8
"""Sends queue for their channel's rate, so a new verdict waits behind at most this many PDFs."""
SEND_SECONDS = SEND_LEASE.total_seconds() - 3
LONGEST_BACKOFF = 120
DRAIN_SECONDS = GRACE_SECONDS - 1
POLL_SECONDS = 0.5
GATHERING_SECONDS = 0.01
"""Sends that end within this time are erased, and replaced, together."""


class ReplySender:
    def __init__(
        self,
        outbox: Outbox,
        jobs: Jobs,
        cards: Cards,
        posts: SentMessages,
        channels: Mapping[str, Channel],
        metrics: Metrics,
    ) -> None:
        self._outbox = outbox
        self._jobs = jobs
        self._cards = cards
        self._posts = posts
        self._channels = channels
        self._metrics = metrics
        self._sending: dict[asyncio.Task[None], Delivery] = {}
        self._done: list[tuple[Delivery, Address | None]] = []
        self._busy: set[str] = set()

    async def run(self) -> None:
        try:
            await keep_doing(self._start_sends, POLL_SECONDS, self._outbox.changed)
        finally:
            # A send that is cut off would be repeated after the next start.
            if self._sending:
                await asyncio.wait(self._sending, timeout=DRAIN_SECONDS)
            for task in self._sending:
                task.cancel()
            await self._erase_done()

    async def _start_sends(self) -> None:
        if self._sending:
            await asyncio.wait(self._sending, timeout=GATHERING_SECONDS)
        await self._erase_done()
        if not (room := SENDS_AT_ONCE - len(self._sending)):
            return
        unhurried = UNHURRIED_AT_ONCE - sum(delivery.can_wait for delivery in self._sending.values())
        for delivery in await self._outbox.lease(room, unhurried, set(self._busy)):
            self._busy.add(delivery.sender)
            task = asyncio.create_task(self._deliver(delivery))
            self._sending[task] = delivery
            task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        del self._sending[task]
        self._outbox.changed.set()
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            log_failure(error, "Delivering a reply")

    def _free(self, sender: str) -> None:
        self._busy.discard(sender)
        self._outbox.changed.set()

    async def _deliver(self, delivery: Delivery) -> None:
        outgoing = delivery.outgoing
        channel = self._channels.get(outgoing.address.channel) if outgoing else None
        name, pause = (channel.name, channel.pause_seconds(outgoing.address)) if channel and outgoing else ("none", 0.0)
        if delivery.unsure:
            log.warning(
                "A reply is being sent again, and may arrive twice: the outcome of its last try is unknown.",
                extra={"every_time": True},
            )
            self._metrics.possible_duplicates.labels(name).inc()
        try:
            sent = await self._send(channel, outgoing)
        except Unreachable:
            outcome = "unreachable"
            await self._outbox.abandon(delivery.sender)
        except Refused as refusal:
            outcome = "refused"
            log.error("A reply was dropped: %s.", refusal)
            self._done.append((delivery, None))
        except Exception as error:
            outcome = "postponed"
            asked = error.seconds if isinstance(error, TryLater) else None
            # A wait that the platform names holds for the chat's other replies too.
            pause = max(pause, asked) if asked and asked <= LONGEST_BACKOFF else pause
            await self._postpone(delivery, error, asked)
        else:
            outcome = "sent"
            self._done.append((delivery, sent))
        finally:
            asyncio.get_running_loop().call_later(pause, self._free, delivery.sender)
        self._metrics.sends.labels(name, outcome).inc()

    async def _erase_done(self) -> None:
        """In one transaction. Until then, each row keeps its chat's next reply waiting."""
        if done := list(self._done):
            texts = [(one.outgoing, sent) for one, sent in done if sent and isinstance(one.outgoing, Text)]
            async with self._outbox.removing([delivery for delivery, _ in done]) as connection:
                await self._posts.record(connection, texts)
            del self._done[: len(done)]

    async def _postpone(self, delivery: Delivery, error: Exception, asked: float | None) -> None:
        if not isinstance(error, TryLater | TimeoutError):
            log_failure(error, "Sending a reply")
        unsure = isinstance(error, Unknown) or not isinstance(error, TryLater)
        await self._outbox.postpone(
            delivery, asked or min(2 ** (delivery.attempts - 1), LONGEST_BACKOFF), unsure=unsure
        )

    async def _send(self, channel: Channel | None, outgoing: Outgoing | None) -> Address | None:
        if outgoing is None:
            raise Refused("it was stored under another TIPLINE_SECRET")
        if channel is None:
            # It may be back after the next start.
            raise TryLater
        async with asyncio.timeout(SEND_SECONDS):
            match outgoing:
                case Text():
                    return await channel.send_text(outgoing, await self._posts.replaced_by(outgoing))
                case Report(card=True):
                    await self._send_card(channel, outgoing)
                case Report():
                    await channel.send_report(outgoing, await self._pdf(outgoing))
                case Removal():
                    await channel.remove(outgoing.address)
        return None

    async def _send_card(self, channel: Channel, report: Report) -> None:
        card = await self._cards.make(report.job_id, report.language)
        if isinstance(card, NoCard):
            await channel.send_text(notice(report.address, report.language, f"card.none.{card}"), None)
        else:
            named = report.model_copy(update={"filename": card.filename, "caption": card.caption})
            await channel.send_report(named, card.png)

    async def _pdf(self, report: Report) -> bytes:
        stage, pdf = await self._jobs.pdf_of(report.job_id)
        if stage != Stage.OVER:
            raise TryLater(1)
        if not (pdf := pdf or await report_of(self._jobs, await self._jobs.get(report.job_id))):
            raise Refused("its PDF has expired")
        return pdf
