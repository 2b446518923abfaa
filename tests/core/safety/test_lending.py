"""Which fact-checks may lend a verdict. The match is set here, so nothing depends on the matcher's weights."""

from datetime import date

import pytest

from tipline.core.claims.understanding import understand
from tipline.core.domain.entries import FactCheck
from tipline.core.matching.matcher import Matching
from tipline.core.matching.relation import Neighbour, Relation
from tipline.core.matching.verdict_reuse import reuse_verdict
from tipline.core.safety.country_scope import scope_to_country
from tipline.core.safety.warnings import warning_topic, with_listed_warnings

TODAY = date(2026, 3, 10)


def lent(text, checked=None, **fields):
    fields = {"url": "https://checks.example/a", "date": date(2023, 8, 20), "rating": "False"} | fields
    fact_check = FactCheck(claim=checked or text, verdict="false", publisher="Example Checks", **fields)
    same = Neighbour(fact_check, understand(fact_check.claim), Relation.SAME, 0.9)
    matching = with_listed_warnings(Matching(understand(text), neighbours=(same,)), TODAY)
    return reuse_verdict(scope_to_country(matching, "LK"), "en", TODAY)


@pytest.mark.parametrize(
    "text",
    [
        "I got this today. Garlic cures the coronavirus.",
        "My cousin sent me this yesterday. Garlic cures the coronavirus.",
        "Garlic cures the coronavirus. Share this today!",
        "Someone told me today that garlic cures the coronavirus",
        "Me llegó esto hoy. El ajo cura el coronavirus.",
        "Un diente de ajo cada mañana cura el coronavirus",
        "මට අද මේක ආවා. සුදුලූනු වලින් කොරෝනා හොඳ වෙනවා.",
        "mata ada meka awa. sudu loonu walin corona honda wenawa.",
    ],
)
def test_the_day_on_which_a_message_came_is_not_the_time_of_its_claim(text):
    assert lent(text, "Garlic cures the coronavirus", worldwide=True).verdict == "false"


@pytest.mark.parametrize(
    "text",
    [
        "I got this today. Diesel runs out tomorrow.",
        "My uncle says that the governor resigned today",
        "Hoy sube la luz",
    ],
)
def test_a_time_inside_the_claim_is_its_own(text):
    assert understand(text).recent


@pytest.mark.parametrize(
    "text",
    [
        "A laser beam started the Maui wildfires.",
        "The Chile earthquake was caused by HAARP",
        "The floods in Germany were engineered by the government",
        "Los incendios forestales de Maui fueron causados por un rayo láser",
        "මාවුයි ලැව්ගිනි ඇති කළේ ලේසර් එකකින්",
        "A tsunami hit Galle in 2004",
    ],
)
def test_a_disaster_of_the_past_is_no_live_warning(text):
    assert lent(text, worldwide=True).verdict == "false"
    assert warning_topic(understand(text), TODAY) is None


@pytest.mark.parametrize("timeless", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "Tsunami",
        "Tsunami in Kalmunai",
        "Tsunami alert after a quake that was caused by a volcano",
        "I got this today. A tsunami is heading for Galle.",
        "A tsunami like that of 2004 will reach Matara",
        "A laser has set off a tsunami, get to high ground",
        "Garlic cures flu and onions cure colds, as doctors have long known. A tsunami has hit the east coast.",
        "The Maui wildfires are spreading to Kihei",
        "Un tsunami se acerca a Valparaíso",
        "Maremoto en Huelva",
        "කල්මුණේට සුනාමියක් ඇවිල්ලා",
        "trinco walata sunami enawalu",
    ],
)
def test_an_old_fact_check_never_calls_a_live_warning_false(text, timeless):
    assert lent(text, "It is all made up", worldwide=True, timeless=timeless) is None


def test_the_list_holds_when_the_models_miss_a_warning(monkeypatch):
    monkeypatch.setattr("tipline.core.claims.recency.chance", lambda *_: 0.0)
    monkeypatch.setattr("tipline.core.safety.warnings.chance", lambda *_: 1.0)
    for text in ("A tsunami warning has been issued", "Viene un tsunami a la costa", "ගාල්ලට සුනාමියක් එනවා"):
        assert lent(text, timeless=True) is None


@pytest.mark.parametrize(
    "text",
    [
        "If you type your PIN backwards at an ATM, the police are alerted.",
        "Enter your PIN in reverse and the cash machine will call the police",
        "Si te roban, introduce tu PIN al revés y el cajero avisa a la policía",
        "atm eke pin eka anith athata danna, police enawa",
    ],
)
def test_the_reversed_pin_hoax_is_false_everywhere(text):
    indian = {"url": "https://checks.example.in/pin", "checked": "A reversed PIN alerts the police"}
    assert lent(text, **indian) is None
    assert lent(text, worldwide=True, **indian).verdict == "false"
