"""What is taken out of a message before it is stored: secrets, and the words of someone in danger."""

from collections.abc import Sequence
from hashlib import sha256

from tipline.bot.channels.messages import Content, Incoming, Text
from tipline.core.domain.message import MAX_CHARACTERS
from tipline.core.reports.reply import compose_reply
from tipline.core.safety.helplines import Helplines, emergency_in
from tipline.core.text.cleaning import clean
from tipline.core.text.language import Language
from tipline.core.text.masking import without_secrets


def screened(message: Incoming) -> Incoming:
    """Masks codes and card numbers. If the message reports an emergency, removes its text and flags it for a helpline
    reply.

    A group that is only watched gets no answer: the words were not said to us, and a reply would expose them.
    """
    content, quoted = _masked(message.content), message.quoted and _masked(message.quoted)
    texts = (clean(one.text[:MAX_CHARACTERS].strip()) for one in (content, quoted) if one)
    emergency = next(filter(None, map(emergency_in, texts)), None)
    if emergency is None and (content, quoted) == (message.content, message.quoted):
        return message
    # A channel's key for a delivery may hold its text.
    key = sha256(message.key.encode(errors="replace")).hexdigest()
    message = message.model_copy(update={"key": key, "content": content, "quoted": quoted})
    if emergency is None:
        return message
    command = message.command
    if message.address.kind != "group" or (command and command[0] == "check"):
        content = Content(text="/check" if command else "")
        return message.model_copy(update={"content": content, "quoted": None, "plea": emergency})
    content = Content(text=f"/{command[0]}" if command else "")
    return message.model_copy(update={"content": content, "quoted": message.quoted and Content()})


def _masked(content: Content) -> Content:
    """A text over the limit is refused unread."""
    text = content.text
    return content.model_copy(update={"text": without_secrets(text[:MAX_CHARACTERS]) + text[MAX_CHARACTERS:]})


def unrelated_to_emergency(messages: Sequence[Incoming]) -> list[Incoming]:
    """Returns the forwards and commands in a burst that holds an emergency, to be answered as usual. Other typed
    text counts as part of the emergency."""
    return [message for message in messages if not message.plea and (message.forwarded or message.command)]


def helplines(help: Helplines, message: Incoming, chosen: Language | None, country: str | None) -> Text:
    assert message.plea is not None
    check = help.answer(message.plea, chosen, country)
    return Text(address=message.address, language=check.language, reply=compose_reply(check), urgent=True)
