"""The contract that the embedded index and the Qdrant server's both keep, and what sharing a server adds."""

import asyncio
import shutil

import pytest

from tests.core.archive.samples import BRIDGE, HARVEST, RICE, found
from tests.core.image_verification.drawn import photo, saved
from tests.stand_ins.qdrant import qdrant_stand_in
from tipline.assembly.archive import open_archive, open_search
from tipline.assembly.gallery import open_gallery
from tipline.core.archive.embedded_index import own_index
from tipline.core.archive.ngrams import sparse_vector
from tipline.core.archive.search_log import Probe
from tipline.core.archive.shards import Shards
from tipline.core.archive.store import Archive
from tipline.core.archive.vectors import Vectoriser
from tipline.core.domain.entries import Article, FactCheck
from tipline.core.errors import TiplineError
from tipline.core.models.text_models import Embedder, TextModels
from tipline.core.models.vector_cache import VectorCache
from tipline.core.storage.database import open_database
from tipline.settings import Settings

MANGOES = BRIDGE.model_copy(update={"claim": "Mangoes cure asthma"})
on_a_server = pytest.mark.parametrize("qdrant", ["server"], indirect=True)
pytestmark = pytest.mark.filterwarnings("ignore:Api key is used with an insecure connection")


@pytest.fixture(params=["embedded", "server"])
async def qdrant(request, monkeypatch):
    async with qdrant_stand_in() as stand_in:
        for name, value in stand_in.settings.items() if request.param == "server" else ():
            monkeypatch.setenv(name, value)
        yield stand_in


@pytest.fixture
def settings(qdrant, settings):
    return Settings.load()


async def test_an_empty_index_finds_nothing(search):
    assert await found(search, "Kelani bridge") == await search.passages("tea", 2) == []


async def test_the_index_follows_updates_and_removals(archive, search):
    await archive.add([BRIDGE, RICE])
    assert await found(search, "Kelani bridge") == [BRIDGE.url]
    await archive.add([MANGOES])
    assert await found(search, "Kelani bridge") == []
    assert await found(search, "mango asthma") == [BRIDGE.url]
    await archive.remove(FactCheck, BRIDGE.url)
    assert await found(search, "mango asthma") == []
    assert await found(search, "arroz plastico") == [RICE.url]
    await archive.add([BRIDGE])
    assert await found(search, "Kelani bridge") == [BRIDGE.url]


@pytest.mark.parametrize("qdrant", ["embedded"], indirect=True)
async def test_the_index_is_optimised_only_while_nobody_searches(archive, search, monkeypatch):
    optimised, save = [], Shards.save

    def noting(shards, *, optimise):
        optimised.append(optimise)
        return save(shards, optimise=optimise)

    monkeypatch.setattr(Shards, "save", noting)
    monkeypatch.setattr("tipline.core.archive.embedded_index.OPTIMISE_AFTER", 2)
    monkeypatch.setattr("tipline.core.archive.search.QUIET_SECONDS", 3600)
    await archive.add([BRIDGE, RICE])
    assert await found(search, "Kelani bridge") == [BRIDGE.url]
    await search.catch_up()
    assert optimised == [False]
    monkeypatch.setattr("tipline.core.archive.search.QUIET_SECONDS", 0)
    for _ in range(2):
        await search.catch_up()
    assert optimised == [False, True] and await found(search, "Kelani bridge") == [BRIDGE.url]


async def test_passages_are_found_across_languages_and_kinds_stay_apart(archive, search):
    await archive.add([BRIDGE, HARVEST, Article(url="https://news.example/cup", text="It ended in a draw.", tier=2)])
    best, _ = await search.passages("La cosecha de té cayó por la sequía", 5)
    assert (best.text, best.article) == (HARVEST.text, HARVEST)
    assert await found(search, "tea harvest") == []


async def test_a_rare_word_outweighs_a_common_one(archive, search):
    claims = ["government ferry", "government schools", "government hospitals", "government", "a zebra in the garden"]
    await archive.add(
        [BRIDGE.model_copy(update={"url": f"{BRIDGE.url}/{n}", "claim": c}) for n, c in enumerate(claims)]
    )
    (best,) = await search.fact_checks([Probe("gover zebra garden")], 1)
    assert best.entry.claim == claims[-1]


async def test_a_picture_that_comes_later_is_found(settings, database, archive, search):
    pictured = RICE.model_copy(update={"image": "https://checks.example/rice.jpg"})
    await archive.add([BRIDGE, pictured])
    await search.catch_up()
    await open_gallery(settings, database).store(pictured, saved(photo(1)))
    (stored,) = [one for one in await archive.changes_after(0) if one.picture]
    assert await search.pictured("fingerprint", stored.picture["fingerprint"], 5) == [stored.id]
    assert await found(search, "arroz plastico") == [RICE.url]


@pytest.mark.parametrize("harm", ["delete", "empty", "damage", "none"])
async def test_the_index_comes_back_from_sql(settings, archive, qdrant, harm):
    await archive.add([RICE])
    async with open_search(settings, archive) as search:
        await search.catch_up()
    if harm == "delete":
        shutil.rmtree(settings.home / "index", ignore_errors=True)
    for segment in (settings.home / "index").glob("*/segments/*") if harm == "empty" else ():
        shutil.rmtree(segment)
    for file in (settings.home / "index" / "fact_check").rglob("*.json") if harm == "damage" else ():
        file.write_text("{")
    for name in qdrant.collections:
        if harm == "delete" or (harm == "damage" and name.endswith("grams")):
            qdrant.local.delete_collection(name)
    await archive.add([BRIDGE])
    async with open_search(settings, archive) as search:
        assert await found(search, "arroz plastico") == [RICE.url]
        assert await found(search, "Kelani") == [BRIDGE.url]


