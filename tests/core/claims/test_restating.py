"""A language model may reword a message, but add nothing to it."""

from types import SimpleNamespace

import pytest

from tests.stand_ins.exam_key import understood
from tests.stand_ins.model_server import stated
from tipline.core.claims.restating import MESSAGE_CHARACTERS, restate

MESSAGE = "My aunt says the Marlow factory dismissed 340 workers, see news.example/story"


def answering(*claims, more=False):
    async def ask(prompt, schema, /, **material):
        model.shown = material["message"]
        return schema.model_validate(understood(*claims, more=more))

    model = SimpleNamespace(ask=ask)
    return model


async def test_a_claim_comes_back_with_its_english_and_whether_it_is_about_the_present():
    text, english = "Los museos de Valencia son gratis", "Museums in Valencia are free"
    restated = await restate(answering(stated(text, english, present=True)), f"Oye, {text} estos días")
    assert [(one.text, one.english, one.recent) for one in restated.claims] == [(text, english, True)]
    assert not restated.incomplete


async def test_chatter_holds_no_claim():
    assert (await restate(answering(), "Good morning to you all")).claims == ()


@pytest.mark.parametrize(
    ("message", "claim"),
    [
        (MESSAGE, stated("The Marlow factory dismissed 340 workers, see news.example/story")),
        ("La multa es de 1.500 euros", stated("La multa es de 1.500 euros", "The fine is 1,500 euros")),
        ("The fine is 4.5 lakh rupees", stated("The fine is 450,000 rupees")),
        ("el ajo cura el corona", stated("El ajo cura el corona", "Garlic cures COVID-19")),
        ("they sold the port of Colmbo", stated("The port of Colombo was sold")),
    ],
)
async def test_another_way_to_write_a_figure_or_name_is_no_addition(message, claim):
    restated = await restate(answering(claim), message)
    assert restated.faithful and [one.text for one in restated.claims] == [claim["text"]]


@pytest.mark.parametrize(
    "claim",
    [
        stated("The Marlow factory dismissed 430 workers"),
        stated("The Marlow factory dismissed 340 workers in 2019"),
        stated("La fábrica Marlow despidió a 340 obreros", "The Marlow factory dismissed 3400 workers"),
        stated("The Marlow factory in Jaffna dismissed 340 workers"),
        stated("The Marlow factory dismissed 340 workers, see prizes.example/win"),
    ],
)
async def test_one_added_figure_name_or_link_voids_the_whole_answer(claim):
    assert not (await restate(answering(stated("The Marlow factory dismissed workers"), claim), MESSAGE)).faithful


async def test_an_alert_is_about_the_present_whatever_the_model_says():
    alert = "A tsunami warning has been issued for the south coast"
    assert (await restate(answering(stated(alert, present=False)), alert)).claims[0].recent


async def test_further_claims_or_an_unread_end_make_the_reading_incomplete():
    claim = stated("The Marlow factory dismissed 340 workers")
    assert (await restate(answering(claim, more=True), MESSAGE)).incomplete
    model = answering(claim)
    assert (await restate(model, MESSAGE + " and so on" * MESSAGE_CHARACTERS)).incomplete
    assert len(model.shown) == MESSAGE_CHARACTERS
