"""Twilio's WhatsApp API on loopback, with its limits and silent failures, and the people who write through it."""

import asyncio
import hmac
import json
import re
import time
from base64 import b64encode
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import count

from aiohttp import ClientError, ClientSession, encode_basic_auth, web
from aiohttp.test_utils import TestServer

from tests.stand_ins.faults import Silence
from tests.waiting import PATIENCE_SECONDS

ACCOUNT, AUTH_TOKEN, NUMBER = "AC" + "1" * 32, "stand-in-auth-token", "whatsapp:+15550100000"
TEMPLATE = "HX" + "2" * 32
API = f"/2010-04-01/Accounts/{ACCOUNT}"
BODY_LIMIT, FILE_LIMIT, SENDS_A_SECOND, WINDOW_SECONDS = 1600, 16 << 20, 80, 24 * 3600
LIMITS = {"application/pdf": FILE_LIMIT, "image/png": 5 << 20}


class Refusal(Exception):
    def __init__(self, status, code):
        self.status, self.code = status, code


@dataclass
class Received:
    sid: str
    text: str = ""
    document: bytes | None = None
    photo: bytes | None = None
    url: str | None = None
    variables: dict | None = None


def signature(url, form, token=AUTH_TOKEN):
    signed = url + "".join(name + form[name] for name in sorted(form))
    return b64encode(hmac.digest(token.encode(), signed.encode(), "sha1")).decode()


class Person:
    def __init__(self, twilio, address):
        self._twilio, self.address = twilio, address
        self.received, self.wrote_at, self.opted_out = [], 0.0, False
        self.sent, self.saw_typing_for = set(), []
        self._unread = asyncio.Queue()

    def form(self, text="", file=None, **fields):
        sid = f"SM{next(self._twilio.ids):032x}"
        form = {"MessageSid": sid, "AccountSid": ACCOUNT, "From": self.address, "To": NUMBER, "Body": text}
        form |= {"NumMedia": "0", "ProfileName": "Nimali", "SmsStatus": "received", "ButtonText": ""}
        if file:
            self._twilio.files[sid] = file[1]
            form |= {"NumMedia": "1", "MediaContentType0": file[0]}
            form["MediaUrl0"] = f"{self._twilio.url}{API}/Messages/{sid}/Media/ME1"
        return form | fields

    async def send(self, text="", **fields):
        form = self.form(text, **fields)
        assert await self.post(form) == 200
        return form

    async def forward(self, text):
        return await self.send(text, Forwarded="true")

    async def post(self, form):
        self.wrote_at = time.time()
        self.sent.add(form["MessageSid"])
        return await self._twilio.post(f"{self._twilio.public_url}/webhooks/whatsapp", form)

    def receive(self, message):
        self.received.append(message)
        self._unread.put_nowait(message)

    async def answer(self):
        message = await asyncio.wait_for(self._unread.get(), PATIENCE_SECONDS)
        return await self.answer() if message.text.startswith("🔎") else message


