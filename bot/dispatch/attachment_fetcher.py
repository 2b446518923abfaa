"""Gets the files of a message from its channel, so that workers need no chat credentials."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from tipline.bot.channels.channel import Channel
from tipline.bot.channels.downloads import DownloadFailed, TooLarge
from tipline.bot.channels.messages import AttachmentReference
from tipline.bot.conversation.turn import ChatCheckRequest
from tipline.core.domain import message
from tipline.core.media_extraction.attachments import MAX_BYTES, received

MOST_FILES_A_BURST = 20


@dataclass(frozen=True)
class AttachmentFetcher:
    channels: Mapping[str, Channel]
    _one_decoding: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def with_files(self, requests: Sequence[ChatCheckRequest]) -> list[ChatCheckRequest]:
        """Downloads the requests' attachments. A file that cannot be fetched is marked with a problem, which the
        reply names."""
        fetched, room, own_turn = [], MOST_FILES_A_BURST, asyncio.Lock()
        for request in requests:
            if not request.message.attachments:
                fetched.append(request)
                continue
            taken = min(len(request.files), message.MOST_ATTACHMENTS, room)
            room -= taken
            pairs = zip(request.files[:taken], request.message.attachments, strict=False)
            files = await asyncio.gather(*(self._one(request.asker.address.channel, *pair, own_turn) for pair in pairs))
            files += [replace(rest, problem="too_many") for rest in request.message.attachments[taken : taken + 1]]
            fetched.append(replace(request, message=replace(request.message, attachments=tuple(files))))
        return fetched

    async def _one(
        self, channel: str, file: AttachmentReference, awaited: message.Attachment, own_turn: asyncio.Lock
    ) -> message.Attachment:
        try:
            data = await self.channels[channel].fetch(file, MAX_BYTES)
        except TooLarge:
            return replace(awaited, problem="too_large")
        except DownloadFailed:
            return awaited
        # Only one of a burst's files waits for the decoder, so other senders' go between them.
        async with own_turn, self._one_decoding:
            return await asyncio.to_thread(received, awaited.kind, data)
