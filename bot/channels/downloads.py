"""Reading an attachment from its channel, within a size and a time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import ClientError, ClientResponse, ClientSession

DOWNLOAD_SECONDS = 30
CHUNK_BYTES = 1 << 16


class TooLarge(Exception):
    """The file is over the caller's limit, or the channel's own."""


class DownloadFailed(Exception):
    """The channel did not give the file."""


@asynccontextmanager
async def downloading() -> AsyncIterator[ClientSession]:
    try:
        async with asyncio.timeout(DOWNLOAD_SECONDS), ClientSession() as session:
            yield session
    except (ClientError, TimeoutError, ValueError):
        # The error's own words hold the address, which can hold a token.
        raise DownloadFailed from None


async def read_up_to(response: ClientResponse, most_bytes: int) -> bytes:
    """Stops reading at the limit, whatever length was declared."""
    if response.status != 200:
        raise DownloadFailed
    if (response.content_length or 0) > most_bytes:
        raise TooLarge
    body = bytearray()
    async for chunk in response.content.iter_chunked(CHUNK_BYTES):
        body += chunk
        if len(body) > most_bytes:
            raise TooLarge
    return bytes(body)


def read_file_up_to(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            body = file.read(most_bytes + 1)
    except OSError:
        raise DownloadFailed from None
    if len(body) > most_bytes:
        raise TooLarge
    return body