class Twilio:
    public_url = "https://tipline.example"
    """The stand-in plays the proxy too: it calls `bot_url` for this."""

    def __init__(self, session):
        self.url = self.cdn_url = self.bot_url = None
        self.ids, self.people, self.files = count(7_010_001), {}, {}
        self.refused, self.failed = [], []
        """The error codes that the bot brought on itself, at once and by callback."""
        self.faults, self.silent_faults = [], []
        """For the next sends: refusals and silences, and the codes with which accepted ones fail."""
        self.account_type, self.account_status = "Full", "active"
        self.not_there_yet, self.cdn_saw = 0, []
        self._session, self._sent_at, self.deliveries = session, [], set()

    @property
    def settings(self):
        account = {"ACCOUNT_SID": ACCOUNT, "AUTH_TOKEN": AUTH_TOKEN, "FROM": NUMBER, "API_URL": self.url}
        return {f"TIPLINE_TWILIO_{name}": value for name, value in account.items()} | {
            "TIPLINE_PUBLIC_URL": self.public_url
        }

    def person(self, *, hidden_number=False):
        address = f"whatsapp:LK.{next(self.ids)}a" if hidden_number else f"whatsapp:+9477{next(self.ids)}"
        return self.people.setdefault(address, Person(self, address))

    def proxied(self, url):
        assert url.startswith(self.public_url)
        return self.bot_url.rstrip("/") + url.removeprefix(self.public_url)

    async def post(self, url, form, signed_with=AUTH_TOKEN):
        headers = {"X-Twilio-Signature": signature(url, form, signed_with)}
        async with self._session.post(self.proxied(url), data=form, headers=headers) as response:
            assert not response.ok or (response.content_type, await response.text()) == ("text/xml", "<Response/>")
            return response.status

    async def download(self, url, media_type="application/pdf"):
        with suppress(ClientError):
            async with self._session.get(self.proxied(url)) as response:
                if response.ok and response.content_type == media_type:
                    return body if len(body := await response.read()) <= LIMITS[media_type] else None
        return None

    async def create(self, request):
        form, fault = dict(await request.post()), self.faults.pop(0) if self.faults else None
        try:
            if isinstance(fault, Refusal):
                raise fault
            sid = None if fault and not fault.delivered else self._accept(request, form)
        except Refusal as refusal:
            self.refused += [] if refusal is fault else [refusal.code]
            error = {"code": refusal.code, "message": f"Cannot send to {form.get('To')}", "status": refusal.status}
            return web.json_response(error, status=refusal.status)
        if isinstance(fault, Silence):
            await fault.keep(request)
        return web.json_response({"sid": sid, "status": "queued"}, status=201)

    def _accept(self, request, form):
        _authorise(request)
        now, person = time.monotonic(), self.people.get(form.get("To"))
        self._sent_at = [at for at in self._sent_at if now - at < 1]
        variables = json.loads(form.get("ContentVariables", "{}")).values()
        for status, code, broken in (
            (400, 63007, form.get("From") != NUMBER),
            (400, 21654, self.account_type == "Trial" and "ContentSid" not in form),
            (400, 21211, person is None),
            (400, 21610, person and person.opted_out),
            (400, 21617, len(form.get("Body", "").encode("utf-16-le")) // 2 > BODY_LIMIT),
            (400, 21602, not {"Body", "MediaUrl", "ContentSid"} & {name for name in form if form[name]}),
            (400, 21656, any(not value or re.search(r"[\n\t]| {5}", value) for value in variables)),
            (429, 20429, len(self._sent_at) >= SENDS_A_SECOND),
        ):
            if broken:
                raise Refusal(status, code)
        self._sent_at.append(now)
        sid = f"MM{next(self.ids):032x}"
        self.deliveries.add(task := asyncio.create_task(self._deliver(person, sid, form)))
        task.add_done_callback(self.deliveries.discard)
        return sid

    async def _deliver(self, person, sid, form):
        """Words beside a document are dropped, and every failure from here on is told only by callback."""
        message, code = Received(sid, url=form.get("MediaUrl")), None
        if self.silent_faults and (code := self.silent_faults.pop(0)):
            pass
        elif "ContentSid" in form:
            message.variables = json.loads(form["ContentVariables"])
            code = None if form["ContentSid"] == TEMPLATE and "Body" not in form else 63016
        elif time.time() - person.wrote_at > WINDOW_SECONDS:
            code = 63016
        elif message.url and message.url.endswith(".png"):
            message.text, message.photo = form.get("Body", ""), await self.download(message.url, "image/png")
            code = None if message.photo else 63019
        elif message.url:
            message.document = await self.download(message.url)
            code = None if message.document else 63019
        else:
            message.text = form["Body"]
        self.failed.append(code) if code else person.receive(message)
        ended = {"MessageStatus": "undelivered", "ErrorCode": str(code)} if code else {"MessageStatus": "delivered"}
        # Out of order, and twice. They are tried for a while, as under a retry policy.
        for status in (ended, {"MessageStatus": "sent"}, ended) if "StatusCallback" in form else ():
            for _ in range(60):
                with suppress(ClientError):
                    await self.post(form["StatusCallback"], {"MessageSid": sid, "To": person.address} | status)
                    break
                await asyncio.sleep(1)

    async def account(self, request):
        account = {"sid": ACCOUNT, "auth_token": AUTH_TOKEN, "friendly_name": "Newsroom", "uri": f"{API}.json"}
        with suppress(Refusal):
            _authorise(request)
            return web.json_response(account | {"status": self.account_status, "type": self.account_type})
        raise web.HTTPUnauthorized

    async def typing(self, request):
        form = await request.post()
        with suppress(Refusal):
            _authorise(request)
            for person in self.people.values():
                if form.get("channel") == "whatsapp" and form.get("messageId") in person.sent:
                    person.saw_typing_for.append(form["messageId"])
                    return web.json_response({"success": True})
        return web.json_response({"code": 20001, "message": "Invalid parameter", "status": 400}, status=400)

    async def media(self, request):
        with suppress(Refusal):
            _authorise(request)
            self.not_there_yet -= 1
            if self.not_there_yet >= 0:
                raise web.HTTPNotFound
            raise web.HTTPTemporaryRedirect(f"{self.cdn_url}/{request.match_info['sid']}")
        raise web.HTTPUnauthorized

    async def cdn(self, request):
        """In chunks, so with no declared length."""
        self.cdn_saw.append(dict(request.headers))
        response = web.StreamResponse()
        await response.prepare(request)
        await response.write(self.files[request.match_info["sid"]])
        return response


def _authorise(request):
    if request.headers.get("Authorization") != encode_basic_auth(ACCOUNT, AUTH_TOKEN):
        raise Refusal(401, 20003)


@asynccontextmanager
async def twilio_stand_in():
    async with ClientSession() as session:
        twilio, api, cdn = Twilio(session), web.Application(), web.Application()
        api.router.add_get(f"{API}.json", twilio.account)
        api.router.add_post(f"{API}/Messages.json", twilio.create)
        api.router.add_post("/v2/Indicators/Typing.json", twilio.typing)
        api.router.add_get(API + "/Messages/{sid}/Media/{media}", twilio.media)
        cdn.router.add_get("/{sid}", twilio.cdn)
        async with TestServer(api) as api_server, TestServer(cdn) as cdn_server:
            twilio.url, twilio.cdn_url = (str(one.make_url("")).rstrip("/") for one in (api_server, cdn_server))
            try:
                yield twilio
            finally:
                for task in twilio.deliveries:
                    task.cancel()
