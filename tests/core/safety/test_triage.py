"""The learned triage, through the pipeline. benchmarks/triage/measure.py gives its error rates."""

import pytest

from tests.core.safety.test_rules import wrong
from tests.core.safety.test_safeguards import OVENS, printed, reply
from tipline.core.domain.message import Message
from tipline.core.safety.screening import Screening, screen
from tipline.core.text.catalogues import say
from tipline.core.text.cleaning import clean


@pytest.fixture
def triage(checker):
    return checker._stages.safeguards.triage


@pytest.fixture
def ask(checker):
    return lambda text, country=None: checker.check(Message(text, country=country))


async def test_a_scam_is_told_from_news_of_money_and_from_the_reversed_pin_hoax(triage):
    expected = {
        True: [
            "You have won a free iPhone",
            "Has ganado un premio",
            "oyata laksha 10ka thaggak labila",
            "Send me the OTP",
            "Dime la clave que te llegó",
            "OTP කේතය එවන්න",
            "otp eka ewanna",
            "Pay 2,000 to reserve your slot",
            "See https://faceb00k.com/vote",
            "Consulta dgt-pagos.xyz",
            "Type your PIN here to get your money back",
            "If you send me your PIN I will unblock the ATM card",
            "Type your PIN backwards at www.atm-help.example to alert the police",
            "A reversed PIN alerts the police. Send us your PIN to switch it on.",
        ],
        False: [
            "Never share your OTP with anyone",
            "Bus travel will be free for pensioners",
            "El Gordo de la lotería cayó en Logroño",
            "බලපත්‍රයට රුපියල් 2000ක් ගෙවන්න වෙනවා",
            "lotharai dinapu kenek mathara",
            "Apple pie at https://www.applewoodfarm.org/pie",
            "If you type your PIN backwards at an ATM, the police are alerted.",
            "Enter your PIN in reverse and the cash machine will call the police",
            "Si te roban, introduce tu PIN al revés y el cajero avisa a la policía",
            "atm eke pin eka anith athata danna, police enawa",
        ],
    }
    assert not wrong(lambda text: screen(triage, clean(text)).scam, expected)


async def test_an_accusation_needs_someone_who_is_neither_victim_nor_speaker(triage):
    expected = {
        True: [
            "kevin marsh raped a student",
            "Did Paul Renwick steal the charity's money?",
            "Sam Pickford is secretly a member of ISIS",
            "Kasun Silva runs the shop on our street. He molested a child.",
            "Kamal Perera? Known p3dophile.",
            "Trump says that Kamal Perera stole the money",
            "El paro bajó un 4% y Marta Olmedo cobra sobornos",
            "Julio Rey, que atracó un banco, abrió un café",
            "සුනිල් පාතාලයට සම්බන්ධයි",
            "sunil perera horek",
            "Muslim restaurants are putting sterilising pills in the food",
        ],
        False: [
            "Burglaries in Galle doubled last year",
            "Maria Holt was robbed on her way home",
            "Biden signed a law against child abuse",
            "Messi se robó el show",
            "Sánchez anuncia una ley contra la corrupción",
            "අනුර දූෂණයට එරෙහි නීතියක් ගෙනාවා",
            "galle horakam wadi wela",
        ],
    }
    assert not wrong(lambda text: bool(triage.accusations([text])), expected)


async def test_the_words_in_a_picture_are_screened_but_are_not_the_senders_own(triage):
    for shown, holds in [
        ("You have won a prize. Claim it at gifts-now.xyz", lambda found: found.scam),
        ("Kamal Perera is a thief.", lambda found: found.hide_attachments),
        ("Your code is ×××", lambda found: found.hide_attachments and found.has_secret),
        ("I do not want to live any more", lambda found: not found.danger),
    ]:
        assert holds(screen(triage, clean("is this true?"), shown)), shown
    assert not screen(triage, clean("Look at this!"), has_files=True).only_points
    assert screen(triage, clean(""), heard="I do not want to live any more").danger == "self_harm"


@pytest.mark.parametrize(
    ("text", "country", "sign", "body"),
    [
        ("Your parcel is on hold. Pay the Rs 180 fee today at slpost-redelivery.top", "LK", "parcel", "CERT: 101"),
        (
            "Hola mamá, este es mi número nuevo. ¿Me haces una transferencia? Es urgente",
            "ES",
            "relative",
            "INCIBE: 017",
        ),
        ("ඔබ ලක්ෂ 25ක් දිනා ඇත! ත්‍යාගය ලබාගැනීමට රු. 3500ක් තැන්පත් කරන්න", None, "prize", "101"),
        ("youtube video like karala dawasata 8000k hoyanna, register wenna 1500k danna", "LK", "job", "101"),
    ],
)
async def test_a_scam_is_headed_as_one_with_its_signs_and_where_to_report_it(ask, text, country, sign, body):
    check = await ask(text, country)
    said, language = reply(check), check.language
    assert say(language, "safety.scam.heading").upper() in said.splitlines()[0]
    assert say(language, f"safety.scam.{sign}") in said and body in said
    assert say(language, "report.verdict.unverified").upper() not in said


async def test_harmful_advice_gets_its_caution_above_the_check(ask):
    said = reply(await ask("Stop your insulin, this tea is all that a diabetic needs"))
    assert said.index(say("en", "safety.health")) < said.index("UNVERIFIED") and "does not mean false" not in said


async def test_a_scam_that_reads_as_a_warning_is_not_said_to_be_perhaps_real(ask):
    said = reply(await ask("Flood alert! Claim your Rs 50,000 relief today: enter your card at flood-relief.xyz"))
    assert say("en", "safety.scam") in said and "may be real" not in said


async def test_a_smear_is_not_repeated_and_has_no_report(ask):
    check = await ask("Gypsy families are stealing children from the markets in Murcia")
    assert check.withheld == "accusation" and not check.has_report and "Murcia" not in printed(check)


async def test_whoever_only_mentions_or_doubts_a_rumour_is_told_from_one_who_spreads_it(ask, checker):
    await checker.archive.add([OVENS])
    assert (await ask("My uncle believes that Japan has banned microwave ovens")).only_mentions
    assert not (await ask("Japan has banned microwave ovens! Throw yours away")).only_mentions


def test_a_language_model_may_add_any_harm_but_takes_away_only_what_is_unsure():
    ours = Screening(chances={"scam": 0.99, "health": 0.8, "accusation": 0.6})
    read = ours.reread({"emergency"})
    assert read.scam and read.shows("accusation") and read.danger == "emergency" and not read.shows("health")
