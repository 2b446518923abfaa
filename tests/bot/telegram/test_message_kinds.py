"""Rich messages, quotes from other chats, and kinds of message that are newer than we are."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.core.reports import samples
from tests.waiting import eventually
from tipline.bot.conversation.notices import phrase
from tipline.bot.telegram.rich_messages import rich_content

RUMOUR = "Japan has banned microwave ovens."
ELSEWHERE = {"origin": {"type": "channel", "chat": {"id": -1007, "type": "channel"}, "message_id": 4, "date": 1}}
PHOTO = [
    {"file_id": name, "file_unique_id": name, "width": side, "height": side} for name, side in (("s", 9), ("l", 90))
]


def paragraph(text):
    return {"type": "paragraph", "text": text}


async def test_a_rich_message_is_checked_with_its_links(bot, telegram, worker):
    link = {"type": "url", "text": "microwave ovens", "url": "https://news.example/ovens"}
    blocks = [
        {"type": "heading", "size": 1, "text": "Urgent"},
        paragraph(["Japan has ", {"type": "bold", "text": ["banned ", link]}, "."]),
    ]
    telegram.person().forward(rich_message={"blocks": blocks})
    assert (await worker.next_job()).message.text == f"Urgent\n{RUMOUR}\n{link['url']}"


def test_every_block_gives_its_words_and_files_in_reading_order():
    cells = [[{"text": text, "align": "left", "valign": "top"} for text in ("Rice", "300")]]
    voice = {"file_id": "v", "file_unique_id": "v", "duration": 3}
    blocks = [
        {"type": "details", "summary": "Prices", "blocks": [{"type": "table", "cells": cells, "caption": "In rupees"}]},
        {"type": "list", "items": [{"label": "•", "blocks": [paragraph("Share it")]}]},
        {"type": "divider"},
        {"type": "blockquote", "blocks": [paragraph("It is so")], "credit": "A minister"},
        {"type": "collage", "blocks": [{"type": "photo", "photo": PHOTO, "caption": {"text": "A queue"}}]},
        {"type": "voice_note", "voice_note": voice},
    ]
    content = rich_content({"blocks": blocks})
    assert content.text == "Prices\nRice 300\nIn rupees\nShare it\nIt is so\nA minister\nA queue"
    assert [(file.reference, file.media_type) for file in content.attachments] == [
        ("l", "image/jpeg"),
        ("v", "audio/ogg"),
    ]


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.tuples(st.text(min_size=1), st.lists(st.sampled_from(["bold", "spoiler", "new"]), max_size=4))))
def test_styles_neither_lose_nor_part_any_words(pieces):
    styled = []
    for text, styles in pieces:
        for style in styles:
            text = {"type": style, "text": [text]}
        styled.append(text)
    assert rich_content({"blocks": [paragraph(["a", *styled])]}).text == "a" + "".join(text for text, _ in pieces)


@pytest.mark.parametrize(
    "fields",
    [
        {"hologram": {"id": "1"}},
        {"rich_message": {"blocks": [{"type": "divider"}]}},
        {"rich_message": {"blocks": [{"type": "photo", "photo": {"in": "a new shape"}}]}},
        {"poll": {"in": "a shape that the library cannot read"}},
        {"text": "Is it true?", "external_reply": ELSEWHERE},
        {"text": "Is it true?", "reply_to_story": {"chat": {"id": -1007, "type": "channel"}, "id": 1}},
    ],
)
async def test_what_we_cannot_read_is_answered_and_not_taken_for_the_last_message(bot, telegram, worker, fields):
    (person := telegram.person()).send("Onions cure the flu.")
    await worker.finish(samples.chatter())
    await person.answer()
    message = person.send(**fields)
    reply = await person.answer()
    assert (reply.text, reply.answers) == (phrase("en", "cannot_read.other"), message["message_id"])


async def test_a_service_message_gets_no_reply(bot, telegram):
    (person := telegram.person()).send(message_auto_delete_timer_changed={"message_auto_delete_time": 60})
    person.send("hello")
    assert (await person.next()).text == phrase("en", "welcome")


@pytest.mark.parametrize("remark", ["Is it true?", "/check", "My uncle posted that in our village group"])
async def test_a_quote_from_another_chat_is_checked_and_not_the_last_message(bot, telegram, worker, remark):
    (person := telegram.person()).send("Onions cure the flu.")
    await worker.finish(samples.chatter())
    await person.answer()
    person.send(remark, external_reply=ELSEWHERE, quote={"text": RUMOUR, "position": 0})
    assert {job.message.text for job in await eventually(worker.waiting_jobs)} - {remark} == {RUMOUR}


async def test_a_picture_in_another_chat_is_checked(bot, telegram, worker):
    telegram.person().send("Is it true?", external_reply=ELSEWHERE | {"photo": PHOTO})
    assert [file.kind for file in (await worker.next_job()).message.attachments] == ["image"]
