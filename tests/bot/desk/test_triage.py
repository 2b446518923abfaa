import random
import re
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import insert

from tests.bot.stored import rows
from tests.core.rumours.seen import sight, unverified
from tipline.bot.desk.accounts import Accounts
from tipline.bot.tables import desk_requests, votes
from tipline.core.archive.keys import text_key
from tipline.core.rumours.retention import purge_rumours
from tipline.core.rumours.tables import suggested_wordings
from tipline.core.rumours.team.organising import typed_tags
from tipline.core.rumours.team.states import Work, work_on
from tipline.core.rumours.team.tables import drafts, notes, tags, work

CLAIMS = ("The bridge is closed", "The crossing has shut", "Bread will be free")


@pytest.fixture(autouse=True)
async def seen(database):
    for number, (claim, senders) in enumerate(zip(CLAIMS, ("ab", "a", "a"), strict=True), 1):
        await sight(database, unverified(claim), senders, job_id=f"job{number}")


async def triage(client, do, *numbers, **fields):
    await client.get("/desk")
    form = {"csrf": re.search(r'name="csrf" value="(\w+)"', client.page)[1], "do": do, **fields}
    async with client.session.post("/desk/triage", data=[*form.items(), *(("rumour", one) for one in numbers)]) as sent:
        return sent.status


async def listed(client, query=""):
    return {*map(int, re.findall(r'class="claim"[^>]*/rumours/(\d+)', await client.get(f"/desk?{query}")))}


async def work_of(database, number):
    async with database.reading() as connection:
        return (await work_on(connection, [number]))[number]


async def test_rumours_are_assigned_in_bulk_and_listed_by_whose_they_are(desk, ben, database):
    await sight(database, unverified("A rumour that has gone quiet"), days_ago=20)
    await triage(desk, "assign", 1, 2, 4, assignee="ben")
    await triage(desk, "assign:ana", 2)
    assert [await listed(one, "view=mine") for one in (desk, ben)] == [{2}, {1, 4}]
    assert await listed(desk, "view=unassigned") == {3}
    assert await triage(desk, "assign", 3, assignee="nobody") == 409
    await triage(desk, "assign", 2, assignee="")
    await Accounts(database).remove("ben")
    assert await listed(desk, "view=unassigned") == {1, 2, 3}


async def test_a_dismissed_rumour_leaves_the_queue_until_it_is_asked_for_or_published(desk):
    await triage(desk, "spam", 2, 3)
    await triage(desk, "in_progress", 1)
    assert await listed(desk) == await listed(desk, "progress=in_progress") == {1}
    assert await listed(desk, "progress=dismissed") == {2, 3} and await listed(desk, "q=bread") == {3}
    assert "Dismissed: spam</b>" in desk.page and b"Bread" not in await desk.bytes_at("/desk/rumours.csv")
    await desk.publish(3, CLAIMS[2])
    assert await listed(desk, "progress=published") == {3}
    assert await triage(desk, "out_of_scope", 1, 3) == 409 and await listed(desk) == {1, 3}
    await desk.get("/desk/rumours/3")
    await desk.post("/desk/rumours/3/retract", why="We were wrong.")
    await triage(desk, "new", 2)
    assert await listed(desk, "progress=new") == {2, 3}
    assert "dismissed a rumour as spam" in await desk.get("/desk/history")


async def test_tags_are_added_found_and_removed_however_they_are_typed(desk, database):
    await triage(desk, "tag", 1, 2, tags=" #Roads,  Elección 2027 ,roads,")
    await triage(desk, "untag", 2, tags="ROADS")
    assert (await work_of(database, 1)).tags == ["elección 2027", "roads"] and await listed(desk, "tag=roads") == {1}
    for refused in ("", "x" * 41, ",".join(map(str, range(19)))):
        assert await triage(desk, "tag", 1, 3, tags=refused) == 409
    assert await triage(desk, "tag", tags="roads") == 409 and len(await rows(database, tags)) == 3


def test_tags_read_the_same_when_they_are_typed_as_shown():
    chance = random.Random(19)
    for _ in range(500):
        read = typed_tags("".join(chance.choices("aÁ#, \t\nශ්‍රී\0\u202e", k=12)))
        assert typed_tags(", ".join(read)) == read


