"""Which kept checks stand when one entry is added: `python -m benchmarks.renewal WORK_FOLDER FILE...`.

Each FILE names written pairs. Their messages are checked against an archive that lacks their claim. Then an unrelated
entry is added, and then one of their own claim. Each kept check is compared with a new one. It prints running totals.
"""

import argparse
import asyncio
import random
import time
from collections import Counter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.matching.pairs import FOLDER, written_set
from benchmarks.remembered import remember
from tipline.assembly.checker import open_checker
from tipline.assembly.models import load_models
from tipline.assembly.records import open_records
from tipline.core.domain.check import Check
from tipline.core.domain.entries import Article, Entry, FactCheck
from tipline.core.domain.message import Message
from tipline.core.domain.verdict import Verdict
from tipline.core.jobs.repeats import Repeats
from tipline.core.matching.fitting.labelled import LabelledSet
from tipline.core.pipeline.checker import Checker
from tipline.core.storage.database import Database
from tipline.settings import Settings


class Trial:
    def __init__(self, checker: Checker, database: Database) -> None:
        self._checker, self._database = checker, database
        self.counts: Counter[str] = Counter()
        self.renewals: list[float] = []

    async def run(self, messages: list[Message], unrelated: Entry, own: Entry) -> None:
        checks = [await self._fresh(message) for message in messages]
        for name, entry in (("unrelated", unrelated), ("own", own)):
            kept = await Repeats(self._database).find_all(messages, offline=True)
            await self._checker.archive.add([entry])
            await self._checker.matcher.catch_up()
            for at, message in enumerate(messages):
                if kept[at]:
                    checks[at] = await self._compared(name, message, checks[at])
        for entry in (unrelated, own):
            await self._checker.archive.remove(type(entry), entry.url)

    def report(self) -> str:
        counts = self.counts
        return (
            f"Stood: {counts['unrelated, stood']} of {counts['unrelated']} after an unrelated entry, "
            f"{counts['own, stood']} of {counts['own']} after their own. "
            f"Fell: {counts['changed'] - counts['changed, stood']} of the {counts['changed']} whose answer changed. "
            f"Median renewal: {median(self.renewals or [0]) * 1000:.0f} ms."
        )

    async def _compared(self, name: str, message: Message, before: Check) -> Check:
        began = time.perf_counter()
        after = await self._checker.check(message)
        if stood := after.id == before.id:
            self.renewals.append(time.perf_counter() - began)
            after = await self._fresh(message)
        changed = _answer(after) != _answer(before)
        self.counts.update({name: 1, f"{name}, stood": stood, "changed": changed, "changed, stood": changed and stood})
        if changed and stood:
            print(f"Stood, but should have fallen: {message.text}\n  {_answer(before)}\n  {_answer(after)}")
        return after

    async def _fresh(self, message: Message) -> Check:
        async with self._database.writing() as connection:
            await Repeats(self._database).forget(connection, message)
        return await self._checker.check(message)


def _answer(check: Check) -> list[object]:
    """Each verdict, and every address that the reader is shown."""
    return [
        (one.verdict, one.match, {shown.url for shown in (*one.sources, *one.related, one.suggestion) if shown})
        for one in (check, *check.claims)
    ]


def _entry(pairs: LabelledSet, fact_check: FactCheck, *, article: bool) -> Entry:
    """An article is the claim, then its longest message."""
    if not article:
        return fact_check.model_copy(update={"verdict": Verdict.FALSE, "rating": "False", "publisher": "Pairs"})
    longest = max((one.text for one in pairs.messages if fact_check.url in one.gold), key=len)
    return Article(url=fact_check.url, text=f"{fact_check.claim}\n{longest}", tier=1)


async def measure(arguments: argparse.Namespace, home: Path) -> None:
    settings = Settings.load().scratch(home).model_copy(update={"offline": True})
    models, chance = load_models(settings), random.Random(arguments.seed)
    for model in (models.multilingual, models.english, models.nli, models.reranker):
        remember(model.network, arguments.work)
    pairs = written_set("pairs", *arguments.files)
    claims = chance.sample(pairs.fact_checks, len(pairs.fact_checks))
    entries = [_entry(pairs, one, article=arguments.articles) for one in claims]
    count = arguments.claims
    async with open_records(settings) as database, open_checker(settings, database, models) as checker:
        await checker.archive.add(entries[2 * count :][: arguments.archive])
        trial = Trial(checker, database)
        for own, unrelated in zip(entries[:count], entries[count:], strict=False):
            texts = [one.text for one in pairs.messages if own.url in one.story]
            await trial.run([*map(Message, chance.sample(texts, arguments.messages))], unrelated, own)
            print(trial.report(), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.renewal", description=__doc__)
    parser.add_argument("work", type=Path, help="the folder that keeps the models' outputs")
    parser.add_argument("files", nargs="+", choices=sorted(file.stem for file in FOLDER.glob("*.txt")))
    parser.add_argument("--articles", action="store_true", help="articles in place of fact-checks")
    parser.add_argument("--archive", type=int, help="how many entries it holds; default: all the other claims")
    parser.add_argument("--claims", type=int, default=30)
    parser.add_argument("--messages", type=int, default=4, help="of each claim")
    parser.add_argument("--seed", type=int, default=0)
    with TemporaryDirectory() as folder:
        asyncio.run(measure(parser.parse_args(), Path(folder)))
