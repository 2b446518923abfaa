"""From a message's attachments to their words, and to the published pictures that they repeat."""

import asyncio
from dataclasses import replace

from tipline.core.domain.media_results import Received
from tipline.core.domain.message import MAX_CHARACTERS, MOST_ATTACHMENTS, Attachment, Message
from tipline.core.image_verification.attachment_contents import AttachmentContents, PictureMatch
from tipline.core.image_verification.recognition import Picture, Recogniser
from tipline.core.media_extraction.errors import UnreadableMedia
from tipline.core.media_extraction.ocr import read_text
from tipline.core.media_extraction.pictures import open_picture
from tipline.core.media_extraction.speech import Listener
from tipline.core.text.masking import without_secrets

AT_ONCE = 2
"""Files, of all messages together: each takes a core and tens of megabytes."""


class AttachmentReader:
    def __init__(self, recogniser: Recogniser, listener: Listener) -> None:
        self._recogniser, self._listener = recogniser, listener
        self._looking, self._listening = asyncio.Semaphore(AT_ONCE), asyncio.Lock()

    async def read(self, message: Message) -> AttachmentContents:
        each = [await self._one(attachment) for attachment in message.attachments[:MOST_ATTACHMENTS]]
        each += [
            AttachmentContents((Received(kind=one.kind, problem="too_many"),))
            for one in message.attachments[MOST_ATTACHMENTS:]
        ]
        joined = ("files", "pictures", "sightings", "near", "texts")
        return AttachmentContents(**{name: sum((getattr(one, name) for one in each), ()) for name in joined})  # type: ignore[arg-type]

    async def transcribe(self, recording: Attachment) -> Attachment:
        """The recording with its words, or with the reason why it has none."""
        try:
            async with self._listening:
                heard = await asyncio.to_thread(self._listener.hear, recording.data)
        except UnreadableMedia as error:
            return replace(recording, words="", speech_problem=error.reason)
        return replace(recording, words=without_secrets(heard.text))

    async def _one(self, attachment: Attachment) -> AttachmentContents:
        if attachment.problem:
            return AttachmentContents((Received(kind=attachment.kind, problem=attachment.problem),))
        try:
            if attachment.kind == "image":
                return await self._image(attachment)
            return await (self._video if attachment.kind == "video" else self._sound)(attachment)
        except UnreadableMedia as error:
            return AttachmentContents((Received(kind=attachment.kind, problem=error.reason),))

    async def _image(self, attachment: Attachment) -> AttachmentContents:
        async with self._looking:
            picture = Picture(await asyncio.to_thread(open_picture, attachment.data))
            sent = await self._look_up(picture)
            # The words of a fact-checked picture have been checked with it.
            text = sent.checked[0][0].added if sent.checked else attachment.words
            if text is None:
                text = await asyncio.to_thread(read_text, picture.image)
        text = without_secrets(text[:MAX_CHARACTERS])
        file = Received(kind="image", text=text, seen_at=_urls(sent.sightings))
        return replace(sent, files=(file,), texts=(text,) if text and not sent.checked else ())

    async def _sound(self, attachment: Attachment) -> AttachmentContents:
        heard = await self.transcribe(attachment) if attachment.words is None else attachment
        text = heard.words or ""
        problem = heard.speech_problem or (None if text or attachment.kind == "video" else "no_speech")
        return AttachmentContents(
            (Received(kind=attachment.kind, text=text, problem=problem),), texts=(text,) if text else ()
        )

    async def _video(self, attachment: Attachment) -> AttachmentContents:
        from tipline.core.media_extraction.video import frames

        async with self._looking:
            pictures = [*map(Picture, await asyncio.to_thread(frames, attachment.data))]
            each = [await self._look_up(picture) for picture in pictures]
        seen = max(each, key=lambda one: (len(one.checked), len(one.sightings)), default=AttachmentContents())
        heard = await self._sound(attachment)
        file = heard.files[0].model_copy(update={"seen_at": _urls(seen.sightings)})
        return replace(seen, files=(file,), texts=heard.texts)

    async def _look_up(self, picture: Picture) -> AttachmentContents:
        near = await self._recogniser.nearest(picture)
        sightings = await self._recogniser.sightings(picture, near)
        return AttachmentContents(pictures=(picture,), sightings=tuple(sightings), near=tuple(near))


def _urls(sightings: tuple[PictureMatch, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(one.known.entry.url for one in sightings))