async def test_a_note_stays_in_the_desk_and_only_its_author_or_an_admin_deletes_it(desk, ben, database):
    for client in (desk, ben):
        assert "Ask <b>Rosa" in await client.post("/desk/rumours/1/notes", note="Ask <b>Rosa")
    assert "<b>Rosa" not in ben.page and "3,000" in await desk.post("/desk/rumours/1/notes", note="x" * 3001)
    await desk.publish(1, CLAIMS[0])
    for path in ("/verdicts", "/desk/rumours.csv", "/desk/verdicts.jsonld", "/desk/digest", "/desk/history"):
        assert b"Rosa" not in await desk.bytes_at(path)
    await ben.post("/desk/rumours/1/notes", delete=1)
    await desk.post("/desk/rumours/1/notes", delete=2)
    assert [one.account for one in await rows(database, notes)] == ["ana"]


async def test_a_merge_pools_the_teams_work_and_its_undoing_gives_it_back(desk, ben, database):
    for number, do, tag in ((1, "spam", "roads"), (2, "in_progress", "rivers")):
        await triage(desk, do, number), await triage(desk, "tag", number, tags=f"{tag}, both")
        await desk.post(f"/desk/rumours/{number}/notes", note=f"About {tag}")
    await triage(desk, "assign:ben", 2)
    before = [await work_of(database, one) for one in (1, 2)]
    page = await desk.post("/desk/rumours/1/merge", other=2)
    assert "About roads" in page and "About rivers" in page and await listed(ben, "view=mine&tag=rivers") == {1}
    assert await work_of(database, 1) == Work("in_progress", None, "ben", ["both", "rivers", "roads"])
    assert "About rivers" not in await desk.post("/desk/rumours/1/undo-merge", merge=1)
    assert [await work_of(database, one) for one in (1, 2)] == before


async def test_what_came_by_a_merge_can_be_changed_and_a_split_passes_on_tags_and_assignee(desk, ben, database):
    for do in ("assign:ben", "in_progress", "tag:rivers", "tag:roads"):
        await triage(desk, do, 2)
    await desk.post("/desk/rumours/2/notes", note="Call the council")
    await desk.post("/desk/rumours/1/merge", other=2)
    for do in ("assign:", "not_checkable", "untag:rivers"):
        await triage(desk, do, 2)
    assert await work_of(database, 1) == Work("dismissed", "not_checkable", None, ["roads"])
    await triage(desk, "assign:ana", 1)
    assert "council" not in await desk.post("/desk/rumours/1/split", variant=2)
    assert await work_of(database, 4) == Work("new", None, "ana", ["roads"])
    assert "council" in await desk.get("/desk/rumours/1")


async def test_notes_and_drafts_go_with_the_rumours_words_and_the_rest_with_its_counts(desk, database):
    for number in (1, 2, 3):
        await triage(desk, "tag:roads", number), await triage(desk, "assign:ana", number)
        await desk.post(f"/desk/rumours/{number}/notes", note="A note")
        await desk.post(f"/desk/rumours/{number}/draft", reason="A draft")
    await desk.publish(3, CLAIMS[2])
    for days, kept in ((29, [{1, 2, 3}, {1, 2}, {1, 2, 3}]), (31, [{1, 3}, {1}, {1, 2, 3}]), (401, [{3}, set(), {3}])):
        async with database.writing() as connection:
            await purge_rumours(connection, datetime.now(UTC) + timedelta(days=days), timedelta(days=30))
        left = [{row.rumour_id for row in await rows(database, table)} for table in (notes, drafts, tags, work)]
        assert left == [*kept, kept[-1]]


async def test_feedback_shows_on_its_rumour_and_in_the_queue_without_its_sender(desk, database):
    now = datetime.now(UTC)
    request = {"sender": "sender-hash", "job_id": "job1", "language": "en", "channel": "whatsapp", "revision": 0}
    wording = {"url": "https://checks.example/1", "key": text_key(CLAIMS[1]), "text": CLAIMS[1], "job_id": "job2"}
    async with database.writing() as connection:
        for disagrees, words in ((True, "I crossed it today"), (False, "")):
            await connection.execute(
                insert(desk_requests).values(**request, disagrees=disagrees, note=words, asked_at=now)
            )
        await connection.execute(insert(suggested_wordings).values(**wording, state="waiting", suggested_at=now))
        for job_id, helpful in (("job1", False), ("job3", True)):
            await connection.execute(insert(votes).values(key=job_id, job_id=job_id, helpful=helpful, cast_at=now))
    assert await listed(desk, "view=feedback") == {1, 2}
    for count in ("Asked for a person: 1", "Disagreed: 1", "Thumbs down: 1", "Suggested a wording: 1"):
        assert count in desk.page
    assert "I crossed it today" in await desk.get("/desk/rumours/1") and "sender-hash" not in desk.page
    await desk.post("/desk/requests/close", request=1, revision=0)
    assert "Disagreed" not in await desk.get("/desk/rumours/1")
