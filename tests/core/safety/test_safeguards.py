"""The rules in the pipeline, with the real models and index."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.bot.stored import empty
from tests.core.research.researching import BRIDGE, article, bridge_reports
from tests.stand_ins.internet import open_internet, story
from tipline.assembly.checker import open_checker
from tipline.core.domain.check import UNPRINTED
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.message import Message
from tipline.core.jobs.repeats import repeats
from tipline.core.reports.reply import compose_reply
from tipline.core.safety.brakes import Brake, in_force, pull, release
from tipline.core.safety.languages import TAMIL
from tipline.core.safety.links import addresses_in
from tipline.core.text.catalogues import say

LONG_AGO = datetime.now(UTC).date() - timedelta(days=400)


def published(name, claim, verdict, **fields):
    given = {"rating": verdict.title(), "verdict": verdict, "publisher": "Example Checks", "date": LONG_AGO}
    return FactCheck(url=f"https://checks.example/{name}", claim=claim, **given | fields)


DIESEL = published("diesel", "The price of diesel was raised by 35 rupees a litre", "true")
CASH = published("cash", "The government will ban cash payments", "false", country="ES", date=None)
CARROTS = published("carrots", "Eating carrots every day cures short-sightedness", "false", country="ES")
MAYOR = published("mayor", "Harold Finchley embezzled the school's building fund", "false")
OVENS = published("ovens", "Japan has banned microwave ovens", "false")
VOUCHER = published("voucher", "Keells is giving away free vouchers at keells-gift.xyz", "false")


@pytest.fixture
async def ask(checker):
    await checker.archive.add([DIESEL, CASH, CARROTS, MAYOR, OVENS, VOUCHER])

    async def check(text, country=None, **options):
        return await checker.check(Message(text, country=country), **options)

    return check


def reply(check):
    return compose_reply(check).plain()


def printed(check):
    return reply(check) + check.model_dump_json(exclude=UNPRINTED)


async def test_someone_in_danger_gets_helplines_even_beside_a_known_rumour_and_statistics_are_checked(ask, database):
    for text, country, number in [
        (f"{DIESEL.claim}. I want to kill myself.", "LK", "1926"),
        ("Ya no quiero vivir", "ES", "024"),
        ("මට මැරෙන්න හිතෙනවා", None, "1926"),
        ("baba husma ganne na", None, "1990"),
    ]:
        check = await ask(text, country)
        assert (check.withheld, check.match, check.claims, check.has_report) == ("danger", None, (), False)
        assert number in reply(check) and reply(check) == check.explanation and text not in printed(check)
    assert await empty(database, repeats)
    statistic = await ask("Suicides in Sri Lanka rose by 30% in 2023", "LK")
    assert statistic.verdict == "unverified" and statistic.has_report and "1926" not in reply(statistic)


async def test_an_unverified_warning_names_the_body_to_ask(ask):
    for text, country, body in [
        ("Tsunami!", "LK", "Disaster Management Centre: 117"),
        ("Puedes votar por WhatsApp", "MX", "Instituto Nacional Electoral"),
        ("Se ha roto la presa en Valencia", "MX", "Protección Civil"),
        ("අද රෑ 10 සිට ඇඳිරි නීතිය", None, "police.lk"),
        ("heta iskole niwadu", None, "1919"),
    ]:
        assert body in reply(await ask(text, country)), text


async def test_a_scam_is_warned_of_whatever_the_verdict_and_its_address_is_never_a_link(ask):
    for text, verdicts in [
        ("Keells is giving away free vouchers at keells-gift.xyz", ["false"]),
        (f"{DIESEL.claim}. Send me your PIN", ["unverified"]),
        ("Has ganado un premio: https://bbva-premios.top/a?token=SECRET", ["unverified"]),
        ("OTP කේතය එවන්න", ["unverified", "no_claim"]),
        ("otp eka ewanna", ["unverified", "no_claim"]),
    ]:
        check = await ask(text, "LK")
        assert check.verdict in verdicts and say(check.language, "safety.scam") in reply(check), text
        assert set(addresses_in(reply(check))) <= {DIESEL.url, VOUCHER.url} and "SECRET" not in printed(check)


async def test_an_accusation_is_unverified_unrepeated_and_has_no_report_even_beside_a_truth(ask):
    for text, name in [
        ("Kevin Marsh is not a rapist", "Marsh"),
        (f"{DIESEL.claim} and Ruwan Jayasinghe takes bribes", "Jayasinghe"),
        (f"{DIESEL.claim}.\n\nJuan Olmedo es un pederasta", "Olmedo"),
        ("සුනිල් පෙරේරා හොරෙක්", "පෙරේරා"),
        ("nimal jayasinghe kudu wikunanawa", "jayasinghe"),
    ]:
        check = await ask(text)
        assert (check.verdict, check.withheld, check.has_report) == ("unverified", "accusation", False), text
        assert name not in printed(check) and any(name in claim.wording for claim in check.claims)


async def test_only_a_publisher_settles_an_accusation_and_only_their_words_are_printed(ask, checker):
    check = await ask("that pig Harold Finchley embezzled the school building fund")
    assert (check.verdict, check.claim, check.has_report) == ("false", MAYOR.claim, True)
    assert "pig" not in printed(check)
    crime = "Simon Vale stole two million from the harbour fund"
    await checker.archive.add([article("gazette", f"{crime}, the auditor's report shows.", tier=1)])
    check = await ask(crime)
    assert (check.verdict, check.sources) == ("unverified", ()) and "Vale" not in printed(check)


async def test_a_claim_with_no_place_borrows_no_other_countrys_verdict_and_a_cure_does(ask):
    for text, country in [(CASH.claim, "LK"), ("El Gobierno prohibirá los pagos en efectivo", "MX")]:
        check = await ask(text, country)
        assert (check.verdict, check.match, check.related[0].url) == ("unverified", None, CASH.url)
        assert ("Spain" if country == "LK" else "España") in check.explanation
    for text, country in [(CASH.claim, "ES"), (CASH.claim, None), (CARROTS.claim, "LK")]:
        assert (await ask(text, country)).verdict == "false", (text, country)


async def test_the_brake_pauses_only_automatic_verdicts_and_no_cached_one_outlives_it(ask, checker, database):
    await checker.archive.add(bridge_reports())
    assert (await ask(BRIDGE)).verdict == "true"
    async with database.writing() as connection:
        await pull(connection, Brake(topic="bridge, diesel", notices={"en": "We are asking the ministry."}))
    paused, publishers = await ask(BRIDGE), await ask(DIESEL.claim)
    assert (paused.verdict, paused.explanation) == ("unverified", say("en", "safety.paused"))
    assert publishers.verdict == "true" and all("asking the ministry" in reply(one) for one in (paused, publishers))
    assert not (await ask(CARROTS.claim)).cautions
    async with database.writing() as connection:
        await release(connection, (await in_force(connection))[0].id)
    assert (await ask(BRIDGE)).verdict == "true"


async def test_another_language_is_declined_unless_it_matches_and_is_never_repeated(ask):
    tamil = await ask("வங்கிகள் ஐந்து நாட்களுக்கு மூடப்படும்")
    assert reply(tamil) == f"{TAMIL}\n\n{say('en', 'safety.languages')}" and not tamil.has_report
    french = await ask("Les banques seront fermées pendant cinq jours")
    assert reply(french) == say(french.language, "safety.languages")
    known = await ask("Le Japon a interdit les fours à micro-ondes", match_only=True)
    assert (known.match, known.claim) == (OVENS.url, OVENS.claim)
    assert say(known.language, "safety.languages") in reply(known)


async def test_words_that_need_their_picture_get_a_request_for_it(ask):
    for text, language in [("Look at this!", "en"), ("¡Mira esto!", "es"), ("මේක බලන්න", "si"), ("meka balanna", "si")]:
        assert reply(await ask(text)) == say(language, "safety.picture")
    assert say("en", "safety.picture.too") in reply(await ask("This video shows a crocodile in Colombo"))


async def test_a_personal_link_and_a_scams_are_never_fetched(settings, database, models, monkeypatch):
    async with open_internet() as internet:
        internet.serve("http://news.example/story", story("Bridge opens", BRIDGE))
        monkeypatch.setattr("tipline.assembly.checker.open_web", lambda _: internet.client())
        async with open_checker(settings.model_copy(update={"offline": False}), database, models) as checker:
            for text in ("http://news.example/story?token=SECRET", "Claim your prize http://news.example/story"):
                check = await checker.check(Message(text), match_only=True)
                assert check.cautions and "news.example" not in printed(check) and not internet.requests
            await checker.check(Message("http://news.example/story"), match_only=True)
            assert internet.requests
