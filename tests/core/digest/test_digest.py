import csv
import io
import random
from datetime import UTC, datetime, timedelta

import pytest

from tests.bot.stored import rows
from tests.core.digest.week import CASH, OLD_HOAX, PRIVATE, SCAM, WATER, a_week
from tests.core.reports.pages import text_of
from tests.core.rumours.seen import sight, unverified
from tipline.bot.desk.digest_formats import files_of, read_week
from tipline.bot.tables import votes
from tipline.bot.users.retention import purge
from tipline.cli import build_parser
from tipline.core.digest.answers import People, record_answers
from tipline.core.digest.digest import RULES, Digest, Entry
from tipline.core.digest.outline import for_desk
from tipline.core.digest.quoting import SentWording, quote
from tipline.core.digest.spreadsheet import as_csv
from tipline.core.digest.tables import answers
from tipline.core.domain.verdict import Verdict
from tipline.core.rumours.weeks import STAFF, Sender
from tipline.core.text.catalogues import say


async def texts(database, language="en"):
    digest = await read_week(database, datetime.now(UTC), mailed=True)
    files = files_of(digest, for_desk(digest, language, "Desk", "https://desk.example/desk"))
    return (
        files["digest.html"].decode(),
        " ".join(text_of(files["digest.pdf"]).split()),
        files["digest.csv"].decode("utf-8-sig"),
    )


async def test_a_rumour_is_listed_once_and_later_parts_point_to_it(database):
    await a_week(database)
    async with database.writing() as connection:
        cast = [{"key": key, "helpful": key == "c", "job_id": "j" * 32, "cast_at": datetime.now(UTC)} for key in "abc"]
        await connection.execute(votes.insert(), cast)
    digest = await read_week(database, datetime.now(UTC), mailed=True)
    parts, prize = digest.parts(), "Llama al ••• para cobrar la ayuda de 400 euros del Gobierno"
    assert {name: [one.quote for one in part.entries] for name, part in parts.items() if part.entries} == {
        "rising": [CASH, OLD_HOAX.claim, prize, WATER]
    }
    assert [(one.quote, one.senders, one.sightings, one.trend) for one in parts["unverified"].above[:2]] == [
        (CASH, 14, 16, "new"),
        (WATER, 6, 6, "rising"),
    ]
    assert [one.disputes for name in ("disputed", "back", "debunked") for one in parts[name].above] == [2, 2, 2]
    assert parts["unverified"].unquoted == 1
    rising, unanswered, scams = for_desk(digest, "en", "Desk", None).parts
    assert [count for _, count in rising.items[0].chart.bars if count] == [2, 5, 9]
    assert unanswered.note.startswith("Listed above: #2, #1, #3.") and scams.note == "None this week."
    assert digest.by_channel == {"whatsapp": 19, "telegram": 14, "web": 4}
    assert sum(sum(day.values()) for day in digest.by_day.values()) == sum(digest.by_language.values()) == 37


@pytest.mark.parametrize("seed", range(20))
def test_every_rumour_is_accounted_for_and_none_is_listed_twice(seed):
    chance, now = random.Random(seed), datetime.now(UTC)

    def entry(number):
        counts = {name: chance.randrange(4) for name in ("sightings", "senders", "senders_before")}
        flags = {name: chance.random() < 0.2 for name in ("reviewed", "new", "came_back", "disputes", "scam")}
        verdict = Verdict(chance.choice(["true", "false", "misleading", "unverified"]))
        return Entry(number, chance.choice(["", "words"]), verdict, None, **counts, **flags)

    entries = [*map(entry, range(chance.randrange(80)))]
    parts = Digest(now, now, entries, People(), {}, {}, {}).parts()
    listed = [one.id for part in parts.values() for one in part.entries]
    assert len(listed) == len(set(listed))
    for name, part in parts.items():
        assert len(part.entries + part.above) + part.unquoted + part.left_out == sum(map(RULES[name].holds, entries))
    assert all(any(rule.holds(one) for rule in RULES.values()) for one in entries)


async def test_a_rumour_is_a_scam_if_most_who_sent_it_were_warned_and_its_link_is_dead(database):
    await sight(database, unverified("Pay the parcel fee at https://post.example.com/pay", cautions=SCAM), "abc")
    await sight(database, unverified(CASH), "abc")
    await sight(database, unverified(CASH, cautions=SCAM), "d")
    outline = for_desk(await read_week(database, datetime.now(UTC), mailed=True), "en", "Desk", None)
    assert {part.title: [(item.heading, item.quote) for item in part.items] for part in outline.parts[::2]} == {
        say("en", "digest.part.rising"): [("#2 · Unverified · new", CASH)],
        "Scams": [("#1 · Likely scam · Unverified · new", "Pay the parcel fee at post[.]example[.]com")],
    }


