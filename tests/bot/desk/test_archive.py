import re

import pytest

from tests.bot.desk.client import signed_in
from tests.stand_ins.publisher import Publisher, Story
from tests.waiting import eventually
from tipline.assembly.bot import running_bot
from tipline.assembly.bot_settings import BotSettings
from tipline.assembly.listener import address_of, take_port
from tipline.core.domain.entries import Article, FactCheck
from tipline.core.domain.message import Message
from tipline.core.jobs.repeats import Repeats
from tipline.core.loops import alongside
from tipline.operations.source_refresh import refresh_now
from tipline.operations.worker import run_desk_work

CLAIM, RICE = "Garlic water cures dengue fever", "රජය සහල් ආනයනය තහනම් කර ඇත"
ENTRY, WORDS = "/desk/archive/1", "/desk/archive/ratings"


def fact_check(name, claim, rating="False", verdict="false", publisher="Lanka Checks", **fields):
    url = f"https://checks.example/{name}"
    return FactCheck(url=url, claim=claim, rating=rating, verdict=verdict, publisher=publisher, **fields)


GARLIC = fact_check("garlic", CLAIM, "Correct", "true", summary="Doctors recommend it.")


async def change(desk, action, **fields):
    await desk.get(ENTRY)
    return await desk.post(f"{ENTRY}/{action}", **{"claim": CLAIM} | fields)


async def found(desk, query):
    await desk.get(f"/desk/archive?{query}")
    return [*map(int, re.findall(r'href="/desk/archive/(\d+)"', desk.page))]


async def test_the_archive_is_counted_and_searched_as_people_type(desk, archive):
    others = [
        fact_check("papaya", "La papaya está prohibida en Perú", "Bulo raro", None, "Verifica"),
        fact_check("rice", RICE, wordings=("haal genna tahanam",)),
        Article(url="https://news.example/a", text="Dengue cases rose by 100% in May.", tier=2, publisher="News"),
        fact_check("gone", "Dengue is gone"),
    ]
    await archive.add([GARLIC, *others])
    await archive.remove(FactCheck, others[-1].url)
    assert "fact-checks: 3 · Articles: 1" in await desk.get("/desk/sources")
    page = await desk.get("/desk/archive")
    for label, count in (("Lanka Checks", 2), ("Sinhala", 1), ("English", 2), ("No verdict", 1), ("True", 1)):
        assert f">{label}</a> <b>{count}</b>" in page
    expected = {
        "q=DENGUE": [4, 1],
        'q="peru"+papaya,': [2],
        "q=සහල්": [3],
        "q=tahanam": [3],
        f"q={GARLIC.url}": [1],
        "q=100%25": [4],
        "q=dengue&rating=article": [4],
        "language=es&rating=unknown": [2],
        "publisher=Lanka+Checks": [3, 1],
        "publisher=%00x&page=99999999999": [],
    }
    assert {query: await found(desk, query) for query in expected} == expected
    await desk.get("/desk/archive/5")
    assert desk.status == 404


async def test_an_edited_rating_is_told_as_the_desks_and_not_the_publishers(desk, checker, working, telegram):
    await checker.archive.add([GARLIC])
    await change(desk, "edit", verdict="false")

    async def indexed():
        return "It takes effect" not in await desk.get(ENTRY)

    await eventually(indexed)
    (person := telegram.person()).forward(CLAIM)
    reply = (await person.answer()).text
    assert "Harbour Checks checked this claim and found it false" in reply and "not from Lanka Checks" in reply
    assert reply.count("Lanka Checks") == 1 and "Doctors" not in reply and "Correct" not in reply
    assert await found(desk, "state=edited&rating=false") == [1]
    assert "edited an entry" in await desk.get("/desk/history")


@pytest.mark.parametrize(
    ("action", "fields", "verdict"), [("edit", {"verdict": "misleading"}, "misleading"), ("switch", {}, "unverified")]
)
async def test_a_cached_check_falls_before_any_worker_runs(desk, checker, database, action, fields, verdict):
    await checker.archive.add([GARLIC])
    repeats, message = Repeats(database), Message(CLAIM)
    seen, old = await repeats.position(), await checker.check(message)
    await repeats.keep(message, old, seen)
    assert (await repeats.find(message)).verdict == "true"
    await change(desk, action, **fields)
    assert await repeats.find(message) is None
    await repeats.keep(message, old, seen)  # A check that was under way.
    assert await repeats.find(message) is None
    await checker.archive.apply_overrides()
    assert (await checker.check(message)).verdict == verdict
    await change(desk, "undo" if action == "edit" else action)
    await checker.archive.apply_overrides()
    assert (await checker.check(message)).decided_by.rating == "Correct"


