"""A forward proxy for plain HTTP, between stand-ins on loopback."""

from contextlib import asynccontextmanager

from aiohttp import ClientSession, web
from aiohttp.test_utils import RawTestServer


@asynccontextmanager
async def proxy_stand_in():
    """Gives its address, and the paths that have passed through it."""
    passed = []

    async def forward(request):
        assert request.url.host == "127.0.0.1"
        passed.append(request.path)
        asked = {"headers": request.headers, "data": await request.read(), "allow_redirects": False}
        async with session.request(request.method, request.url, **asked) as answer:
            headers = {name: answer.headers[name] for name in ("Content-Type", "Location") if name in answer.headers}
            return web.Response(status=answer.status, headers=headers, body=await answer.read())

    async with ClientSession() as session, RawTestServer(forward) as server:
        yield str(server.make_url("")), passed