async def test_a_week_so_far_is_compared_with_the_same_days_of_the_last(database):
    for days_ago, senders in ((8, "ab"), (4, "cdefg"), (1, "abc")):
        await sight(database, unverified(CASH), senders, days_ago=days_ago)
    now = datetime.now(UTC)
    (entry,) = (await read_week(database, now, mailed=True, start=now - timedelta(days=2))).entries
    assert (entry.senders, entry.senders_before, entry.trend) == (3, 2, "rising")


async def test_answers_of_two_key_weeks_are_not_added_up_and_are_purged_with_the_sightings(database):
    now, senders = datetime.now(UTC), [Sender(1, "a"), Sender(2, "b"), Sender(2, "c")]
    async with database.writing() as connection:
        await record_answers(connection, [(unverified(CASH), one) for one in senders], now)
    assert (await read_week(database, datetime.now(UTC), mailed=True)).people == People(asked=2)
    for days, kept in ((399, 3), (401, 0)):
        await purge(database, now + timedelta(days=days), timedelta(days=30))
        assert len(await rows(database, answers)) == kept


async def test_no_form_shows_a_number_or_a_lone_message_and_markup_stays_text(database):
    await a_week(database)
    await sight(database, unverified("<script>alert(1)</script> is law"), "ab")
    page, *others = await texts(database)
    for text in (page, *others):
        assert text.count(CASH) == 1 and "612 345" not in text and PRIVATE not in text
    assert "<script>" not in page and "&lt;script&gt;" in page


@pytest.mark.parametrize("language", ["en", "es"])
async def test_an_empty_week_says_so(database, language):
    page, pdf, sheet = await texts(database, language)
    assert say(language, "digest.empty") in page and say(language, "digest.empty") in pdf
    assert len(sheet.splitlines()) == 1


def test_of_wordings_that_each_had_one_sender_only_the_shared_words_are_quoted():
    def sent(text, *senders):
        return SentWording(text, frozenset(senders))

    ana, ben, ana_later = Sender(1, "a"), Sender(1, "b"), Sender(2, "c")
    long, short = "My sister Ruvini says the bridge will close", "The bridge will close"
    assert quote([sent(long, ana), sent(f"{short} for good", ben)], mailed=True) == "The bridge will close …"
    assert quote([sent(long, ana), sent(short, ana)], mailed=True) == ""
    assert quote([sent(long, ana, ana_later, STAFF)], mailed=True) == ""
    assert quote([sent(long, STAFF)], mailed=False) == long


@pytest.mark.parametrize(
    "cell", ["=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1", "\r\n =1", "\u200b=1", "＝1", "a;=1", 'a;"=1']
)
def test_no_cell_is_a_formula_whichever_separator_a_spreadsheet_expects(cell):
    written = as_csv(["claim", "count"], [[cell, -3]]).decode("utf-8-sig")
    (_, (text, number)) = csv.reader(io.StringIO(written))
    assert number == "-3" and "'" in text
    assert not any(piece.lstrip('\u200b "')[:1] in "=+-@＝" for piece in text.split(";"))


async def test_the_command_writes_any_week_in_any_language(database, tmp_path, monkeypatch, models):
    monkeypatch.setenv("TIPLINE_DATABASE_URL", f"sqlite:///{tmp_path}/records.db")
    monkeypatch.setattr("tipline.assembly.checker.load_models", lambda _: models)
    for text, sender in ((CASH, "a"), ("From next month banks will stop cash withdrawals above 50,000 rupees", "b")):
        await sight(database, unverified(text), sender, days_ago=10)
    until = datetime.now(UTC).date() - timedelta(days=9)
    for options in ("--out now", f"--out then/deep --until {until} --language si"):
        arguments = build_parser().parse_args(["digest", *options.split()])
        await arguments.run(arguments)
    assert say("en", "digest.empty") in (tmp_path / "now/digest.html").read_text()
    assert say("si", "digest.part.unverified") in (tmp_path / "then/deep/digest.html").read_text()
    (row,) = csv.DictReader(io.StringIO((tmp_path / "then/deep/digest.csv").read_text("utf-8-sig")))
    assert row["senders"] == "2" and "cash withdrawals" in row["claim"]


async def test_a_digest_of_only_the_most_sent_rumours_keeps_its_totals_and_says_so(database):
    await a_week(database)
    whole, cut = [await read_week(database, datetime.now(UTC), mailed=False, most=most) for most in (None, 2)]
    assert cut.entries == whole.entries[:2] and len(whole.entries) > 2
    everything, page = (for_desk(one, "en", "Desk", None) for one in (whole, cut))
    assert page.charts == everything.charts
    assert page.summary == f"{everything.summary} {say('en', 'digest.ranked', count=2)}"
