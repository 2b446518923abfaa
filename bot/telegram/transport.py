"""python-telegram-bot's requests over aiohttp, which takes a fraction of httpx's CPU time for each."""

import logging
from typing import Any

from aiohttp import ClientError, ClientSession, ClientTimeout, FormData, JsonPayload, TCPConnector
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData

from tipline.bot.channels.proxies import proxy_for

log = logging.getLogger(__name__)

CONNECT_SECONDS = 5
READ_SECONDS = 10
UPLOAD_SECONDS = 20


class Transport(BaseRequest):
    def __init__(self, api_url: str) -> None:
        self._proxy = proxy_for(api_url)
        self._session: ClientSession | None = None

    @property
    def read_timeout(self) -> float:
        return READ_SECONDS

    async def initialize(self) -> None:
        self._session = self._session or ClientSession(connector=TCPConnector(limit=0), proxy=self._proxy)

    async def shutdown(self) -> None:
        if session := self._session:
            self._session = None
            await session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        assert self._session is not None
        body = _body(request_data or RequestData())
        reading = read_timeout if isinstance(read_timeout, int | float) else READ_SECONDS
        limits = ClientTimeout(reading + UPLOAD_SECONDS, connect=CONNECT_SECONDS, sock_read=reading)
        try:
            async with self._session.request(method, url, data=body, timeout=limits, allow_redirects=False) as response:
                if response.status == 429:
                    log.warning("Telegram asks us to slow down (429); if it lasts, lower TIPLINE_TELEGRAM_RATE.")
                return response.status, await response.read()
        # Their own words hold the address, which holds the token.
        except TimeoutError:
            raise TimedOut from None
        except ClientError as error:
            raise NetworkError(type(error).__name__) from None


def _body(request: RequestData) -> FormData | JsonPayload:
    """Only an upload needs a form, which is slower to encode."""
    if not request.contains_files:
        return JsonPayload(request.parameters)
    form = FormData(request.json_parameters)
    for name, (filename, content, media_type) in request.multipart_data.items():
        form.add_field(name, content, filename=filename, content_type=media_type)
    return form
