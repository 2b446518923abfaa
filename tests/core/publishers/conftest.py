from datetime import UTC, datetime, timedelta

import pytest

from tests.stand_ins.publisher import Publisher
from tipline.assembly.post_reader import build_post_reader
from tipline.core.publishers import crawl_state as ledger
from tipline.core.publishers.refresh import Refresher
from tipline.core.publishers.sources import PublisherSource
from tipline.core.web.client import WebClient

PATHS = {
    "feed": "/feed",
    "wordpress": "/wp-json/wp/v2/posts",
    "listing": "/list",
    "sitemap": "/sitemap.xml",
    "json": "/api",
    "datacommons": "/data.json",
}


@pytest.fixture
def reader():
    return build_post_reader()


@pytest.fixture
async def site():
    async with Publisher() as publisher:
        yield publisher


@pytest.fixture
def refresh(site, database, archive, reader):
    """One run over the stand-in site, as a new process would make it."""

    async def run(kind="feed", *, limit=None, background=None, progress=lambda: None, **keys):
        url = site.url + PATHS[kind]
        usual = {"url": url, "more": url + "?page={page}", "links": "/checks/" * (kind != "datacommons")}
        source = PublisherSource(publisher="The Desk", reader=kind, delay_seconds=0, **{"name": "desk"} | usual | keys)
        async with WebClient() as web:
            refresher = Refresher(database, archive, web, reader, background_seconds=background, progress=progress)
            (tally,) = await refresher.refresh([source], limit)
        return tally

    return run


@pytest.fixture
def held(archive):
    async def entries():
        return [entry async for entry in archive.entries()]

    return entries


@pytest.fixture
def days_later(monkeypatch):
    return lambda days: monkeypatch.setattr(ledger, "_now", lambda: datetime.now(UTC) + timedelta(days=days))
