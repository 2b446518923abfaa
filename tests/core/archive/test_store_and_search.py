import pytest
from sqlalchemy import update

from tests.core.archive.samples import BRIDGE, HARVEST, RICE
from tipline.assembly.archive import open_search
from tipline.core.archive.store import Change
from tipline.core.archive.tables import entries
from tipline.core.domain.entries import FactCheck
from tipline.core.errors import IndexBusy


async def test_adding_twice_changes_nothing(archive):
    assert await archive.add([BRIDGE, HARVEST]) == [Change.NEW, Change.NEW]
    position = await archive.position()
    assert await archive.add([BRIDGE, HARVEST]) == [Change.UNCHANGED, Change.UNCHANGED]
    assert await archive.position() == position
    assert [entry async for entry in archive.entries()] == [BRIDGE, HARVEST]


async def test_an_entry_is_updated_removed_and_added_again(archive):
    await archive.add([BRIDGE])
    assert await archive.add([BRIDGE.model_copy(update={"claim": "Mangoes cure asthma"})]) == [Change.UPDATED]
    await archive.remove(FactCheck, BRIDGE.url)
    assert await archive.count() == 0
    assert await archive.add([BRIDGE]) == [Change.NEW]


async def test_the_embedded_index_has_one_owner(settings, archive, search):
    with pytest.raises(IndexBusy):
        async with open_search(settings, archive):
            pass


async def test_an_entry_keyed_before_its_tracker_was_known_is_still_found(archive, database):
    tracked = BRIDGE.model_copy(update={"url": f"{BRIDGE.url}?itm_source=home"})
    await archive.add([tracked])
    assert [one.entry for one in await archive.exact(urls=[BRIDGE.url])] == [tracked]
    async with database.writing() as connection:
        await connection.execute(update(entries).values(url_key="of an earlier release"))
    assert [one.entry for one in await archive.exact(urls=[tracked.url])] == [tracked]
    assert await archive.ever_held([tracked.url]) == {tracked.url: [tracked]}


async def test_exact_keys_ignore_case_punctuation_and_tracking(archive):
    await archive.add([BRIDGE, RICE])
    (by_text,) = await archive.exact(texts=["se vende ARROZ de plastico en Lima!!"])
    (by_url,) = await archive.exact(urls=["http://www.checks.example/bridge/?utm_source=wa#top"])
    assert (by_text.entry, by_url.entry) == (RICE, BRIDGE)
