"""What a release before migration 0019 fetched."""

from importlib import import_module

from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import update

from tests.stand_ins.publisher import STORY
from tipline.assembly.archive import open_archive
from tipline.core.archive.tables import entries
from tipline.core.domain.entries import Article, FactCheck
from tipline.core.publishers.crawl_state import CrawlState, Receipt
from tipline.core.publishers.posts import Post, digest
from tipline.core.publishers.repair import unrepaired
from tipline.core.publishers.sources import named, read_sources

DENIAL = "රජය සහල් ආනයනය තහනම් කර නැහැ!"
DEBUNK = "No, el limón no cura el cáncer"


def check(name, claim, rating="False", verdict="false", **keys):
    url = f"https://www.newtral.es/{name}"
    return FactCheck(url=url, claim=claim, rating=rating, verdict=verdict, publisher="Newtral", **keys)


async def fetched(database, archive, entry):
    ledger, post = CrawlState(database, *named(read_sources(), ["newtral"])), Post(url=entry.url)
    stated = isinstance(entry, FactCheck)
    said = (entry.claim, entry.rating, str(entry.verdict), "False") if stated else (entry.title, entry.text)
    await archive.add([entry])
    await ledger.enqueue([post])
    await ledger.read(post, Receipt(stated=stated, entries={digest(*said)}), "rated" if stated else "unrated", None)


def migrate_again(connection):
    with Operations.context(MigrationContext.configure(connection)) as undo:
        undo.drop_index("ix_entries_awaits")
        undo.drop_column("entries", "awaits")
        undo.drop_table("editor_ratings")
        undo.drop_table("unrepaired_posts")
        import_module("tipline.core.storage.migrations.versions.0019_unrated_posts").upgrade()


async def test_fetched_entries_are_repaired_once_and_an_operators_are_left(database, archive, settings, models):
    for entry in (
        check("denial", DENIAL),
        check("debunk", DEBUNK),
        check("worded", DEBUNK, wordings=["El limón no sirve contra el cáncer"]),
        check("bilingual", "Peru has closed its ports", "අසත්‍යයි / False", None),
        check("edited", DEBUNK),
        Article(url="https://www.newtral.es/article", text=STORY, tier=1),
    ):
        await fetched(database, archive, entry)
    own = [check("edited", "Masks do not work"), check("ingested", DENIAL)]
    await archive.add(own)
    async with database.writing() as connection:
        await connection.run_sync(migrate_again)
    await open_archive(settings, database, models)
    held = {entry.url.rpartition("/")[2]: entry async for entry in archive.entries()}
    assert (held["debunk"].claim, held["debunk"].verdict) == ("El limón cura el cáncer", "false")
    assert (held["debunk"].as_published.claim, held["denial"].claim) == (DEBUNK, DENIAL)
    assert [held[name].verdict for name in ("denial", "worded", "bilingual")] == [None, None, "false"]
    assert held["article"].awaits_rating
    assert [held["edited"], held["ingested"]] == own
    assert not await unrepaired(database)


async def test_an_entry_fetched_with_a_tracker_is_found_without_it(database, archive, settings, models):
    tracked = check("ports?itm_source=feed", "Peru has closed its ports")
    await fetched(database, archive, tracked)
    async with database.writing() as connection:
        await connection.execute(update(entries).values(url_key="of an earlier release"))
        await connection.run_sync(migrate_again)
    await open_archive(settings, database, models)
    assert [one.entry for one in await archive.exact(urls=["https://www.newtral.es/ports"])] == [tracked]
