"""The data, and installations made from it."""

import gc
import json
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from tests.tipline.running import tipline
from tipline.assembly.checker import open_checker
from tipline.assembly.models import load_models
from tipline.assembly.records import open_records
from tipline.core.domain.check import Check
from tipline.core.domain.message import Message
from tipline.core.models.text_models import TextModels
from tipline.core.pipeline.checker import Checker
from tipline.settings import Settings

Row = dict[str, Any]
VIRAL_SETS = ("snopes-en", "viral-es", "sinhala-to-en", "viral-en")
MOST_RUMOURS = 400


@dataclass(frozen=True)
class Figure:
    what: str
    ours: str
    baseline: str = ""
    target: str = ""
    met: bool | None = None


@dataclass
class Bench:
    data: Path
    scratch: Path
    kept: Path
    size: float
    _known: list[str] = field(default_factory=list)

    @cached_property
    def models(self) -> TextModels:
        return load_models(Settings.load())

    def count(self, full: int) -> int:
        return max(4, round(full * self.size))

    def rows(self, name: str, part: str) -> list[Row]:
        return [json.loads(line) for line in (self.data / "sets" / name / f"{part}.jsonl").read_bytes().splitlines()]

    def rumours(self, count: int) -> list[Row]:
        """Real posts and Sinhala sentences, from each set in turn."""
        turns = zip(*(self.rows(name, "messages") for name in VIRAL_SETS), strict=False)
        return list({row["text"]: row for turn in turns for row in turn}.values())[:count]

    def snopes(self, entries: int | None = None) -> list[Row]:
        return [*self.rows("snopes-en", "answers"), *self.rows("snopes-en", "archive")][:entries]

    def folder(self) -> Path:
        """An empty one. An installation is a folder with a `home` in it."""
        return Path(mkdtemp(dir=self.scratch))

    async def installation(self, name: str, fill: Callable[[Path], Awaitable[object]]) -> Path:
        """A fresh copy of one that is filled only once."""
        if not (original := self.kept / name).exists():
            await fill(folder := self.folder())
            shutil.move(folder / "home", original)
        shutil.copytree(original, (folder := self.folder()) / "home")
        return folder

    async def with_snopes(self) -> Path:
        return await self.installation("snopes", lambda folder: ingest(folder, self.snopes()))

    async def with_rumours(self) -> Path:
        """Holds the fact-checks of `rumours`."""
        gold = {url for row in self.rumours(MOST_RUMOURS) for url in row["gold"]}
        answers = [row for name in VIRAL_SETS for row in self.rows(name, "answers") if row["url"] in gold]
        return await self.installation("rumours", lambda folder: ingest(folder, answers))

    @asynccontextmanager
    async def checker(self, folder: Path) -> AsyncIterator[Checker]:
        settings = settings_of(folder)
        async with open_records(settings) as database, open_checker(settings, database, self.models) as checker:
            await checker.warm_up()
            # As a worker does once it has loaded.
            gc.freeze()
            yield checker

    async def known_tweets(self, count: int) -> list[str]:
        """The first messages of snopes-en that take the fast path."""
        if len(self._known) < count:
            self._known.clear()
            async with self.checker(await self.with_snopes()) as checker:
                for row in self.rows("snopes-en", "messages"):
                    if len(self._known) < count and await takes_fast_path(checker, row["text"]):
                        self._known.append(row["text"])
        return self._known[:count]


def settings_of(folder: Path) -> Settings:
    return Settings(home=folder / "home", starter=False, offline=True)


def without_vectors(cache: Path) -> str:
    (cache / "models").symlink_to(Settings.load().cache / "models")
    return str(cache)


async def takes_fast_path(checker: Checker, text: str) -> bool:
    check = await checker.answer_known(Message(text))
    return isinstance(check, Check) and check.path == "fast"


def write_rows(folder: Path, rows: Sequence[Row]) -> str:
    (path := folder / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


async def ingest(folder: Path, rows: Sequence[Row], *flags: str) -> None:
    async with tipline("ingest", *flags, write_rows(folder, rows), folder=folder) as running:
        await succeeded(running)


async def succeeded(running: Any) -> None:
    if await running.process.wait():
        raise RuntimeError(running.err)
