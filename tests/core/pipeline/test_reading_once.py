"""What one lane has heard or read, no later lane hears or reads again. With the real models."""

import pytest

from tests.core.image_verification.drawn import card, photo, saved
from tests.core.media_extraction.making import recording, spoken
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.message import Attachment, Message
from tipline.core.media_extraction.attachments import received

CLAIM = "The government will close all the banks"


@pytest.fixture(autouse=True)
def small_models(monkeypatch, isolated):
    monkeypatch.setenv("TIPLINE_CLIP_WEIGHTS", "off")
    monkeypatch.setenv("TIPLINE_SPEECH_MODEL", "openai/whisper-base")


@pytest.mark.parametrize("kind", ["audio", "video", "image"])
async def test_research_takes_the_words_even_after_the_archive_has_changed(checker, monkeypatch, kind):
    if kind == "image":
        file = received(kind, saved(card(CLAIM.replace(" close", "\nclose"))))
    else:
        pictures = [photo(1)] if kind == "video" else []
        data = recording("mp4", sound=spoken(CLAIM, "en-us"), codec="aac", pictures=pictures)
        file = await checker.transcribe(received(kind, data))
        monkeypatch.setattr("tipline.core.media_extraction.speech.Listener.hear", None)
    message = Message("", None, (file,))
    handover = await checker.answer_known(message)
    monkeypatch.setattr("tipline.core.image_verification.attachment_reader.read_text", None)

    check = await checker.check(message, handover=handover.model_dump_json())
    assert check.path == "agentic" and "all the banks" in check.media[0].text
    assert bool(check.previews.sent) == (kind != "audio")
    rating = {"rating": "False", "verdict": "false", "publisher": "Checks"}
    await checker.archive.add([FactCheck(url="https://checks.example/banks", claim=check.claim, **rating)])
    assert (await checker.check(message, handover=handover.model_dump_json())).match == "https://checks.example/banks"


async def test_a_recording_that_cannot_be_heard_keeps_its_reason(checker):
    heard = await checker.transcribe(Attachment("audio", b"OggS, cut short"))
    assert not heard.unheard
    assert (await checker.answer_known(Message("", None, (heard,)))).media[0].problem == "damaged"
