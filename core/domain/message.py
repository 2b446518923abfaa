"""A message: what a person sent, with nothing that identifies them."""

from dataclasses import dataclass, field
from typing import Literal

from tipline.core.errors import TiplineError
from tipline.core.text.language import Language
from tipline.core.text.masking import without_secrets

MAX_CHARACTERS = 20_000
MOST_ATTACHMENTS = 10
LONGEST_FOLLOW_UP = 160
"""In characters. A longer message is always checked."""

MediaKind = Literal["image", "audio", "video"]


@dataclass(frozen=True)
class Attachment:
    """Made by `media_extraction.attachments.received`, which leaves a picture upright and without EXIF data."""

    kind: MediaKind
    data: bytes = field(default=b"", repr=False)
    problem: str | None = None
    """Why there is no data: the end of a `media.problem.` key."""
    words: str | None = field(default=None, repr=False)
    """What was heard or read in it, so that no later stage does that again. None until then."""
    speech_problem: str | None = None
    """Why nothing was heard, if its sound could not be transcribed."""

    @property
    def unheard(self) -> bool:
        """Whether it is a recording that is yet to be transcribed."""
        return self.kind != "image" and bool(self.data) and self.words is None


@dataclass(frozen=True)
class Message:
    text: str
    """Any code, card number or identity number in it is masked, so that none is stored, printed or sent on."""
    language: Language | None = None
    """The language that the sender chose for replies; None to answer in the message's own."""
    attachments: tuple[Attachment, ...] = ()
    usual_language: Language = "en"
    """The reply's language when neither the text nor the attachments hold any words."""
    country: str | None = None
    """The country of the group in which it was written; None to use the installation's."""

    def __post_init__(self) -> None:
        if not self.text.strip() and not self.attachments:
            raise TiplineError("The message is empty, so there is nothing to check.")
        if len(self.text) > MAX_CHARACTERS:
            raise TiplineError(f"The message has {len(self.text):,} characters, and the limit is {MAX_CHARACTERS:,}.")
        object.__setattr__(self, "text", without_secrets(self.text))
