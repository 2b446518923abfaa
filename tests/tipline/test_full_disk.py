"""A limit on the size of one process's files stands in for a full disk."""

import resource

from tests.stand_ins.telegram import telegram_stand_in
from tests.tipline.running import run_to_end, tipline
from tests.waiting import eventually
from tipline.bot.conversation.notices import phrase
from tipline.core.failures import DISK_FULL

UNLIMITED = resource.RLIM_INFINITY
NO_ROOM = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)); import tipline.__main__"


async def test_starting_on_a_full_disk_gives_one_sentence(tmp_path):
    serve = await run_to_end("serve", folder=tmp_path, program=("-B", "-c", NO_ROOM))
    assert (serve.process.returncode, serve.err) == (1, f"{DISK_FULL}\n")


async def test_a_full_disk_is_named_once_and_the_bot_goes_on_when_there_is_room(tmp_path):
    async with telegram_stand_in() as telegram, tipline("bot", folder=tmp_path, **telegram.settings) as bot:
        await bot.address()
        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (0, UNLIMITED))
        for _ in range(3):
            assert await bot.get("/healthz") == (503, f"{DISK_FULL}\n")
        (person := telegram.person()).send("hello")
        await eventually(lambda: bot.err)
        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (UNLIMITED, UNLIMITED))
        assert (await person.next()).text == phrase("en", "welcome")
        assert (await bot.stop(), bot.err) == (0, f"{DISK_FULL}\n")