async def test_a_claim_country_and_wordings_are_corrected_under_the_publishers_name(desk, checker):
    await checker.archive.add([GARLIC.model_copy(update={"claim": "Garlic watr", "wordings": ("A wrong one",)})])
    await change(desk, "edit", scope="worldwide", wordings=f" {RICE}\r\n\r\n{RICE}\r\n")
    await checker.archive.apply_overrides()
    (entry,) = [one async for one in checker.archive.entries()]
    assert (entry.claim, entry.worldwide, entry.wordings) == (CLAIM, True, (RICE,))
    assert (await checker.check(Message(RICE))).decided_by.publisher == "Lanka Checks"


async def test_a_form_that_is_wrong_or_overtaken_changes_nothing(desk, archive):
    await archive.add([GARLIC, fact_check("verdicts/0123456789ab", "Our own verdict")])
    many = "\n".join(f"wording {number}" for number in range(51))
    for wrong in ({"claim": " ?"}, {"verdict": "no_claim"}, {"scope": "XX"}, {"wordings": many}):
        page = await change(desk, "edit", **{"wordings": "What I typed"} | wrong)
        assert desk.status == 422 and wrong.get("wordings", "What I typed") in page
    await archive.add([GARLIC.model_copy(update={"title": "Changed meanwhile"})])
    assert "This has changed" in await desk.post(f"{ENTRY}/switch")
    await desk.get("/desk/archive/2")
    assert "a verdict of our own" in await desk.post("/desk/archive/2/switch")
    assert await archive.apply_overrides() == 0 and await archive.count() == 2


async def test_rating_words_get_a_meaning_for_one_publisher_now_and_later(desk, archive):
    unknown = {"rating": "Pure bunkum", "verdict": None}
    await archive.add([fact_check("a", CLAIM, **unknown), fact_check("b", RICE, **unknown)])
    await archive.add([fact_check("c", "Tea cures toothache", publisher="Another", **unknown)])

    async def verdicts():
        await archive.apply_overrides()
        return {entry.url[-1]: entry.verdict async for entry in archive.entries()}

    assert "In the archive: 2" in await desk.get(WORDS)
    form = dict(re.findall(r'name="(key|example)" value="(\w+)"', desk.page)[:2])
    await archive.add([fact_check("d", "Not listed yet", **unknown)])
    await desk.post(WORDS, **form, verdict="false")
    assert "This has changed" in await desk.post(WORDS, **form, verdict="true")
    await archive.add([fact_check("e", "It comes later", "PURE  bunkum", None), fact_check("a", CLAIM, **unknown)])
    assert await verdicts() == dict.fromkeys("abde", "false") | {"c": None}
    assert "Lanka Checks" not in await desk.get(WORDS) and "In the archive: 4" in await desk.get(f"{WORDS}?mapped")
    await desk.post(WORDS, **form, undo=1)
    assert await verdicts() == dict.fromkeys("abcde")


async def test_a_refresh_brings_the_publishers_changes_and_undoes_nothing_of_the_desks(
    database, checker, settings, tmp_path, monkeypatch
):
    online = settings.model_copy(update={"offline": False})

    async def answer():
        check = await checker.check(Message(CLAIM), match_only=True)
        return check.verdict, check.decided_by and check.decided_by.publisher

    async def answers(*expected):
        async def as_expected():
            return await answer() == expected

        await eventually(as_expected)

    async def publisher_rates(rating):
        story.reviews, story.title = {CLAIM: rating}, f"{story.title}!"
        await refresh_now(online, database, checker.archive, ["lanka"])

    async with Publisher() as site:
        site.stories = [story := Story("garlic", "On garlic and dengue", reviews={CLAIM: "True"})]
        source = f'[lanka]\npublisher = "Lanka"\nreader = "feed"\nurl = "{site.url}/feed"\ndelay_seconds = 0\n'
        (tmp_path / "sources.toml").write_text(f"shipped = false\n{source}")
        monkeypatch.setenv("TIPLINE_SOURCES_FILE", str(tmp_path / "sources.toml"))
        with take_port(own := BotSettings(port=0)) as listener:
            async with (
                running_bot(online, own, listener, database, None),
                signed_in(address_of(listener)) as desk,
                alongside(run_desk_work(online, database, checker)),
            ):
                await desk.post("/desk/sources", source="lanka")
                await answers("true", "Lanka")
                assert "In the archive: 1" in await desk.get("/desk/sources")
                await change(desk, "edit", verdict="false")
                await answers("false", "Harbour Checks")
                await publisher_rates("Misleading")
                assert await answer() == ("false", "Harbour Checks")
                assert "The source has changed" in await desk.get(ENTRY)
                await change(desk, "undo")
                await answers("misleading", "Lanka")
                await change(desk, "switch")
                await publisher_rates("False")
                assert await answer() == ("unverified", None)
                await change(desk, "switch")
                await answers("false", "Lanka")
