"""The parts of a Telegram message in the conversation's terms."""

from telegram import Chat, ExternalReplyInfo, Message, MessageEntity, Update, User
from telegram.constants import MessageLimit
from telegram.ext.filters import StatusUpdate

from tipline.bot.channels.messages import Address, AttachmentReference, Content, Incoming, Media
from tipline.bot.channels.splitting import units
from tipline.bot.telegram.channel import NAME
from tipline.bot.telegram.rich_messages import rich_content
from tipline.core.text.language import LANGUAGES, Language

# An animation is a document too, so the order counts.
MEDIA: dict[Media, tuple[str, ...]] = {
    "photo": ("photo",),
    "video": ("video", "video_note", "animation"),
    "audio": ("voice", "audio"),
    "file": ("document",),
    "sticker": ("sticker", "dice"),
    "other": ("poll", "contact", "location", "story", "game", "paid_media", "checklist", "invoice", "giveaway"),
}
UNREADABLE = Content(media="other")
# Telegram's apps cut a long text at a break in the second half of the room that a message has.
SHORTEST_FIRST_PART = MessageLimit.MAX_TEXT_LENGTH // 2


def written(message: Message, me: User) -> Incoming | None:
    """None for a service message."""
    if StatusUpdate.ALL.check_update(Update(0, message)):
        return None
    own, origin, quoted = content(message), message.forward_origin, message.reply_to_message
    # In a topic, a message that answers nothing is given as a reply to the topic's creation.
    quoted = None if quoted and quoted.forum_topic_created else quoted
    return Incoming(
        address=address(message).at(str(message.message_id)),
        # With the text in it, an edit is a new message only if it changed the words.
        key=f"{message.message_id} {message.date.timestamp()} {own.text}",
        content=own,
        quoted=content(quoted) if quoted and quoted.from_user != me else _quoted_from_elsewhere(message),
        quoted_id=str(quoted.message_id) if quoted else None,
        forwarded=origin is not None,
        album=message.media_group_id,
        written_at=(origin or message).date.timestamp(),
        continues_with=_joint(message.text or ""),
        language_hint=language(message.from_user),
    )


def content(message: Message) -> Content:
    """A kind of message that we do not know counts as media that cannot be read, so that its sender is told."""
    if rich := message.api_kwargs.get("rich_message"):
        found = rich_content(rich)
    else:
        entities = (*message.entities, *message.caption_entities)
        found = Content(
            text=message.text or message.caption or "",
            links=tuple(entity.url for entity in entities if entity.type == MessageEntity.TEXT_LINK and entity.url),
            media=_media(message),
            attachments=_attachments(message),
        )
    if not (found.text or found.media or message.text == ""):
        return UNREADABLE
    return found.model_copy(update={"text": well_formed(found.text)})


def well_formed(text: str) -> str:
    return text.encode(errors="replace").decode()


def address(message: Message) -> Address:
    thread = str(message.message_thread_id) if message.is_topic_message and message.message_thread_id else None
    return chat_address(message.chat).model_copy(update={"thread": thread})


def chat_address(chat: Chat) -> Address:
    return Address(channel=NAME, chat=str(chat.id), kind="private" if chat.type == Chat.PRIVATE else "group")


def language(user: User | None) -> Language | None:
    code = ((user and user.language_code) or "").partition("-")[0].lower()
    return next((known for known in LANGUAGES if known == code), None)


def _quoted_from_elsewhere(message: Message) -> Content | None:
    """Of a message in another chat, Telegram gives the media and the quoted words. Of a story it gives nothing."""
    if (original := message.external_reply) is None:
        return UNREADABLE if message.reply_to_story else None
    text, media = well_formed(message.quote.text) if message.quote else "", _media(original)
    return Content(text=text, media=media, attachments=_attachments(original)) if text or media else UNREADABLE


def _media(message: Message | ExternalReplyInfo) -> Media | None:
    return next((kind for kind, fields in MEDIA.items() if any(getattr(message, name) for name in fields)), None)


def _attachments(message: Message | ExternalReplyInfo) -> tuple[AttachmentReference, ...]:
    if message.photo:
        largest = max(message.photo, key=lambda size: size.width * size.height)
        return (AttachmentReference(reference=largest.file_id, media_type="image/jpeg"),)
    if message.video_note:
        return (AttachmentReference(reference=message.video_note.file_id, media_type="video/mp4"),)
    file = message.voice or message.audio or message.video or message.animation or message.document
    return (
        (AttachmentReference(reference=file.file_id, media_type=file.mime_type or "application/octet-stream"),)
        if file
        else ()
    )


def _joint(text: str) -> str | None:
    """The space or line break at a cut is lost; a full message was cut wherever it had got to."""
    if units(text) < SHORTEST_FIRST_PART:
        return None
    if units(text) >= MessageLimit.MAX_TEXT_LENGTH:
        return ""
    return "\n" if text.endswith((".", "!", "?")) else " "
