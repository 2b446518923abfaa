"""Real processes, both channels, and everything that can fail, failing: no message is lost."""

import asyncio
import re
import shutil
import signal
import socket
import subprocess
import time
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager
from math import ceil

import pytest
from aiohttp import ClientError

from tests.bot.stored import on_disk, settled
from tests.stand_ins import telegram_rules
from tests.stand_ins.faults import Silence
from tests.stand_ins.telegram import TOKEN, telegram_stand_in
from tests.stand_ins.twilio import AUTH_TOKEN, Refusal, twilio_stand_in
from tests.tipline.running import tipline
from tests.waiting import PATIENCE_SECONDS, eventually
from tipline.bot.conversation.notices import phrase
from tipline.core.storage.database import open_database

WAVES = 3
PLACES = ("Freedonia", "Ruritania", "Elbonia", "Genovia")
DEEDS = ("sold its {} boats to a circus", "painted {} bridges purple", "hired {} penguins")
# Past the ten seconds for which the bot waits for an answer.
TIME_OUT = 11


def rumour(person, wave):
    """Twelve in all, since rumours repeat. Each is in the archive, and its number is in its fact-check's address."""
    number = 100 + wave * len(PLACES) + person % len(PLACES)
    return f"The port of {PLACES[person % len(PLACES)]} {DEEDS[wave].format(number)}.", number


class Installation:
    def __init__(self, stack, folder, telegram, twilio):
        self._stack, self.folder, self.runs, self.running = stack, folder, [], {}
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        twilio.bot_url, self._socket = f"http://127.0.0.1:{port}", folder / "r.sock"
        self._shared = {"TIPLINE_REDIS_URL": f"unix://{self._socket}"}
        self._own = {"bot": telegram.settings | twilio.settings | {"TIPLINE_PORT": str(port)}}
        self._own["bot"]["TIPLINE_DAILY_MESSAGES"] = "1000000"

    async def start(self, *command):
        settings = self._shared | self._own.get(command[0], {})
        self.running[command[0]] = run = await self._stack.enter_async_context(
            tipline(*command, folder=self.folder, **settings)
        )
        self.runs.append(run)
        return run

    async def kill(self, name):
        await self.running[name].stop(signal.SIGKILL)

    async def start_redis(self):
        self._socket.unlink(missing_ok=True)
        options = ("--port", "0", "--unixsocket", self._socket, "--save", "", "--rdbcompression", "no")
        self.redis = redis = await asyncio.create_subprocess_exec("redis-server", *options, stdout=subprocess.DEVNULL)
        self._stack.callback(lambda: redis.returncode is None and redis.kill())
        await eventually(self._socket.exists)

    def in_redis(self):
        dump = self.folder / "dump.rdb"
        subprocess.run(["redis-cli", "-s", self._socket, "--rdb", dump], check=True, capture_output=True)
        return dump.read_bytes()


@pytest.fixture
async def world(tmp_path_factory, models):
    await asyncio.to_thread(models.load)
    async with telegram_stand_in() as telegram, twilio_stand_in() as twilio, AsyncExitStack() as stack:
        yield Installation(stack, tmp_path_factory.mktemp("faults"), telegram, twilio), telegram, twilio


def break_sends(telegram, twilio):
    silences = [Silence(delivered=True), Silence(delivered=True, seconds=TIME_OUT), Silence(False, TIME_OUT)]
    refusals = [telegram_rules.too_many(2), telegram_rules.Refusal(500, "Internal Server Error")]
    telegram.faults["sendMessage"] += refusals * 2 + silences
    telegram.faults["sendDocument"] += refusals
    telegram.faults["getUpdates"] += [*refusals, Silence(delivered=False)]
    twilio.faults += [Refusal(429, 20429), Refusal(500, 20500)] * 2 + silences
    twilio.silent_faults += [63018]


def verdicts(person):
    """How often each rumour was answered. The first link is the match; related fact-checks follow."""
    shown = (f"{message.text} {getattr(message, 'links', '')}" for message in person.received)
    return Counter(int(found[1]) for text in shown if (found := re.search(r"(?s)❌.*?checks\.example/(\d+)", text)))


