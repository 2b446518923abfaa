"""Which kept checks outlive a change to the archive, with the real models and index."""

import zlib

import pytest
from sqlalchemy import select, update

from benchmarks.matching.pairs import written_set
from tests.core.pipeline.test_checker import CARROTS, DIESEL, GINGER, TOLLS, published
from tipline.core.domain.entries import Article, FactCheck
from tipline.core.domain.message import Message
from tipline.core.jobs.repeats import drop_repeats, repeats
from tipline.core.storage.sealing import unseal

LIBRARIES = "Oslo closed 14 libraries in 2019"
PENGUINS = published("penguins", "Penguins fall over backwards when they watch aeroplanes", "false")
HARVEST = Article(url="https://news.example/tea", text="The tea harvest was good, growers said on Monday.", tier=1)
# Among a mere handful of fact-checks, any newcomer is a rival that matters.
CROWD = written_set("crowd", "remedies").fact_checks[:40]


@pytest.fixture
async def ask(checker):
    await checker.archive.add([CARROTS, DIESEL, *CROWD])
    return lambda text: checker.check(Message(text))


@pytest.mark.parametrize("text", [CARROTS.claim, LIBRARIES, GINGER.claim])
async def test_a_check_outlives_unrelated_entries_with_no_model_run(ask, checker, monkeypatch, text):
    first = await ask(text)
    for entry in (PENGUINS, *([HARVEST] if text.isascii() else [])):
        await checker.archive.add([entry])
        with monkeypatch.context() as patch:
            patch.setattr("tipline.core.models.network.Network.outputs", None)
            patch.setattr("tipline.core.models.network.Network.run", None)
            again = await ask(f"🚨 {text.upper()}")
        assert (again.id, again.path) == (first.id, "repeat")


@pytest.mark.parametrize(
    ("text", "fact_check"),
    [
        ("The Government will charge tolls on all the motorways", TOLLS),
        ("inguru the biwwoth aduma rogaya suwa wenawa", GINGER),
        (f"{LIBRARIES}.\n\nThe Government will charge tolls on all the motorways.", TOLLS),
    ],
)
async def test_it_falls_to_its_own_fact_check_even_after_a_renewal(ask, checker, text, fact_check):
    first = await ask(text)
    await checker.archive.add([PENGUINS])
    assert (await ask(text)).id == first.id
    await checker.archive.add([fact_check])
    assert (await ask(text)).match == fact_check.url


async def test_a_lone_number_falls_to_a_fact_check_that_names_it(ask, checker):
    await ask("0771234567")
    caller = published("caller", "Answering a call from 0771234567 empties your bank account", "false")
    await checker.archive.add([caller])
    assert [one.url for one in (await ask("0771234567")).related] == [caller.url]


async def test_it_falls_when_its_fact_check_is_removed(ask, checker):
    await ask(CARROTS.claim)
    await checker.archive.remove(FactCheck, CARROTS.url)
    assert (await ask(CARROTS.claim)).verdict == "unverified"


async def test_a_researched_check_falls_to_an_article_on_its_claim_and_to_its_removal(ask, checker):
    await ask(LIBRARIES)
    article = Article(url="https://news.example/oslo", text=f"{LIBRARIES}, the city council confirmed.", tier=1)
    await checker.archive.add([article])
    assert [one.url for one in (await ask(LIBRARIES)).sources] == [article.url]
    await checker.archive.remove(Article, article.url)
    assert (await ask(LIBRARIES)).sources == ()


async def test_the_searches_made_before_a_handover_count(ask, checker):
    message = Message("The Government will charge tolls on all the motorways")
    first = await checker.check(message, handover=(await checker.answer_known(message)).model_dump_json())
    await checker.archive.add([PENGUINS])
    assert (await checker.answer_known(message)).id == first.id
    await checker.archive.add([TOLLS])
    assert (await checker.answer_known(message)).match == TOLLS.url


async def test_dropping_the_repeats_also_stops_the_renewal_of_a_check_under_way(ask, checker, database, monkeypatch):
    ruled = checker.matcher.ruled

    async def overtaken_by_the_desk(matching):
        async with database.writing() as connection:
            await drop_repeats(connection)
        return await ruled(matching)

    with monkeypatch.context() as patch:
        patch.setattr(checker.matcher, "ruled", overtaken_by_the_desk)
        first = await ask(LIBRARIES)
    assert (await ask(LIBRARIES)).id != first.id


async def test_the_searches_are_sealed_and_a_check_kept_without_them_falls(ask, checker, database):
    first = await ask(LIBRARIES)
    async with database.writing() as connection:
        row = (await connection.execute(select(repeats))).one()
        await connection.execute(update(repeats).values(searches=None))
    assert unseal(row.key, row.searches) is None
    with pytest.raises(zlib.error):
        zlib.decompress(row.searches)
    await checker.archive.add([PENGUINS])
    assert (await ask(LIBRARIES)).id != first.id
