"""People who forward messages to a bot on the Telegram stand-in, and when each was answered."""

import asyncio
import random
import re
import sys
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.stand_ins.telegram import TOKEN, telegram_stand_in
from tests.tipline.running import tipline

PATIENCE_SECONDS = 600
NO_LIMIT = {"TIPLINE_TELEGRAM_RATE": "1000000"}
EMOJI = ("🚨", "‼️", "🙏🙏", "😱😱😱", "⚠️", "👇", "🔴", "📢")
FILLER = ("Please share!", "URGENT!!", "Forwarded as received", "Compartan por favor", "Pásalo", "හැමෝටම ශෙයා කරන්න")
LINK = re.compile(r"(\S*(?:://|\.com/|www\.)\S*)")


@dataclass
class Forward:
    sent_at: float
    answered_at: float = 0.0
    answer: str = ""
    pdf_at: float = 0.0

    def receive(self, message: Any) -> None:
        if message.document:
            self.pdf_at = time.perf_counter()
        elif not self.answer and not message.text.startswith("🔎"):
            self.answered_at, self.answer = time.perf_counter(), message.text

    @property
    def has_verdict(self) -> bool:
        return self.answer.startswith(("✅", "❌", "⚠️", "❓"))


class Crowd:
    def __init__(self, telegram: Any) -> None:
        self.telegram = telegram
        self.serve: Any = None

    def forward(self, text: str | None, **fields: Any) -> Forward:
        """From someone new."""
        person, forward = self.telegram.person(), Forward(time.perf_counter())
        person.receive = forward.receive
        person.forward(text, **fields)
        return forward

    def forward_file(self, data: bytes, media_type: str) -> Forward:
        return self.forward(None, document=self._uploaded(data, media_type))

    def forward_files(self, files: Iterable[bytes], media_type: str) -> list[str]:
        """From one new person, a message each. The list fills with their answers."""
        person = self.telegram.person()
        answers: list[str] = []

        def receive(message: Any) -> None:
            if not message.document and not message.text.startswith("🔎"):
                answers.append(message.text)

        person.receive = receive
        for data in files:
            person.forward(document=self._uploaded(data, media_type))
        return answers

    def _uploaded(self, data: bytes, media_type: str) -> dict[str, str]:
        self.telegram.files[name := f"file{len(self.telegram.files)}"] = data
        return {"file_id": name, "file_unique_id": name, "mime_type": media_type}

    async def all_forward(self, texts: Iterable[str], *, pdfs: bool = True) -> list[Forward]:
        """At once. Returns when all are answered."""
        forwards = [self.forward(text) for text in texts]
        await answered(forwards)
        if pdfs:
            await self._until_idle()
        return forwards

    async def _until_idle(self) -> None:
        """Not every verdict has a PDF, so the bot is asked. Twice, since a reply may be between two tables."""
        calm = 0
        async with asyncio.timeout(PATIENCE_SECONDS):
            while calm < 2:
                await asyncio.sleep(0.5)
                _, figures = await self.serve.get("/metrics")
                calm = (
                    calm + 1 if all(f"tipline_{name} 0.0" in figures for name in ("open_jobs", "unsent_replies")) else 0
                )


async def answered(forwards: Sequence[Forward]) -> None:
    async with asyncio.timeout(PATIENCE_SECONDS):
        for one in forwards:
            while not one.answer:  # noqa: ASYNC110
                await asyncio.sleep(0.02)


@asynccontextmanager
async def gathered(*, limits: bool) -> AsyncIterator[Crowd]:
    async with telegram_stand_in() as telegram:
        if not limits:
            telegram.rates.admit = lambda chat: None
        yield Crowd(telegram)


@asynccontextmanager
async def serving(folder: Path, *, limits: bool, **settings: str) -> AsyncIterator[tuple[Crowd, Any]]:
    """`tipline serve`, ready."""
    async with gathered(limits=limits) as crowd:
        settings |= crowd.telegram.settings | ({} if limits else NO_LIMIT)
        async with tipline("serve", folder=folder, **settings) as running:
            await running.healthy()
            crowd.serve = running
            yield crowd, running


@asynccontextmanager
async def echoing() -> AsyncIterator[tuple[Crowd, int]]:
    """The bare bot, ready, and its process id."""
    async with gathered(limits=False) as crowd:
        script = str(Path(__file__).with_name("echo.py"))
        process = await asyncio.create_subprocess_exec(sys.executable, "-P", script, TOKEN, crowd.telegram.url)
        try:
            await crowd.all_forward(["ready?"], pdfs=False)
            yield crowd, process.pid
        finally:
            process.terminate()
            await process.wait()


def retouched(text: str, chance: random.Random) -> str:
    """With one to three trivial changes. Links keep their case, on which they depend."""
    for change in chance.sample(("emoji", "case", "spacing", "filler"), chance.randint(1, 3)):
        if change == "emoji":
            text = f"{chance.choice(EMOJI)} {text} {chance.choice(EMOJI)}"
        elif change == "case":
            recase = chance.choice((str.upper, str.lower))
            text = "".join(part if at % 2 else recase(part) for at, part in enumerate(LINK.split(text)))
        elif change == "spacing":
            text = re.sub(" ", lambda _: chance.choice((" ", " ", " ", "  ")), text) + "\n"
        else:
            text = chance.choice((f"{chance.choice(FILLER)}\n{text}", f"{text}\n\n{chance.choice(FILLER)}"))
    return text
