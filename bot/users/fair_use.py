"""How much one sender, and one group, may ask in an hour."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import accumulate

from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.channels.messages import Address, Incoming
from tipline.bot.conversation.notices import notice
from tipline.bot.conversation.turn import Turn, UserAction
from tipline.bot.users.identity import Identity
from tipline.core.domain.message import Attachment, Message
from tipline.core.jobs.quotas import take, take_each

PERIOD = timedelta(hours=1)
TOLD_EVERY = timedelta(minutes=1)
ALWAYS_TOLD = ("web",)
"""The channels on which a reply costs nothing, so that no refused message need go unanswered."""
# Typing one inline question makes several queries.
INLINE_QUERIES_A_CHECK = 5
HELPLINES_AN_HOUR = 60
BYTES_A_CHECK = {"audio": 120_000, "video": 1_000_000}
"""A recording is charged by its size, since the bot does not decode it. 120 kB is a minute of speech at 16 kbit/s."""
MOST_CHECKS_A_FILE = 10


@dataclass(frozen=True)
class FairUse:
    identity: Identity
    sender_limit: int
    group_limit: int

    async def allow(self, connection: AsyncConnection, turns: Sequence[tuple[Turn, Incoming]]) -> list[Turn]:
        """Cuts each turn, no two of one chat, down to what is left. Checks and other replies are counted apart."""
        messages = [message for _, message in turns]
        costs = [[cost(request.message) for request in turn.requests] for turn, _ in turns]
        granted_costs = await self._granted(connection, messages, "checks", [*map(sum, costs)])
        checks = [*map(_admitted, costs, granted_costs)]
        said = [0 if _is_free(turn) else len(turn.texts) + len(_spoken(turn)) for turn, _ in turns]
        replies = await self._granted(connection, messages, "replies", said)
        return [
            turn if _is_free(turn) else await self._cut(connection, turn, message, *granted)
            for (turn, message), *granted in zip(turns, checks, replies, strict=True)
        ]

    async def _cut(
        self, connection: AsyncConnection, turn: Turn, message: Incoming, requests: int, replies: int
    ) -> Turn:
        spoken = _spoken(turn)
        dropped = spoken[max(0, replies - len(turn.texts)) :]
        languages = [
            *(request.asker.language for request in turn.requests[requests:]),
            *(text.language for text in turn.texts[replies:]),
            *(action.language for action in dropped),
        ]
        texts, chat = turn.texts[:replies], self.identity.sender(message.address)
        told, always = self.identity.digest("told", chat), message.address.channel in ALWAYS_TOLD
        if languages and (always or await take(connection, told, 1, 1, _after(TOLD_EVERY))):
            texts.append(notice(message.address, languages[0], "too_many"))
        actions = [action for action in turn.actions if action not in dropped]
        # A refused message has not been triaged, and may hold words that must not be kept.
        memory = replace(turn.memory, last=None) if requests < len(turn.requests) else turn.memory
        return replace(turn, memory=memory, requests=turn.requests[:requests], texts=texts, actions=actions)

    async def allow_helplines(self, connection: AsyncConnection, message: Incoming) -> bool:
        """No limit that a person could reach applies. This one stops a script from running up the bill."""
        key = self.identity.digest("helplines", self.identity.sender(message.in_private or message.address))
        return bool(await take(connection, key, 1, HELPLINES_AN_HOUR, _after(PERIOD)))

    async def _granted(
        self, connection: AsyncConnection, messages: Sequence[Incoming], what: str, wanted: list[int]
    ) -> list[int]:
        for allowance in (self._of_sender, self._of_group):
            keys, asked = {}, {}
            for place, message in enumerate(messages):
                if wanted[place] and (found := allowance(message)):
                    keys[place] = self.identity.digest("allowance", what, self.identity.sender(found[0]))
                    asked[keys[place]] = wanted[place], found[1]
            granted = await take_each(connection, asked, _after(PERIOD))
            wanted = [granted[keys[place]] if place in keys else count for place, count in enumerate(wanted)]
        return wanted

    def _of_sender(self, message: Incoming) -> tuple[Address, int] | None:
        if message.address.kind == "inline":
            return message.address, self.sender_limit * INLINE_QUERIES_A_CHECK
        return (person, self.sender_limit) if (person := message.in_private) else None

    def _of_group(self, message: Incoming) -> tuple[Address, int] | None:
        return (message.address, self.group_limit) if message.address.kind == "group" else None


def cost(message: Message) -> int:
    """How many checks a message counts as: one for text, and otherwise what its files cost."""
    return max(1, sum(_file_cost(file) for file in message.attachments if file.data))


def _file_cost(file: Attachment) -> int:
    return 1 if file.kind == "image" else min(1 + len(file.data) // BYTES_A_CHECK[file.kind], MOST_CHECKS_A_FILE)


def _admitted(costs: Sequence[int], granted: int) -> int:
    """How many messages are checked. The last may cost more than is left, or a low limit would bar it for ever."""
    return sum(spent < granted for spent in accumulate([0, *costs][:-1]))


def _is_free(turn: Turn) -> bool:
    return turn.forgets and not turn.requests


def _spoken(turn: Turn) -> list[UserAction]:
    return [action for action in turn.actions if not action.acknowledged]


def _after(period: timedelta) -> datetime:
    return datetime.now(UTC) + period
