"""An unrated fact-check as evidence. The posts are model-written."""

import pytest

from tipline.core.domain.entries import Article
from tipline.core.domain.message import Message

FERRY = "The Freedonia ferry company sold all its boats to a circus."
HELMETS = "Helmets do not prevent head injuries."
FILLER = "Readers asked us about it. We wrote to the offices concerned."


async def verdict_on(checker, claim, text, **keys):
    post = Article(**{"url": "https://desk.example/a", "text": text, "tier": 1, "awaits_rating": True} | keys)
    await checker.archive.add([post])
    return (await checker.check(Message(claim))).verdict


@pytest.mark.parametrize(
    ("claim", "text", "keys", "misread"),
    [
        (FERRY, f"{FERRY} {FILLER}", {}, "true"),
        (FERRY, f"{FERRY} {FILLER}", {"url": "https://www.snopes.com/a", "awaits_rating": False}, "true"),
        ("Helmets prevent head injuries.", f"{HELMETS} {FILLER}", {"quoted_claims": [HELMETS]}, "false"),
    ],
)
async def test_the_rumour_decides_nothing_though_a_newspapers_same_words_would(checker, claim, text, keys, misread):
    assert await verdict_on(checker, claim, text, **keys) == "unverified"
    assert await verdict_on(checker, claim, text, url="https://news.example/a", awaits_rating=False) == misread


async def test_the_publishers_own_denial_is_evidence(checker):
    text = "Posts claim that the Freedonia ferry company sold its boats to a circus. This is false. It sold none."
    assert await verdict_on(checker, FERRY, text) == "false"


@pytest.mark.parametrize("text", [f"{HELMETS} That is what a viral post says.", f"A viral post says this. {HELMETS}"])
async def test_a_rumour_that_the_next_or_last_sentence_attributes_decides_nothing(checker, text):
    assert await verdict_on(checker, "Helmets prevent head injuries.", f"{text} {FILLER}") == "unverified"
