import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.bot.conversation.test_respond import sent
from tipline.bot.conversation.respond import respond
from tipline.bot.conversation.turn import Memory
from tipline.core.text.display import one_line

LAST, PRESSED = "a" * 32, "b" * 32


def action_of(text, **memory):
    (action,) = respond([sent(text)], Memory(last_job=LAST, **memory)).actions
    return action


@pytest.mark.parametrize(
    ("text", "job_id", "note"),
    [
        ("/person", LAST, ""),
        (f"/disagree {PRESSED}", PRESSED, ""),
        ("/Person:help\nme", LAST, "help me"),
        ("/disagree : my PIN is 4829, write to ana@example.org", LAST, "my PIN is •••, write to •••"),
    ],
)
def test_a_button_names_its_check_and_typed_words_are_a_note_on_the_last(text, job_id, note):
    assert ((action := action_of(text)).job_id, action.note) == (job_id, note)


def test_a_note_is_answered_in_its_language_unless_one_was_chosen():
    text = "/person quiero hablar con una persona"
    assert (action_of(text).language, action_of(text, language="si").language) == ("es", "si")


@given(st.text(), st.text())
def test_any_note_is_one_plain_line_without_its_phone_number(before, after):
    note = action_of(f"/person {before} call +94 77 123 4567 now {after}").note
    assert "123 4567" not in note and note.split() == one_line(note).split() and "\n" not in note
