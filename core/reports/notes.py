"""Tipline's own note on a fact-check, and its own wording. Each stands behind a label that says whose words it is."""

from tipline.core.domain.check import EXPLANATION_WORDS
from tipline.core.domain.entries import FactCheck
from tipline.core.text.catalogues import say
from tipline.core.text.detection import detect
from tipline.core.text.display import shortened, unbracketed
from tipline.core.text.language import Language

NOTE_LIMIT = 400
FEWEST_WORDS = 8
"""A note that has to be cut shorter says nothing."""


def note_label(language: Language) -> str:
    return say(language, "report.label.note")


def note_on(fact_check: FactCheck, language: Language) -> str:
    """Empty if it has none."""
    note: str = getattr(fact_check.note, language) if fact_check.note else ""
    return unbracketed(shortened(note, NOTE_LIMIT))


def library_wording(language: Language, fact_check: FactCheck) -> str:
    """Only for a library entry, whose first wording in each language is ours and not another sender's."""
    if fact_check.language == language or not (fact_check.claim_model_written and fact_check.note):
        return ""
    return next((one for one in fact_check.wordings if detect(one).language == language), "")


def with_note(explanation: str, fact_check: FactCheck, language: Language) -> str:
    """Ends the explanation with as much of the note as it has room for: whole sentences, if one fits."""
    opening, words = f"{explanation} {note_label(language)}:", note_on(fact_check, language).split()
    room = max(0, EXPLANATION_WORDS - len(opening.split()))
    if len(words) > room:
        ends = [count for count in range(FEWEST_WORDS, room + 1) if words[count - 1].endswith((".", "!", "?"))]
        cut = [*words[: room - 1], f"{words[room - 1].rstrip(',;:')}…"] if room >= FEWEST_WORDS else []
        words = words[: ends[-1]] if ends else cut
    return " ".join([opening, *words]) if words else explanation


def split_note(explanation: str, language: Language) -> tuple[str, str]:
    """The explanation without its note, and the note without its label, for showing them apart."""
    reason, label, note = explanation.rpartition(f" {note_label(language)}: ")
    return (reason, note) if label else (explanation, "")
