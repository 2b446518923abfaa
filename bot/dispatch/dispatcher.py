"""Puts each finished burst through the conversation, and stores what comes of it in one transaction.

Bursts that need nothing from their channel share that transaction, so the busier the bot, the less each costs.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import chain, repeat

from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.channels.messages import Incoming, Text
from tipline.bot.conversation.emergencies import helplines, unrelated_to_emergency
from tipline.bot.conversation.notices import notice
from tipline.bot.conversation.public import summoned
from tipline.bot.conversation.respond import respond
from tipline.bot.conversation.turn import Memory, Turn, UserAction
from tipline.bot.delivery.inbox import Burst, Inbox
from tipline.bot.delivery.metrics import Metrics
from tipline.bot.delivery.outbox import Outbox
from tipline.bot.dispatch.attachment_fetcher import AttachmentFetcher
from tipline.bot.dispatch.feedback import Feedback
from tipline.bot.dispatch.verdict_replies import VerdictReplies
from tipline.bot.groups.handler import Decisions, GroupHandler
from tipline.bot.users.fair_use import FairUse
from tipline.bot.users.identity import Identity
from tipline.bot.users.preferences import SenderPreferences
from tipline.bot.users.waiting import Waiting
from tipline.core import loops
from tipline.core.domain.check import Check
from tipline.core.jobs.job import Job
from tipline.core.jobs.repeats import Repeats
from tipline.core.safety.helplines import Helplines
from tipline.core.storage.database import Database

IDLE_SECONDS = 2.0
BURSTS_APART = 8
BURSTS_TOGETHER = 200
SHORT = 4000
"""In characters."""


@dataclass
class DispatchPlan:
    """A turn, with all the data that had to be read before it can be stored."""

    last: Incoming
    memory: Memory
    turn: Turn
    group: Decisions | None = None
    known: list[Check | None] = field(default_factory=list)
    """For each request, its check if it is a repeat."""
    subjects: dict[UserAction, Job | None] = field(default_factory=dict)
    helplines: Text | None = None


@dataclass(frozen=True)
class Dispatcher:
    database: Database
    identity: Identity
    inbox: Inbox
    senders: SenderPreferences
    repeats: Repeats
    fetcher: AttachmentFetcher
    waiting: Waiting
    verdicts: VerdictReplies
    outbox: Outbox
    feedback: Feedback
    fair_use: FairUse
    group_handler: GroupHandler | None
    metrics: Metrics
    help: Helplines
    offline: bool
    _busy: dict[str, asyncio.Task[None]] = field(default_factory=dict)
    _room: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(BURSTS_APART))

    async def run(self) -> None:
        try:
            await loops.keep_doing(self._start_bursts, IDLE_SECONDS, self.inbox.changed)
        finally:
            for task in (unfinished := list(self._busy.values())):
                task.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)

    async def _start_bursts(self) -> float | None:
        busy = set(self._busy)
        ends, now = await self.inbox.burst_ends(BURSTS_TOGETHER + len(busy)), datetime.now(UTC)
        ends = {sender: end for sender, end in ends.items() if sender not in busy}
        if not (finished := [sender for sender, end in ends.items() if end <= now]):
            return (min(ends.values()) - now).total_seconds() if ends else None
        bursts = await self.inbox.bursts(finished)
        memories = await self._recall(bursts)
        self._set_apart([one for one in bursts if not _is_simple(one.messages, memories[one.sender])])
        if simple := [one for one in bursts if _is_simple(one.messages, memories[one.sender])]:
            try:
                await self._answer(simple, memories)
            except Exception:
                # So that one cannot hold up the rest. Its failure is logged when it comes again.
                self._set_apart(simple)
        return 0

    def _set_apart(self, bursts: Sequence[Burst]) -> None:
        for burst in bursts:
            self._busy[burst.sender] = asyncio.create_task(self._receive(burst))

    async def _receive(self, burst: Burst) -> None:
        """Answers one burst concurrently with others, since it may have to wait for its channel."""
        try:
            async with self._room:
                await self._answer([burst], await self._recall([burst]))
        except Exception as error:
            loops.log_failure(error)
            await asyncio.sleep(loops.PAUSE_AFTER_FAILURE)
        finally:
            del self._busy[burst.sender]
            self.inbox.changed.set()

    async def _recall(self, bursts: Sequence[Burst]) -> dict[str, Memory]:
        """Returns the Memory of each burst's author, whichever chat they wrote in."""
        authors = {one.sender: who for one in bursts if one.messages and (who := one.messages[-1].in_private)}
        keys = {sender: self.identity.sender(author) for sender, author in authors.items()}
        memories = await self.senders.recall([*keys.values()])
        return {one.sender: memories[keys[one.sender]] if one.sender in keys else Memory() for one in bursts}

    async def _answer(self, bursts: Sequence[Burst], memories: dict[str, Memory]) -> None:
        plans = {one.sender: await self._plan(one.messages, memories[one.sender]) for one in bursts if one.messages}
        await self._find_repeats([*plans.values()])
        async with self.database.writing() as connection:
            taken = await self.inbox.take(connection, bursts)
            await self._store(connection, [plan for sender, plan in plans.items() if sender in taken])
        for burst in bursts:
            for message in burst.messages if burst.sender in taken else ():
                self.metrics.messages.labels(message.address.channel).inc(message.intent is None)
        self.waiting.announce()
        self.outbox.changed.set()
        if self.group_handler and any(plan.group and plan.group.overheard for plan in plans.values()):
            self.group_handler.watch.changed.set()

    async def _find_repeats(self, plans: Sequence[DispatchPlan]) -> None:
        asked = [(plan, one) for plan in plans for one in plan.turn.requests[: self.fair_use.sender_limit]]
        found = await self.repeats.find_all([request.message for _, request in asked], offline=self.offline)
        for (plan, _), check in zip(asked, found, strict=True):
            plan.known.append(check)

    async def _plan(self, messages: list[Incoming], memory: Memory) -> DispatchPlan:
        last = messages[-1]
        plan = DispatchPlan(last, memory, Turn())
        if emergency := next((message for message in messages if message.plea), None):
            rules = await self.group_handler.groups.rules(last.address) if self.group_handler and last.group else None
            plan.turn = Turn(plan.memory)
            plan.helplines = helplines(self.help, emergency, plan.memory.language, rules.country if rules else None)
            if not (messages := unrelated_to_emergency(messages)):
                return plan
        try:
            if _is_simple(messages, memory):
                plan.turn = respond(messages, plan.memory)
            elif last.address.kind == "private":
                plan.turn = await asyncio.to_thread(respond, messages, plan.memory)
            elif last.address.kind != "group":
                plan.turn = await asyncio.to_thread(summoned, last, plan.memory.language)
            elif self.group_handler:
                plan.group = await self.group_handler.decide(messages)
                plan.turn = plan.group.turn
                plan.group.overheard = await self.fetcher.with_files(plan.group.overheard)
            plan.turn.requests = await self.fetcher.with_files(plan.turn.requests)
            plan.subjects = {action: await self.feedback.subject(action) for action in plan.turn.actions}
        except Exception as error:
            # Left in the inbox, this burst would fail for ever.
            loops.log_failure(error, "Reading a message")
            self.metrics.apologies.inc()
            apology = notice(last.address, plan.memory.language or last.language_hint or "en", "apology")
            was_asked = last.address.kind != "group" or last.command
            return DispatchPlan(
                last, memory, Turn(memory, texts=[apology] if was_asked else []), helplines=plan.helplines
            )
        return plan

    async def _store(self, connection: AsyncConnection, plans: Sequence[DispatchPlan]) -> None:
        turns = await self.fair_use.allow(connection, [(plan.turn, plan.last) for plan in plans])
        senders, memories, texts, asked = [self.identity.sender(plan.last.address) for plan in plans], {}, [], []
        for sender, plan, turn in zip(senders, plans, turns, strict=True):
            if turn.forgets:
                await self.senders.forget(connection, sender)
            if plan.last.address.kind == "private" and not (turn.forgets and turn.memory == Memory()):
                memories[sender] = Memory() if turn.forgets else plan.memory, turn.memory
            if plan.helplines and await self.fair_use.allow_helplines(connection, plan.last):
                texts.append(plan.helplines)
            texts += turn.texts
            known = chain(plan.known, repeat(None))
            asked += [(check or one.message, one.asker) for one, check in zip(turn.requests, known, strict=False)]
        await self.senders.remember(connection, memories)
        await self.outbox.release(connection, senders)
        await self.outbox.add(connection, *texts)
        for plan, turn in zip(plans, turns, strict=True):
            for action in turn.actions:
                reply = await self.feedback.perform(connection, action, plan.subjects[action])
                if not action.acknowledged:
                    await self.outbox.add(connection, reply)
        await self.waiting.add_all(connection, await self.verdicts.answer_repeats(connection, asked))
        for plan in plans:
            if self.group_handler and plan.group:
                await self.group_handler.store(connection, plan.group)


def _is_simple(messages: Sequence[Incoming], memory: Memory) -> bool:
    """Whether the burst is short private text with no file to fetch. The remembered last message counts too, since a
    bare question can refer to it."""
    contents = [*filter(None, [memory.last, *(part for one in messages for part in (one.content, one.quoted))])]
    private = all(one.address.kind == "private" for one in messages)
    return private and not any(one.attachments for one in contents) and sum(len(one.text) for one in contents) <= SHORT
