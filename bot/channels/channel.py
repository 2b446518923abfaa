"""What the bot needs of a chat service."""

from typing import Protocol

from tipline.bot.channels.messages import Address, AttachmentReference, Outgoing, Report, Text

HELD = 365 * 24 * 3600.0
"""As the seconds of TryLater: until the person writes again."""


class TryLater(Exception):
    """The send did not happen, and may work later."""

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = seconds


class Unknown(TryLater):
    """The send may have happened, so that trying again may repeat it."""


class Unreachable(Exception):
    """Nothing will ever reach this chat: the sender blocked the bot, or left."""


class Refused(Exception):
    """This one send will never be accepted."""


class Channel(Protocol):
    name: str

    def pause_seconds(self, address: Address) -> float:
        """Between two sends to this chat."""

    def prepare(self, outgoing: Outgoing) -> list[Outgoing]:
        """As parts that each fit one send; none for what this channel leaves out."""

    async def send_text(self, text: Text, replacing: Address | None) -> Address | None:
        """Gives the new message's own address, if that will be needed to edit it or to know it when quoted."""

    async def send_report(self, report: Report, file: bytes) -> None: ...

    async def remove(self, message: Address) -> None: ...

    async def show_typing(self, address: Address) -> None:
        """Best effort: it never raises."""

    async def fetch(self, attachment: AttachmentReference, most_bytes: int) -> bytes:
        """Raises TooLarge or Unavailable, from `tipline.bot.channels.downloads`."""
