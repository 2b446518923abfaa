"""`tipline sources --try`."""

from collections.abc import Sequence
from tempfile import TemporaryDirectory

from tipline.assembly.post_reader import build_post_reader
from tipline.assembly.sources import load_sources
from tipline.assembly.web import open_web
from tipline.core.errors import TiplineError
from tipline.core.publishers.sources import PublisherSource, named
from tipline.core.publishers.trial import Tried, try_source
from tipline.core.storage.database import open_database
from tipline.settings import Settings


async def try_sources(settings: Settings, names: Sequence[str]) -> int:
    """The exit status is 1 if a step failed, or if a fact-checker's posts gave no verdict."""
    sources = named(load_sources(), names)
    if not names:
        raise TiplineError("Name the source to try; `tipline sources` lists them.")
    if settings.offline:
        raise TiplineError("No source is read while TIPLINE_OFFLINE is set.")
    return int(not all([await _works(settings, source) for source in sources]))


async def _works(settings: Settings, source: PublisherSource) -> bool:
    reader, steps = build_post_reader(), []
    with TemporaryDirectory(prefix="tipline-") as folder:
        async with open_database(f"sqlite:///{folder}/trial.db") as scratch, open_web(settings) as web:
            async for tried in try_source(source, scratch, web, reader):
                steps.append(tried)
                _show(tried)
    rated, failed = sum(tried.rated for tried in steps), sum(tried.failed for tried in steps)
    print(f"{source.name}: {len(steps) - 1} tried, {rated} with a verdict, {failed} failed. Nothing was stored.\n")
    return not failed and bool(rated or source.news)


def _show(tried: Tried) -> None:
    for line in (tried.url, *(f"  {name:<8} {' '.join(text.split())}" for name, text in tried.fields)):
        # A site wrote these words. Sinhala needs its joiner.
        print("".join(letter for letter in line if letter.isprintable() or letter == "\u200d"), flush=True)
