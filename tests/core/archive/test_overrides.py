import asyncio
import datetime
from types import SimpleNamespace

import pytest

from tests.core.image_verification.drawn import photo, saved
from tipline.assembly.gallery import open_gallery
from tipline.core.archive.editing import held_entries, save_edit, switch_off, switch_on
from tipline.core.archive.edits import DeskRating, edit_towards
from tipline.core.archive.store import Archive, Change
from tipline.core.archive.unrated import close, listed, queue_rating
from tipline.core.archive.unrated_entries import UnratedEntries
from tipline.core.claims.understanding import understand
from tipline.core.domain.entries import FactCheck, Published
from tipline.core.domain.verdict import Verdict

CLAIM = "Garlic water cures dengue fever"
CHECK = FactCheck(url="https://checks.example/garlic", claim=CLAIM, rating="True", verdict="true", publisher="Lanka")
OURS = DeskRating(verdict="false", desk="Our desk", date=datetime.date(2025, 1, 2))


@pytest.fixture
def decide(database):
    async def on_the_first_entry(step, *arguments):
        async with database.writing() as connection:
            await step(connection, *await held_entries(connection, [1]), *arguments)

    return on_the_first_entry


async def held(archive):
    await archive.apply_overrides()
    return [entry async for entry in archive.entries()]


async def test_the_desks_rating_outlasts_a_removal_and_its_own_export_and_can_still_be_undone(archive, decide):
    await archive.add([CHECK])
    await decide(save_edit, edit_towards(CHECK, CLAIM, OURS, "", []))
    (exported,) = await held(archive)
    assert await archive.add([exported, CHECK]) == [Change.UNCHANGED] * 2
    await archive.remove(FactCheck, CHECK.url)
    assert await held(archive) == [exported] and exported.verdict == "false"
    await decide(save_edit, None)
    assert await held(archive) == [CHECK]


async def test_a_switch_off_during_a_write_stands_and_the_write_is_kept_for_later(archive, database, decide):
    await archive.add([CHECK])
    loop, switches = asyncio.get_running_loop(), [switch_off]

    def parts(batch):
        if switches:
            asyncio.run_coroutine_threadsafe(decide(switches.pop()), loop).result()
        return archive.vectoriser.parts(batch)

    corrected = CHECK.model_copy(update={"rating": "False", "verdict": Verdict.FALSE})
    await Archive(database, SimpleNamespace(parts=parts, embedder=archive.vectoriser.embedder)).add([corrected])
    assert await held(archive) == [] and await archive.exact(urls=[CHECK.url]) == []
    await decide(switch_on)
    assert await held(archive) == [corrected]


async def test_a_live_search_does_not_bring_back_what_is_switched_off(checker, decide):
    found = [CHECK.model_copy(update={"url": "https://www.checks.example/garlic/"})]
    assert (await checker.matcher.match(understand(CLAIM), live=found)).recognised
    await checker.archive.add([CHECK])
    await decide(switch_off)
    assert not (await checker.matcher.match(understand(CLAIM), live=found)).neighbours


async def test_a_picture_is_unused_while_its_entry_is_off_and_comes_back_with_it(archive, settings, database, decide):
    gallery, pictured = open_gallery(settings, database), CHECK.model_copy(update={"image": "/gone/garlic.jpg"})
    await archive.add([pictured])
    await gallery.store(pictured, saved(photo(1)))
    await decide(switch_off)
    assert await gallery.at([CHECK.url]) == []
    await decide(switch_on)
    await archive.apply_overrides()
    assert [known.entry for known in await gallery.at([CHECK.url])] == [pictured]


async def test_rating_a_claim_in_doubt_replaces_an_earlier_edit_of_its_claim(archive, database, decide):
    denial = Published(claim="No, it does not", verdict="false", read_by=None)
    await archive.add(
        [doubt := CHECK.model_copy(update={"claim": denial.claim, "verdict": None, "as_published": denial})]
    )
    await decide(save_edit, edit_towards(doubt, "Garlic cures it", None, "LK", []))
    assert (await held(archive))[0].in_doubt
    async with database.writing() as connection:
        (waiting,) = await listed(connection, 0, 5)
        await queue_rating(connection, await close(connection, waiting.change), CLAIM, Verdict.FALSE)
    await UnratedEntries(database, archive).store_editor_ratings()
    assert [(one.claim, one.verdict, one.country) for one in await held(archive)] == [(CLAIM, "false", "LK")]
