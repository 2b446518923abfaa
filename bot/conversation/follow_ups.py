"""Follow-ups in the sender's own words.

A short typed message goes to the worker like any other. If the worker finds that it is said to us, it comes back
through the inbox with its `intent`, and is answered here.
"""

from dataclasses import replace

from tipline.bot.channels.messages import Content, Incoming
from tipline.bot.conversation.commands import language_named
from tipline.bot.conversation.person import TO_THE_DESK
from tipline.bot.conversation.turn import Asker, Memory
from tipline.core.domain.message import LONGEST_FOLLOW_UP
from tipline.core.reports.follow_up_answers import FOLLOW_UPS

Command = tuple[str, str]
CHECK = ("check", "")
ALWAYS_ANSWERED = ("person", "forget", "help")


def if_follow_up(message: Incoming, subject: Content | None) -> Incoming | None:
    """The message as it would come back, with the subject that it would have displaced. None if it cannot be one."""
    content = message.content
    if message.forwarded or message.intent or content.media or len(content.text) > LONGEST_FOLLOW_UP:
        return None
    return message.model_copy(update={"key": f"{message.key} again", "subject": subject})


def understood(asker: Asker, intent: str | None) -> Incoming | None:
    """Beside a forward, a question is about that forward, and its verdict is the answer."""
    if (
        intent is None
        or asker.said is None
        or (asker.aside and intent not in ALWAYS_ANSWERED and not language_named(intent))
    ):
        return None
    return asker.said.model_copy(update={"intent": intent})


def with_subject_restored(memory: Memory, message: Incoming) -> Memory:
    return replace(memory, last=message.subject) if message.intent and memory.last == message.content else memory


def commands_for(message: Incoming, memory: Memory) -> list[Command]:
    """The commands that a follow-up stands for."""
    intent = message.intent or ""
    if language := language_named(intent):
        # The last answer is given again, in the new language.
        return [("language", language), *([CHECK] if memory.last else [])]
    if intent in FOLLOW_UPS and (message.quoted or (memory.waiting and not memory.last_job)):
        # It is about a message that has no verdict yet.
        return [CHECK]
    return [("erase" if intent == "forget" else intent, message.content.text if intent in TO_THE_DESK else "")]
