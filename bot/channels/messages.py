"""What passes between a channel and the conversation, in no channel's terms."""

import re
from typing import Annotated, Literal

from pydantic import Field, RootModel

from tipline.core.reports.rich_text import Reply
from tipline.core.safety.helplines import Emergency
from tipline.core.text.language import Language
from tipline.core.value import Value

Media = Literal["photo", "video", "audio", "file", "sticker", "other"]
COMMAND = re.compile(r"/([A-Za-z0-9_]{1,32})(?:@\w+)?(?:[\s:]+(.*))?", re.DOTALL)


class Address(Value):
    """Where a reply goes. Only the channel can read its parts."""

    channel: str
    chat: str
    kind: Literal["private", "group", "guest", "inline"] = "private"
    """A guest is summoned to a chat for one message. An inline answer is shown while its asker types."""
    thread: str | None = None
    message: str | None = None
    """The message that the reply answers."""
    heard_at: float = 0.0
    """When that message came, on a channel that takes replies for a limited time."""

    def at(self, message: str | None) -> "Address":
        return self.model_copy(update={"message": message})


class AttachmentReference(Value):
    """A file that the channel holds, and gives to `Channel.fetch`."""

    reference: str
    media_type: str
    """As the sender's app declared it."""


class Content(Value):
    """The words that someone sent, and what they came with."""

    text: str = ""
    links: tuple[str, ...] = ()
    """Addresses that were hidden behind words."""
    media: Media | None = None
    attachments: tuple[AttachmentReference, ...] = ()


class Group(Value):
    """What is known of a message that was written in a group."""

    title: str = ""
    link: str | None = None
    """To the message."""
    anonymous_admin: bool = False
    for_us: bool = False
    """It names this bot, or answers it. Other commands may be meant for another."""
    event: Literal["joined", "removed", "upgraded"] | None = None
    former_chat: str | None = None
    """Before the upgrade."""


class Incoming(Value):
    address: Address
    key: str
    """The same when the channel delivers this again."""
    content: Content = Content()
    author: str | None = None
    """The private chat of whoever wrote it somewhere else; None for one who writes as a group or a channel."""
    quoted: Content | None = None
    """The sender's own earlier message, or someone else's, to which this one replies."""
    quoted_id: str | None = None
    """Set for a reply to one of ours too, which has no `quoted`. A quote from another chat has no id."""
    forwarded: bool = False
    album: str | None = None
    written_at: float = 0.0
    """In seconds; of the original, for a forward. The parts of a long message share it."""
    continues_with: str | None = None
    """Set when the text is long enough to have been split by the channel: what joins it to its next part."""
    group: Group | None = None
    acknowledged: bool = False
    """The channel has shown that it was received, and it needs no reply."""
    language_hint: Language | None = None
    """The language of the sender's app."""
    plea: Emergency | None = None
    """Stands in for the words of someone in danger."""
    intent: str | None = None
    """Set when the worker has found it to be a follow-up, such as "why"."""
    subject: Content | None = None
    """For a follow-up, the sender's message before it."""

    @property
    def command(self) -> tuple[str, str] | None:
        """Its name and argument. A forward that starts with a slash is a message like any other."""
        found = None if self.forwarded or self.content.media else COMMAND.fullmatch(self.content.text.strip())
        return (found[1].lower(), found[2] or "") if found else None

    @property
    def in_private(self) -> Address | None:
        """Where its author can be reached alone."""
        if self.address.kind == "private":
            return self.address
        return Address(channel=self.address.channel, chat=self.author) if self.author else None


class Button(Value):
    label: str
    sends: str
    """Pressing it is the same as typing this."""
    in_private: bool = False
    """It is typed in the reader's own chat with the bot, wherever the button is."""
    wide: bool = False


class Text(Value):
    kind: Literal["text"] = "text"
    address: Address
    language: Language
    reply: Reply
    buttons: tuple[Button, ...] = ()
    notice: str | None = None
    """Its name in the chat catalogue, if it is one of the conversation's own sentences."""
    about: str | None = None
    """The job whose verdict this is."""
    has_report: bool = True
    """False for a verdict that is given no PDF."""
    shorter: tuple[Reply, ...] = ()
    """The same in ever fewer words, for a channel that wants one message."""
    summary: str = ""
    """The same on one line."""
    passing: bool = False
    """It only fills a wait, and a channel may leave it out."""
    urgent: bool = False
    """It is sent even when the day's budget is spent."""
    post: str | None = None
    """A name. A later text with the same name, to the same chat, edits this one."""
    otherwise: "Text | None" = None
    """Sent instead, if this chat cannot be reached."""
    resent: int = 0
    """How often the channel has taken it and then failed to deliver it."""


class Report(Value):
    """A job's PDF, or its picture card."""

    kind: Literal["report"] = "report"
    address: Address
    language: Language
    job_id: str
    filename: str = ""
    caption: str = ""
    card: bool = False
    """A card gets its filename and caption as it is sent, from the verdict that stands then."""
    follows_verdict: bool = False
    """Nobody asked for it apart."""
    resent: int = 0


class Removal(Value):
    """Deletes the message of ours that the address names."""

    kind: Literal["removal"] = "removal"
    address: Address


Outgoing = Text | Report | Removal
AnyOutgoing = RootModel[Annotated[Outgoing, Field(discriminator="kind")]]
