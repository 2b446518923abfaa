"""The Twilio account: sending through it, and fetching what it holds."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from aiohttp import ClientConnectorError, ClientError, ClientSession, encode_basic_auth
from twilio.base.exceptions import TwilioException, TwilioRestException
from twilio.http.async_http_client import AsyncTwilioHttpClient
from twilio.rest import Client
from yarl import URL

from tipline.bot.channels.channel import Refused, TryLater, Unknown, Unreachable
from tipline.bot.channels.downloads import DownloadFailed, downloading, read_up_to
from tipline.bot.channels.proxies import proxy_for

log = logging.getLogger(__name__)

ANSWER_SECONDS = 10
TYPING_SECONDS = 3
LONGEST_WAIT_FOR_A_TURN = 2
NO_RECIPIENT = {21211, 21610, 21614, 63003, 63014, 63024}
TOO_FAST = {20429, 63018}
OUTSIDE_WINDOW = 63016
TEMPLATES_ONLY = 21654
TWILIO_API = "https://api.twilio.com"
"""Twilio has a second host for "typing". Another server stands for both."""
MEDIA_HOSTS = (".twiliocdn.com", ".s3-external-1.amazonaws.com")
MOST_REDIRECTS = 3
# A file can be announced before it can be fetched.
FRESH_FILE_PAUSES = (0, 1, 3)


class OutsideWindow(Exception):
    """The person has not written for 24 hours."""


@dataclass(frozen=True)
class Credentials:
    sid: str
    token: str = field(repr=False)
    sender: str
    api_url: str


class TwilioAccount:
    def __init__(self, credentials: Credentials, client: Client, rate: float, allowed_hosts: Collection[str]) -> None:
        self._credentials = credentials
        self._client = client
        self._gap = 1 / rate
        self._next_turn = 0.0
        self._api = URL(credentials.api_url)
        self._allowed_hosts = {self._api.host, *allowed_hosts}

    async def take_turn(self) -> None:
        """A long wait is spent in the outbox, where it keeps no place from another channel's replies."""
        wait = max(0.0, self._next_turn - time.monotonic())
        if wait > LONGEST_WAIT_FOR_A_TURN:
            raise TryLater(wait)
        self._next_turn = time.monotonic() + wait + self._gap
        await asyncio.sleep(wait)

    async def send(self, to: str, **fields: object) -> str:
        """Gives the message's id. Twilio's own sentences quote the number, so only their codes are passed on."""
        try:
            # The library ignores its own time-out.
            async with asyncio.timeout(ANSWER_SECONDS):
                sent = await self._client.messages.create_async(to=to, from_=self._credentials.sender, **fields)
        except TwilioRestException as error:
            raise _meaning(error) from None
        except ClientConnectorError:
            raise TryLater from None
        except (TwilioException, ClientError, TimeoutError, ValueError):
            raise Unknown from None
        return str(sent.sid)

    async def show_typing(self, message_sid: str) -> None:
        """Best effort. It also marks that message of theirs as read."""
        with suppress(TwilioException, ClientError, TimeoutError, ValueError):
            async with asyncio.timeout(TYPING_SECONDS):
                await self._client.messaging.v2.typing_indicator.create_async("whatsapp", message_sid)

    async def fetch(self, address: str, most_bytes: int) -> bytes:
        async with downloading() as session:
            if (url := URL(address)).origin() != self._api.origin():
                raise DownloadFailed
            for pause in FRESH_FILE_PAUSES:
                await asyncio.sleep(pause)
                if (body := await self._follow(session, url, most_bytes)) is not None:
                    return body
        raise DownloadFailed

    async def _follow(self, session: ClientSession, url: URL, most_bytes: int) -> bytes | None:
        """None while the file is not there. The credentials go with the first request alone."""
        headers = {"Authorization": encode_basic_auth(self._credentials.sid, self._credentials.token)}
        for _ in range(MOST_REDIRECTS + 1):
            async with session.get(url, headers=headers, allow_redirects=False, proxy=proxy_for(url)) as response:
                if response.status == 404:
                    return None
                if not 300 <= response.status < 400:
                    return await read_up_to(response, most_bytes)
                # As it is: the address is signed.
                url, headers = url.join(URL(response.headers.get("Location", ""), encoded=True)), {}
            is_twilios = url.scheme == "https" and f".{url.host}".endswith(MEDIA_HOSTS)
            if not (is_twilios or url.host in self._allowed_hosts):
                break
        raise DownloadFailed


@asynccontextmanager
async def open_account(
    credentials: Credentials, rate: float, allowed_hosts: Collection[str]
) -> AsyncIterator[TwilioAccount]:
    # The library logs each request.
    logging.getLogger("twilio").setLevel(logging.WARNING)
    async with AsyncTwilioHttpClient(pool_connections=False) as http:
        # The library ignores its own `proxy_url`.
        http.session = ClientSession(proxy=proxy_for(credentials.api_url))
        client = Client(credentials.sid, credentials.token, http_client=http)
        client.api.base_url = credentials.api_url
        if credentials.api_url != TWILIO_API:
            client.messaging.base_url = credentials.api_url
        yield TwilioAccount(credentials, client, rate, allowed_hosts)


def _meaning(error: TwilioRestException) -> Exception:
    if error.status >= 500:
        return Unknown()
    if error.status == 429 or error.code in TOO_FAST:
        log.warning("Twilio asks us to slow down (error %s); if it lasts, lower TIPLINE_TWILIO_RATE.", error.code)
        return TryLater()
    if error.code in NO_RECIPIENT:
        return Unreachable()
    if error.code == OUTSIDE_WINDOW:
        return OutsideWindow()
    if error.code == TEMPLATES_ONLY:
        log.error("Twilio refuses free text, as it does on a trial account (error %s); upgrade it.", error.code)
        return TryLater()
    if error.status in (401, 403, 404) or error.code == 63007:
        log.error("Twilio refuses the account or sender (error %s); check the TIPLINE_TWILIO_ settings.", error.code)
        return TryLater()
    return Refused(f"Twilio answered with error {error.code}")
