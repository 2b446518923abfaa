"""The chat page, and the socket over which it talks."""

import json
import re
from html import escape
from importlib.resources import files
from string import Template

from aiohttp import WSCloseCode, WSMsgType, web
from aiohttp.helpers import is_ip_address
from pydantic import Field, ValidationError

from tipline.bot.channels.messages import Address, AttachmentReference, Content, Incoming
from tipline.bot.conversation.notices import phrase
from tipline.bot.delivery.inbox import Inbox
from tipline.bot.delivery.outbox import Outbox
from tipline.bot.web.channel import WebChannel
from tipline.core.domain.message import MAX_CHARACTERS, MOST_ATTACHMENTS
from tipline.core.media_extraction.attachments import MAX_BYTES
from tipline.core.text.catalogues import catalogue, say
from tipline.core.text.language import LANGUAGES, Language
from tipline.core.value import Value

STATIC = files("tipline.bot.web") / "static"
SHARED_PHRASES = {
    "too_long": "too_long",
    "name": "language.name",
    "automatic": "language.button",
    "help": "menu.help",
    "privacy": "menu.privacy",
    "forget": "menu.forget",
}
"""The page's name for each phrase that other channels use too. Its own are those under `chat.page.`."""
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data: blob:; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
LARGEST_FRAME = 1 << 20
HEARTBEAT_SECONDS = 30


class Typed(Value):
    id: str = Field(min_length=1, max_length=64)
    text: str
    files: tuple[AttachmentReference, ...] = Field(default=(), max_length=MOST_ATTACHMENTS + 1)


class ChatPage:
    def __init__(self, channel: WebChannel, inbox: Inbox, outbox: Outbox, host: str) -> None:
        self._channel = channel
        self._inbox = inbox
        self._outbox = outbox
        self._host = host

    def add_to(self, app: web.Application) -> None:
        app.router.add_get("/", self._page)
        app.router.add_get(r"/chat/{name:[a-z]+\.(js|css)}", self._asset)
        app.router.add_get("/chat/socket/{chat:[0-9a-f]{32}}", self._socket)
        app.router.add_post("/chat/files", self._upload)
        app.on_shutdown.append(lambda _: self._channel.close())

    async def _page(self, request: web.Request) -> web.Response:
        self._admit(request)
        words = json.dumps({language: _words(language) for language in LANGUAGES}, ensure_ascii=False)
        values = {"language": _language(request) or "en", "words": words, "limit": str(MAX_CHARACTERS)}
        values |= {"most_bytes": str(MAX_BYTES), "most_files": str(MOST_ATTACHMENTS)}
        template = Template((STATIC / "chat.html").read_text(encoding="utf-8"))
        page = template.substitute({name: escape(text) for name, text in values.items()})
        return web.Response(text=page, content_type="text/html", headers=HEADERS)

    async def _asset(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(str(STATIC / request.match_info["name"]), headers={"Cache-Control": "no-cache"})

    async def _upload(self, request: web.Request) -> web.Response:
        """One byte past the limit is enough for the reply to say that the file is too large."""
        self._admit(request)
        data = bytearray()
        while len(data) <= MAX_BYTES and (chunk := await request.content.read(MAX_BYTES + 1 - len(data))):
            data += chunk
        return web.Response(text=self._channel.hold(bytes(data)))

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        self._admit(request)
        socket = web.WebSocketResponse(timeout=1, heartbeat=HEARTBEAT_SECONDS, max_msg_size=LARGEST_FRAME)
        await socket.prepare(request)
        chat = Address(channel=self._channel.name, chat=request.match_info["chat"])
        with self._channel.listening(chat.chat, socket):
            await self._outbox.hurry(chat)
            async for frame in socket:
                try:
                    typed = Typed.model_validate_json(frame.data if frame.type == WSMsgType.TEXT else "")
                except ValidationError:
                    await socket.close(code=WSCloseCode.UNSUPPORTED_DATA)
                    break
                address = chat.at(typed.id)
                content = Content(text=typed.text, media="file" if typed.files else None, attachments=typed.files)
                message = Incoming(address=address, key=typed.id, content=content, language_hint=_language(request))
                await self._inbox.store([message])
                if not socket.closed:
                    await socket.send_json({"kind": "stored", "id": typed.id})
        return socket

    def _admit(self, request: web.Request) -> None:
        """Keeps other sites from using the chat through a visitor's browser, directly or by DNS rebinding."""
        name = request.url.host
        origin = request.headers.get("Origin")
        ours = name in ("localhost", self._host) or is_ip_address(name)
        if not ours or (origin is not None and origin.partition("://")[2] != request.host):
            raise web.HTTPForbidden(text="The web chat answers only at the address that Tipline printed.")


def _words(language: Language) -> dict[str, str]:
    own = [key.removeprefix("chat.page.") for key in catalogue(language) if key.startswith("chat.page.")]
    keys = SHARED_PHRASES | {name: f"page.{name}" for name in own}
    refusals = {name: say(language, f"media.problem.{name}") for name in ("too_large", "too_many")}
    return {name: phrase(language, key) for name, key in keys.items()} | refusals


def _language(request: web.Request) -> Language | None:
    accepted = re.findall(r"(?:^|,)\s*([a-z]+)", request.headers.get("Accept-Language", "").lower())
    return next((language for code in accepted for language in LANGUAGES if language == code), None)
