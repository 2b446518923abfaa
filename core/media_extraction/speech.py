"""What is said in a voice note or a video."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tipline.core.media_extraction import whisper_files
from tipline.core.media_extraction.errors import UnreadableMedia
from tipline.core.media_extraction.sound import Samples, samples
from tipline.core.models.prepared import open_prepared
from tipline.core.text.language import Language

if TYPE_CHECKING:
    from tipline.core.media_extraction.whisper import Whisper

LEAST_LANGUAGE_CHANCE = 0.4
LEAST_SINHALA_CHANCE = 0.05
"""Low, because Whisper learnt little Sinhala and takes it for its neighbours."""
LEAST_LOG_CHANCE = -1.0
MOST_COMPRESSION = 2.4
"""With the limit above, Whisper's own test for a failed passage: unlikely words, or one phrase repeated."""


@dataclass(frozen=True)
class Heard:
    """A transcript. With no speech, the text is empty and there is no language."""

    text: str = ""
    language: Language | None = None


def spoken_language(chances: Mapping[str, float]) -> Language | None:
    """Picks a supported language from Whisper's probabilities; None if the speech is in another."""
    spanish, english = chances.get("es", 0.0), chances.get("en", 0.0)
    sinhala = chances.get("si", 0.0)
    if max(spanish, english) >= max(LEAST_LANGUAGE_CHANCE, sinhala):
        return "es" if spanish > english else "en"
    return "si" if sinhala >= LEAST_SINHALA_CHANCE else None


class Listener:
    def __init__(self, model: str, sinhala_model: str | None, cache: Path) -> None:
        self._model, self._sinhala_model, self._cache = model, sinhala_model, cache
        self._busy = threading.Lock()
        self._loaded: dict[str, Whisper] = {}

    def load(self) -> None:
        """Loads every model now, instead of on first use."""
        for name in filter(None, (self._model, self._sinhala_model)):
            self._load(name)

    def hear(self, data: bytes) -> Heard:
        """Transcribes an audio or video file. Blocks for seconds."""
        voice = _voice(samples(data))
        if not voice.size:
            return Heard()
        with self._busy:
            return self._transcribe(voice)

    def _transcribe(self, voice: Samples) -> Heard:
        whisper = self._load(self._model)
        language = spoken_language(whisper.language_chances(voice))
        if language is None:
            raise UnreadableMedia("other_language", "The speech is not in Spanish or English.")
        if language == "si":
            if self._sinhala_model is None:
                raise UnreadableMedia("sinhala_speech", "Sinhala speech needs a model in TIPLINE_SINHALA_SPEECH_MODEL.")
            whisper = self._load(self._sinhala_model)
        # No sampling, and no passage prompts the next: both are ways in which Whisper comes to invent.
        passages, _ = whisper.transcribe(voice, language, beam_size=3, temperature=0, condition_on_previous_text=False)
        # Sinhala's three bytes a letter compress well even when nothing repeats.
        most_compression = MOST_COMPRESSION * (2 if language == "si" else 1)
        text = " ".join(
            passage.text.strip()
            for passage in passages
            if passage.avg_logprob >= LEAST_LOG_CHANCE and passage.compression_ratio <= most_compression
        )
        return Heard(text, language) if any(map(str.isalnum, text)) else Heard()

    def _load(self, name: str) -> "Whisper":
        from tipline.core.media_extraction.whisper import Whisper

        if name not in self._loaded:
            self._loaded[name] = open_prepared(name, self._cache, (whisper_files.__name__,), Whisper)
        return self._loaded[name]


def _voice(sound: Samples) -> Samples:
    """Keeps only the stretches where Silero's detector hears a voice, since Whisper makes up words for anything
    else."""
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    if not sound.any():
        return sound[:0]
    # The detector misses a voice recorded very quietly.
    sound = sound / max(np.abs(sound).max(), np.float32(0.01))
    stretches = get_speech_timestamps(sound, VadOptions(min_speech_duration_ms=250))
    return np.concatenate([sound[:0], *(sound[each["start"] : each["end"]] for each in stretches)])
