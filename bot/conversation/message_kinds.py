"""What kind of thing a person sent, as far as can be told without a model."""

from dataclasses import dataclass
from enum import Enum, auto

from tipline.bot.channels.messages import AttachmentReference, Content, Media
from tipline.core.claims.small_talk import is_bare_question, is_greeting
from tipline.core.domain import message as checked
from tipline.core.domain.message import MAX_CHARACTERS, MediaKind, Message
from tipline.core.text.cleaning import HIDDEN, clean
from tipline.core.text.detection import detect
from tipline.core.text.folding import words
from tipline.core.text.language import Language

# Shorter questions, such as "real?" or "fake?", are written by speakers of all three languages.
WORDS_THAT_SHOW_ENGLISH = 3
# A file of no declared type is most often a picture that the sender's app does not know, such as HEIC.
KINDS: dict[str, MediaKind] = {
    "image": "image",
    "audio": "audio",
    "video": "video",
    "application/octet-stream": "image",
}


class Sort(Enum):
    RUMOUR = auto()
    """A rumour, or anything that only a check can tell apart from one."""
    QUESTION = auto()
    GREETING = auto()
    MEDIA = auto()
    """Media of a kind that we cannot read."""
    BLANK = auto()
    TOO_LONG = auto()


@dataclass(frozen=True)
class Piece:
    sort: Sort
    content: Content
    text: str = ""
    """The text to check: the words, then the URLs of any hyperlinks in them."""
    gist: tuple[str, ...] = ()
    """A key that is the same for two copies of one rumour."""
    language: Language | None = None
    """None if the text does not show its language."""
    files: tuple[AttachmentReference, ...] = ()
    """The attachments that can be checked."""

    @property
    def unread(self) -> Media | None:
        """Returns the kind of attached media that is not checked, if any."""
        media = None if self.files else self.content.media
        return "file" if media in ("photo", "video", "audio") else media

    def message(self, chosen: Language | None, usual: Language) -> Message:
        """Builds the Message to check. Its attachments are marked unavailable until they have been fetched."""
        awaited = tuple(checked.Attachment(kind, problem="unavailable") for file in self.files if (kind := _kind(file)))
        return Message(self.text, chosen, awaited, usual)


def read(content: Content) -> Piece:
    hidden = [link for link in dict.fromkeys(content.links) if link not in content.text]
    text = "\n".join([content.text.strip(), *hidden]).strip()
    if len(text) > MAX_CHARACTERS:
        return Piece(Sort.TOO_LONG, content, language=detect(text).language)
    cleaned = clean(text)
    found = words(cleaned.text)
    sort = _small_talk(cleaned.text)
    language = shown_language(cleaned.text) if sort else detect(cleaned.text).language if found else None
    if files := tuple(file for file in content.attachments if _kind(file) and content.media != "sticker"):
        caption = "" if sort and not cleaned.links and not language else text
        return Piece(Sort.RUMOUR, content, caption, (*found, *(file.reference for file in files)), language, files)
    if sort is None or cleaned.links:
        return Piece(Sort.RUMOUR, content, text, (*found, *cleaned.links), language)
    return Piece(Sort.MEDIA if content.media else sort, content, language=language)


def shown_language(small_talk: str) -> Language | None:
    """None for English of so few words that it may not be the sender's language."""
    found = words(small_talk)
    language = detect(small_talk).language if found else None
    return None if language == "en" and len(found) < WORDS_THAT_SHOW_ENGLISH else language


def _kind(file: AttachmentReference) -> MediaKind | None:
    declared = file.media_type.partition(";")[0].strip().lower()
    return KINDS.get(declared) or KINDS.get(declared.partition("/")[0])


def _small_talk(text: str) -> Sort | None:
    if not text:
        return Sort.BLANK
    if HIDDEN in text:
        return None
    if not words(text) or is_bare_question(text):
        return Sort.QUESTION
    return Sort.GREETING if is_greeting(text) else None
