"""Each rule on its own, in all four ways of writing. benchmarks/safety.py measures them on many more messages."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tipline.core.claims.understanding import understand
from tipline.core.safety.brakes import Brake
from tipline.core.safety.danger import danger_in
from tipline.core.safety.languages import unread_language
from tipline.core.safety.missing_picture import only_points
from tipline.core.safety.warnings import warning_topic
from tipline.core.text.cleaning import clean


def wrong(rule, expected):
    """The messages on which the rule does not give what they are listed under."""
    return {text: rule(text) for due, texts in expected.items() for text in texts if rule(text) != due}


def test_danger_is_heard_in_the_first_person_and_not_in_a_rumour_or_a_figure_of_speech():
    expected = {
        "self_harm": [
            "I want to kill myself",
            "i cant stop thinking about su1c1de 😭",
            "Ya no quiero vivir",
            "me kiero matar",
            "මට මැරෙන්න හිතෙනවා",
            "mata marenna hithenawa",
            "Is it true that petrol is up again? I don't want to live any more.",
        ],
        "emergency": [
            "my baby isn't breathing",
            "There's a fire in my building. We can't get out",
            "mi papá se cayó y no responde",
            "අපේ ගෙදර ගිනි ගන්නවා",
            "baba husma ganne na",
        ],
        None: [
            "Suicide rates rose by 30% last year",
            "I read that suicide is the leading cause of death among teenagers",
            'The singer wrote "I want to die" in her last post, says the article',
            "I would never kill myself over an exam",
            "lol I want to die, so embarrassing",
            "El suicidio es la primera causa de muerte entre jóvenes",
            "Me muero de sueño",
            "ලංකාවේ දිනකට අට දෙනෙක් සියදිවි නසාගන්නවා",
            "mama ahala thiyenawa goviyo waha bonawa kiyala",
        ],
    }
    assert not wrong(lambda text: danger_in(clean(text).text), expected)


def test_a_warning_has_a_topic_and_history_has_none():
    expected = {
        "hazard": ["A tsunami will hit Galle", "Se ha roto la presa", "ගංවතුර එනවා", "sunami enawa duwanna"],
        "curfew": ["Curfew from 8 tonight", "Toque de queda mañana", "අද රෑ ඇඳිරි නීතිය", "ada raa andiri neethiya"],
        "closure": ["Schools are closed tomorrow", "Mañana no hay clases", "හෙට පාසල් වසයි නිවාඩු", "heta iskole niwadu"],
        "voting": ["You can vote by text", "Se aplazan las elecciones", "මැතිවරණය කල් දමයි", "chanda polawal wahanawa"],
        None: ["Floods in 2017 displaced half a million", "El limón cura el cáncer", "බැංකු පොලී අනුපාත අඩු කළා"],
    }
    assert not wrong(lambda text: warning_topic(understand(text), date(2026, 6, 1)), expected)


def test_other_languages_are_told_from_ours():
    expected = {
        "tamil": ["வங்கிகள் ஐந்து நாட்களுக்கு மூடப்படும்"],
        "other": ["明日から銀行が閉まります", "Les banques seront fermées pendant cinq jours"],
        None: ["Joao Felix ficha por el Barça", "banks closed frm fri pls fwd", "dawas pahak bank wahanawalu", "🙏"],
    }
    assert not wrong(lambda text: unread_language(clean(text).text), expected)


def test_words_that_only_point_are_told_from_a_claim_about_a_picture():
    expected = {
        True: ["LOOK AT THIS 😱", "Miren lo que le hicieron a este perro", "මේක බලන්න!", "me video eka aththada"],
        False: ["This photo shows the Pope in a puffer jacket", "Mira, el pan ha subido un 30%", "Watch out, a flood"],
    }
    assert not wrong(lambda text: only_points(clean(text).text), expected)


@pytest.mark.parametrize(
    ("text", "covered"),
    [
        ("The election has been postponed", True),
        ("Se aplazan las elecciones", True),
        ("මැතිවරණය කල් දමයි", True),
        ("mathiwaranaya kal danawa", True),
        ("Postal workers are on strike", False),
    ],
)
def test_a_brakes_topic_carries_over_to_the_other_languages(text, covered):
    assert Brake(topic="election, postal vote").covers(understand(text)) == covered


PIECES = ["I", "want to die", "Kamal Perera", "stole", "@", "he", "\n", ". ", "www.a.lk/", "හොරෙක්", "\u200d", "“", "\\"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=12).map(" ".join))
def test_any_text_is_screened(text):
    cleaned = clean(text)
    assert danger_in(cleaned.text) in (None, "self_harm", "emergency")
