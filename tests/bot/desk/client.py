"""The desk's pages without a browser."""

import html
import re
from contextlib import asynccontextmanager

from aiohttp import ClientSession, CookieJar

PASSWORD = "correct horse battery"


class Client:
    def __init__(self, session):
        self.session, self.page, self.status, self.path = session, "", 0, ""

    async def get(self, path):
        return await self._read(self.session.get(path))

    async def post(self, path, **fields):
        """With the hidden fields of the page that is open."""
        hidden = re.findall(
            r'type="hidden" name="(csrf|revision|seen|other|previewed|draft_key|unsaved)" value="([^"]*)"', self.page
        )
        data = [
            *((name, html.unescape(value)) for name, value in hidden if name not in fields),
            *((name, str(one)) for name, one in fields.items()),
        ]
        return await self._read(self.session.post(path, data=data))

    async def bytes_at(self, path):
        async with self.session.get(path) as response:
            return await response.read()

    async def publish(self, rumour_id, claim, verdict="false", reason="The ministry has no such plan.", **fields):
        await self.get(f"/desk/rumours/{rumour_id}")
        given = {"claim": claim, "verdict": verdict, "reason": reason, "sources": "https://ministry.example/note"}
        return await self.post(f"/desk/rumours/{rumour_id}/publish", **given | fields)

    async def _read(self, request):
        async with request as response:
            self.page, self.status, self.path = await response.text(), response.status, response.url.path
        return html.unescape(self.page)


@asynccontextmanager
async def visiting(address):
    async with ClientSession(address, cookie_jar=CookieJar(unsafe=True)) as session:
        await (client := Client(session)).get("/desk")
        yield client


@asynccontextmanager
async def signed_in(address, name="Ana "):
    async with visiting(address) as client:
        await client.post("/desk/login", name=name, password=PASSWORD)
        assert client.path == "/desk"
        yield client
