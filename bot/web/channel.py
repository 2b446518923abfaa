"""Sends to the browsers that have the chat page open. Replies for a closed page wait in the outbox."""

import secrets
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from aiohttp import WSCloseCode, web

from tipline.bot.channels.channel import Refused, TryLater
from tipline.bot.channels.downloads import DownloadFailed, TooLarge
from tipline.bot.channels.messages import Address, AttachmentReference, Outgoing, Report, Text
from tipline.bot.conversation.commands import AUTOMATIC, FORGETTING
from tipline.core.domain.message import MOST_ATTACHMENTS

FILES_HELD = 2 * MOST_ATTACHMENTS
"""A page that reconnects uploads one message's files while those of the one before are being read."""


class WebChannel:
    name = "web"

    def __init__(self) -> None:
        self._sockets: dict[web.WebSocketResponse, str] = {}
        self._files: dict[str, bytes] = {}

    def hold(self, data: bytes) -> str:
        """In memory only, and only the latest few. Returns the file's reference."""
        reference = secrets.token_hex(16)
        self._files = dict([*self._files.items(), (reference, data)][-FILES_HELD:])
        return reference

    @contextmanager
    def listening(self, chat: str, socket: web.WebSocketResponse) -> Iterator[None]:
        self._sockets[socket] = chat
        try:
            yield
        finally:
            del self._sockets[socket]

    async def close(self) -> None:
        for socket in list(self._sockets):
            await socket.close(code=WSCloseCode.GOING_AWAY)

    def pause_seconds(self, address: Address) -> float:
        return 0.0

    def prepare(self, outgoing: Outgoing) -> list[Outgoing]:
        return [outgoing]

    async def send_text(self, text: Text, replacing: Address | None) -> None:
        buttons = [button.model_dump(include={"label", "sends"}) for button in text.buttons]
        fields = {"buttons": buttons, "language": text.language, **_page_changes(text)}
        await self._send(text.address, {"kind": "text", **fields, **text.reply.model_dump()})

    async def send_report(self, report: Report, file: bytes) -> None:
        fields = {"filename": report.filename, "caption": report.caption, "pdf": b64encode(file).decode()}
        fields |= {"media_type": "image/png"} if report.card else {}
        await self._send(report.address, {"kind": "report", **fields})

    async def remove(self, message: Address) -> None:
        raise Refused("the web chat cannot take a message back")

    async def fetch(self, attachment: AttachmentReference, most_bytes: int) -> bytes:
        if (data := self._files.get(attachment.reference)) is None:
            raise DownloadFailed
        if len(data) > most_bytes:
            raise TooLarge
        return data

    async def show_typing(self, address: Address) -> None:
        with suppress(TryLater):
            await self._send(address, {"kind": "typing"})

    async def _send(self, address: Address, frame: dict[str, Any]) -> None:
        # By the id, the tabs of one browser know that they got the same reply.
        frame, taken = frame | {"id": secrets.token_hex(16), "answers": address.message}, False
        for socket in [socket for socket, chat in self._sockets.items() if chat == address.chat]:
            with suppress(ConnectionError):
                await socket.send_json(frame)
                taken = True
        if not taken:
            raise TryLater


def _page_changes(text: Text) -> dict[str, object]:
    """Whether the page is to erase its history or change its language, however the sender asked for that."""
    if text.notice in FORGETTING.values():
        return {"erases": True, "chooses": AUTOMATIC}
    if text.notice == "language.automatic":
        return {"chooses": AUTOMATIC}
    return {"chooses": text.language} if text.notice == "language.chosen" else {}