@pytest.mark.parametrize("qdrant", ["embedded"], indirect=True)
@pytest.mark.parametrize("deleted", ["index", "index/fact_check/segments"])
@pytest.mark.parametrize("first", [[RICE], [RICE, MANGOES]], ids=["a new space", "the same spaces"])
async def test_an_open_index_that_is_deleted_is_rebuilt_for_the_searches_that_wait(
    settings, archive, search, caplog, deleted, first
):
    await archive.add(first)
    await search.catch_up()
    shutil.rmtree(settings.home / deleted)
    await archive.add([BRIDGE])
    assert await asyncio.gather(found(search, "arroz plastico"), found(search, "Kelani")) == [[RICE.url], [BRIDGE.url]]
    assert caplog.text.count("The index is damaged") == 1


@pytest.mark.parametrize("qdrant", ["embedded"], indirect=True)
async def test_a_half_built_index_gives_no_answer(settings, archive):
    await archive.add([RICE])
    with own_index(archive, settings.home / "index") as index:
        await index.catch_up()
        changes_after, refusals = archive.changes_after, []

        async def search_meanwhile(change):
            with pytest.raises(TiplineError, match="being rebuilt") as refusal:
                index.nearest(FactCheck, "grams", sparse_vector("arroz"), 1)
            refusals.append(refusal)
            return await changes_after(change)

        archive.changes_after = search_meanwhile
        await index.catch_up(afresh=True)
        assert refusals and index.nearest(FactCheck, "grams", sparse_vector("arroz"), 1)


@pytest.mark.parametrize("qdrant", ["embedded"], indirect=True)
async def test_an_index_with_full_size_vectors_is_rebuilt_and_not_called_damaged(
    settings, archive, monkeypatch, caplog
):
    await archive.add([RICE])
    with monkeypatch.context() as earlier:
        earlier.setattr("tipline.core.archive.embedded_index.STORAGE_FORMAT", 1)
        earlier.setattr("tipline.core.archive.shards.DATATYPE", None)
        async with open_search(settings, archive) as search:
            await search.catch_up()
    await archive.add([BRIDGE])
    async with open_search(settings, archive) as search:
        probe = Probe("", multilingual=archive.vectoriser.models.multilingual.embed([RICE.claim])[0])
        assert [stored.entry for stored in await search.fact_checks([probe], 1)] == [RICE]
        assert await found(search, "Kelani") == [BRIDGE.url]
    assert "damaged" not in caplog.text


async def test_vectors_of_two_models_never_mix(settings, database, models, archive):
    await archive.add([RICE])
    async with open_search(settings, archive) as search:
        await search.catch_up()
    other = TextModels(Embedder(models.english.name, settings.cache), models.english, models.nli, models.reranker)
    switched = Archive(database, Vectoriser(other, VectorCache(settings.cache)))
    with pytest.raises(TiplineError, match="tipline reindex"):
        await switched.add([BRIDGE])
    assert [count async for count in switched.embed_again()] == [1]
    async with open_search(settings, switched) as search:
        probe = Probe("", multilingual=other.multilingual.embed(["arroz"])[0])
        assert [stored.entry for stored in await search.fact_checks([probe], 5)] == [RICE]


async def test_other_records_do_not_inherit_the_index(settings, archive, models, tmp_path):
    await archive.add([RICE])
    async with open_search(settings, archive) as search:
        await search.catch_up()
    async with open_database(f"sqlite:///{tmp_path}/other.db") as database:
        other = await open_archive(settings, database, models)
        await other.add([BRIDGE])
        async with open_search(settings, other) as search:
            assert (await found(search, "arroz plastico"), await found(search, "Kelani")) == ([], [BRIDGE.url])


@on_a_server
async def test_a_slow_worker_cannot_undo_a_newer_change(settings, archive, monkeypatch):
    read, stalled, go_on = archive.changes_after, asyncio.Event(), asyncio.Event()

    async def stalling_once(change):
        page = await read(change)
        if not stalled.is_set():
            stalled.set()
            await go_on.wait()
        return page

    monkeypatch.setattr(archive, "changes_after", stalling_once)
    await archive.add([BRIDGE, RICE])
    async with open_search(settings, archive) as slow, open_search(settings, archive) as quick:
        late = asyncio.create_task(slow.catch_up())
        await stalled.wait()
        await archive.add([MANGOES])
        await archive.remove(FactCheck, RICE.url)
        await quick.catch_up()
        go_on.set()
        await late
        for search in (slow, quick):
            assert (await found(search, "Kelani arroz"), await found(search, "mango")) == ([], [BRIDGE.url])


@on_a_server
async def test_reindex_applies_new_shards_and_replicas_under_a_running_worker(
    settings, archive, search, qdrant, monkeypatch
):
    await archive.add([RICE])
    await search.catch_up()
    monkeypatch.setenv("TIPLINE_QDRANT_SHARDS", "4")
    monkeypatch.setenv("TIPLINE_QDRANT_REPLICAS", "2")
    async with open_search(settings, archive) as second:
        await second.catch_up(afresh=True)
    assert {(one.shard_number, one.replication_factor) for one in qdrant.created.values()} == {(4, 2)}
    assert await found(search, "arroz plastico") == [RICE.url]
    for name in qdrant.collections:
        qdrant.local.delete_collection(name)
    assert await found(search, "arroz plastico") == [RICE.url]


@on_a_server
async def test_a_wrong_key_is_an_error_and_never_an_empty_result(settings, archive, monkeypatch):
    monkeypatch.setenv("TIPLINE_QDRANT_KEY", "another")
    async with open_search(settings, archive) as search:
        with pytest.raises(TiplineError, match="TIPLINE_QDRANT_KEY"):
            await found(search, "Kelani")
