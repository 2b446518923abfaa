from hypothesis import given
from hypothesis import strategies as st

from tests.stand_ins.telegram_rules import parse
from tipline.bot.channels.messages import Address, Button, Text
from tipline.bot.channels.splitting import split, units
from tipline.bot.telegram.markup import html
from tipline.core.reports.rich_text import Reply, Span

spans = st.builds(
    Span,
    text=st.text("ab <>&\"'ශ්‍රී🙏", min_size=1, max_size=150),
    bold=st.booleans(),
    url=st.sampled_from([None, "https://checks.example/?a=1&b='2'"]),
)
lines = st.lists(spans, min_size=1, max_size=3)
replies = st.builds(Reply, paragraphs=st.lists(st.lists(lines, min_size=1, max_size=3), min_size=1, max_size=3))


@given(replies)
def test_every_part_fits_and_nothing_is_lost(reply):
    text = Text(
        address=Address(channel="test", chat="1"), language="en", reply=reply, buttons=(Button(label="a", sends="b"),)
    )
    parts = split(text, 100)
    assert all(0 < units(part.reply.plain()) <= 100 for part in parts)
    assert "".join("".join(part.reply.plain() for part in parts).split()) == "".join(reply.plain().split())
    assert [part.buttons for part in parts] == [()] * (len(parts) - 1) + [text.buttons]


@given(replies)
def test_text_stays_text_in_telegrams_markup(reply):
    all_spans = [span for paragraph in reply.paragraphs for line in paragraph for span in line]
    text, links = parse(html(reply), "HTML", 10_000, "message")
    assert text.replace("\n", "").strip() == "".join(span.text for span in all_spans).strip()
    assert links == [span.url for span in all_spans if span.url]