async def accepted(person, form):
    """Twilio tries again when it cannot connect; a retry policy makes it try again after any failure."""
    try:
        return await person.post(form) == 200
    except ClientError:
        return False


async def test_no_message_is_lost(world, record_property, pytestconfig):
    installation, telegram, twilio = world
    a_channel = ceil(pytestconfig.getoption("--messages") / WAVES / 2)
    early, patience = a_channel * 3 // 5, PATIENCE_SECONDS + a_channel // 2
    on_telegram = [telegram.person() for _ in range(a_channel)]
    on_whatsapp = [twilio.person(hidden_number=number % 10 == 0) for number in range(a_channel)]
    everyone, home = [*on_telegram, *on_whatsapp], installation.folder / "home"

    async def send(wave, numbers=range(a_channel)):
        for number in numbers:
            (text, _), one, other = rumour(number, wave), on_telegram[number], on_whatsapp[number]
            message, form = one.forward(text), other.form(text, Forwarded="true")
            await eventually(lambda: accepted(other, form))  # noqa: B023 (it is awaited at once)
            if number % 5 == 0:
                redeliveries.append((message, other, form))

    def answered(count):
        return eventually(lambda: sum(len(verdicts(person)) for person in everyone) >= count, patience)

    @asynccontextmanager
    async def resuming(killed, wave, people):
        """Records the time from a kill to the first verdict on a message that was sent after it."""
        started, theirs = time.monotonic(), {rumour(number, wave)[1] for number in range(len(PLACES))}
        yield
        await eventually(lambda: any(theirs & verdicts(person).keys() for person in people), patience)
        record_property(f"seconds to resume after the {killed}", round(time.monotonic() - started, 1))

    row = '{{"claim": "{}", "rating": "False", "publisher": "Desk", "url": "https://checks.example/{}"}}\n'
    rows = {row.format(*rumour(person, wave)) for person in range(len(PLACES)) for wave in range(WAVES)}
    (installation.folder / "archive.jsonl").write_text("".join(sorted(rows)))
    redeliveries = []
    await installation.start_redis()
    assert await (await installation.start("ingest", "archive.jsonl")).finished() == 0
    await installation.start("worker")
    await installation.start("bot")
    break_sends(telegram, twilio)

    await send(0)
    await answered(1)
    async with resuming("worker", 1, everyone):
        await installation.kill("worker")
        shutil.rmtree(home / "index")
        await installation.start("worker")
        await send(1)
    async with resuming("Redis", 2, everyone):
        installation.redis.kill()
        await installation.redis.wait()
        await installation.start_redis()
        await send(2, range(early))
    async with resuming("bot", 2, [*on_telegram[early:], *on_whatsapp[early:]]):
        await installation.kill("bot")
        await installation.start("bot")
        await send(2, range(early, a_channel))
    await answered(len(everyone) * WAVES)
    for message, person, form in redeliveries:
        telegram.deliver(message=message)
        assert await accepted(person, form)

    async with open_database(f"sqlite:///{home}/tipline.db") as database:

        async def all_done():
            return not telegram.unconfirmed and not twilio.deliveries and await settled(database)

        await eventually(all_done, patience)
    assert [await installation.running[name].stop() for name in ("bot", "worker")] == [0, 0]

    for number, person in enumerate(everyone):
        assert set(verdicts(person)) == {rumour(number % a_channel, wave)[1] for wave in range(WAVES)}
        linked = phrase("en", "report_link")
        assert sum(bool(one.document) or one.text.startswith(linked) for one in person.received) >= WAVES
    logs = "".join(run.out + run.err for run in installation.runs)
    duplicates = sum(verdicts(person).total() - WAVES for person in everyone)
    record_property("duplicate verdicts", duplicates)
    record_property("unknown outcomes", logs.count("may arrive twice"))
    assert duplicates <= logs.count("may arrive twice")
    assert "Traceback" not in logs and "failed unexpectedly" not in logs, logs

    left = on_disk(home) + installation.in_redis() + logs.encode()
    identities = [str(one.chat["id"]) for one in on_telegram] + [one.address[10:] for one in on_whatsapp]
    assert not [private for private in ("Nimali", TOKEN, AUTH_TOKEN, *identities) if private.encode() in left]
