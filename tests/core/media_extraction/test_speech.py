import numpy as np
import pytest

from tests.core.media_extraction.making import RATE, music, photo, recording, spoken
from tipline.core.errors import TiplineError
from tipline.core.media_extraction.errors import UnreadableMedia
from tipline.core.media_extraction.speech import Heard, Listener, spoken_language
from tipline.core.models.prepared import open_prepared
from tipline.core.text.folding import words
from tipline.settings import Settings

BASE = "openai/whisper-base"
"""The smallest that hears a synthetic voice alike on every processor."""
ENGLISH = "The government will close all the schools in the country tomorrow morning."


@pytest.fixture(scope="module")
def listener():
    return Listener(BASE, None, Settings.load().cache)


def test_a_quiet_english_voice_note_is_heard(listener):
    heard = listener.hear(recording("ogg", sound=spoken(ENGLISH, "en-us") / 30))
    assert heard.language == "en"
    assert {"government", "country", "tomorrow"} <= set(words(heard.text))


def test_spanish_is_heard_in_a_video_after_its_music(listener):
    speech = spoken("El presidente dice que los bancos de la ciudad van a cerrar por la mañana.", "es")
    video = recording("mp4", sound=np.concatenate([music(3), speech]), codec="aac", pictures=[photo(size=(64, 48))])
    heard = listener.hear(video)
    assert heard.language == "es"
    assert {"presidente", "ciudad"} <= set(words(heard.text))


@pytest.mark.parametrize(
    "sound",
    [np.zeros(RATE * 3), np.random.default_rng(0).normal(0, 0.1, RATE * 3), music()],
    ids=["silence", "noise", "music"],
)
def test_what_is_not_speech_gives_no_text(listener, sound):
    assert listener.hear(recording("ogg", sound=sound)) == Heard()


def test_a_mute_video_gives_no_text(listener):
    assert listener.hear(recording("mp4", pictures=[photo(size=(64, 48))])) == Heard()


def test_another_language_is_declined(listener):
    speech = spoken("Die Regierung wird morgen alle Schulen schließen, und ich weiß nicht warum.", "de")
    with pytest.raises(UnreadableMedia) as caught:
        listener.hear(recording("ogg", sound=speech))
    assert caught.value.reason == "other_language"


@pytest.mark.parametrize(
    ("chances", "language"),
    [
        ({"es": 0.45, "gl": 0.5}, "es"),
        ({"en": 0.9, "si": 0.06}, "en"),
        ({"si": 0.55, "en": 0.42}, "si"),
        ({"ml": 0.5, "si": 0.2, "en": 0.1}, "si"),
        ({"ta": 0.95, "si": 0.01}, None),
    ],
)
def test_which_language_is_taken_to_be_spoken(chances, language):
    assert spoken_language(chances) == language


def test_sinhala_is_declined_unless_a_model_is_named_for_it(listener, monkeypatch):
    # Whisper does not know the synthesiser's Sinhala for Sinhala, so its finding is put in.
    monkeypatch.setattr("tipline.core.media_extraction.speech.spoken_language", lambda _: "si")
    note = recording("ogg", sound=spoken(ENGLISH, "en-us"))
    with pytest.raises(UnreadableMedia) as caught:
        listener.hear(note)
    assert caught.value.reason == "sinhala_speech"

    asked = []
    monkeypatch.setattr(
        "tipline.core.media_extraction.speech.open_prepared",
        lambda name, *rest: asked.append(name) or open_prepared(BASE, *rest),
    )
    monkeypatch.setattr(
        "tipline.core.media_extraction.whisper.Whisper.transcribe",
        lambda _, voice, code, **__: (asked.append(code) or [], None),
    )
    Listener(BASE, "own/sinhala", Settings.load().cache).hear(note)
    assert asked == [BASE, "own/sinhala", "si"]


def test_a_model_that_cannot_be_prepared_is_named(tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(TiplineError, match=r"Cannot download the model .*empty"):
        Listener(str(tmp_path / "empty"), None, tmp_path).hear(recording("ogg", sound=spoken(ENGLISH, "en-us")))
