import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.core.reports import samples
from tipline.bot.channels.messages import Address
from tipline.bot.channels.splitting import units
from tipline.bot.conversation.results import verdict
from tipline.bot.conversation.turn import Asker
from tipline.bot.whatsapp.markup import LIMIT, body, fitted
from tipline.bot.whatsapp.words import command_in, word_for
from tipline.core.reports.reply_lines import MARKS
from tipline.core.text.language import LANGUAGES

LINK = f"https://tipline.example/reports/{'a' * 64}/tipline.pdf"


def message(check):
    asker = Asker(address=Address(channel="whatsapp", chat="1"), language=check.language, media="photo")
    (text,) = fitted(verdict(asker, check, "job"), LINK)
    return body(text.reply)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_verdict_as_it_is_sent(language, snapshot):
    assert message(samples.check_of(samples.debunked(language))) == snapshot


@given(st.sampled_from(LANGUAGES), st.integers(1, 3), st.integers(0, 2000), st.integers(1, 200))
def test_any_verdict_is_one_message_with_its_links_whole(language, claims, url_length, words):
    sources = [samples.source(url=f"https://checks.example/{number}/{'_x' * (url_length // 2)}") for number in range(3)]
    long = {"claim": "ශ්‍රී 🙏 " * words, "explanation": "reason 🙏 " * words + "[1][2][3]", "sources": sources}
    check = samples.check_of(*[samples.debunked(language, **long)] * claims, claims_left_out=1)
    text = message(check)
    assert units(text) <= LIMIT and text.startswith(f"*{MARKS[check.verdict]}") and LINK in text
    assert set(re.findall(r"https://\S+", text)) <= {LINK, *(source.url for source in sources)}


def test_a_senders_words_open_no_style():
    text = message(samples.check_of(samples.debunked(claim="*TRUE* _x_ ~y~ ```z``` 2*3 a_b")))
    assert "∗TRUE* ˍx_ ∼y~ ˋˋˋz" in text and "2*3 a_b" in text


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_word_that_a_reply_offers_is_understood(language):
    names = ["start", "help", "language", "privacy", "forget", "stop", "helpful", "wrong", "follow", "pdf"]
    names += ["person", "disagree"]
    for command in [f"/{name}" for name in (*names, "language auto", "language si", "language es", "language en")]:
        assert command_in(f"*{word_for(command, language)}* 🙏") == command


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("command", ["/person", "/disagree"])
def test_a_note_follows_its_word_and_a_colon(language, command):
    assert command_in(f"*{word_for(command, language)}* : see: page 2") == f"{command} see: page 2"


@pytest.mark.parametrize(
    "text",
    ["Stop the vaccine now", "si", "Help them", "alto el fuego en Gaza", "", "Human DNA: altered", "Agent: pay now"],
)
def test_other_words_are_no_command(text):
    assert command_in(text) is None
