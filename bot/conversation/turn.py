"""What comes of one burst of messages."""

from dataclasses import dataclass, field
from typing import Literal

from tipline.bot.channels.messages import Address, AttachmentReference, Content, Incoming, Media, Text
from tipline.core.domain.message import Message
from tipline.core.text.language import Language
from tipline.core.value import Value


@dataclass(frozen=True)
class Memory:
    language: Language | None = None
    """The language chosen with /language."""
    last: Content | None = None
    """What a bare "is it true?" refers to."""
    waiting: bool = False
    """True while a verdict is on its way to this sender."""
    last_job: str | None = None
    """The job whose verdict a bare "wrong" refers to."""
    asked_to_erase: bool = False
    """Our last reply asked whether to erase their data, so a bare yes or no answers that."""


class Asker(Value):
    """Who waits for a check. It is kept apart from the job, which holds the message."""

    address: Address
    language: Language
    occasion: Literal["asked", "news", "overheard", "alert", "correction"] = "asked"
    """Why the check is sent. "news" goes to a follower. A claim overheard in a group is answered there ("overheard")
    or reported to its moderators ("alert")."""
    media: Media | None = None
    """The kind of attached media that was not read."""
    aside: bool = False
    """True if the text was a remark beside a forward, so that no "nothing to check" reply is sent."""
    said: Incoming | None = None
    """The message itself, if it may turn out to be a follow-up."""
    seen_at: Address | None = None
    """The group's message that is being checked."""
    author: Address | None = None
    """The member who asked in a group, or was overheard, so that they count as one sender in every chat."""
    group_title: str = ""
    link: str | None = None
    """A link to the group's message."""
    posted_link: bool = False
    """The overheard message holds a web address."""
    otherwise: Text | None = None
    """Sent if the asker cannot be reached."""


@dataclass(frozen=True)
class ChatCheckRequest:
    message: Message
    asker: Asker
    files: tuple[AttachmentReference, ...] = ()
    """Where the channel holds the message's attachments."""


@dataclass(frozen=True)
class UserAction:
    """A reader's command: vote on a verdict, follow it, get its PDF or card, write to the desk, or subscribe."""

    name: str
    address: Address
    language: Language
    language_chosen: bool
    """True if the reader chose `language`. Otherwise the reply is in the verdict's language."""
    job_id: str | None
    quoted_id: str | None = None
    acknowledged: bool = False
    argument: str = ""
    """The id that a button put after the command."""
    note: str = ""
    """The reader's words for the desk, masked."""


@dataclass
class Turn:
    memory: Memory = field(default_factory=Memory)
    texts: list[Text] = field(default_factory=list)
    requests: list[ChatCheckRequest] = field(default_factory=list)
    actions: list[UserAction] = field(default_factory=list)
    forgets: bool = False
