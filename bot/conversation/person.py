"""/person and /disagree, whose argument is a note for the desk."""

import re
from dataclasses import replace

from tipline.bot.conversation.turn import UserAction
from tipline.core.domain.message import MAX_CHARACTERS
from tipline.core.text.detection import detect
from tipline.core.text.display import one_line
from tipline.core.text.folding import words
from tipline.core.text.masking import masked

TO_THE_DESK = ("person", "disagree")
JOB_ID = re.compile(r"[0-9a-f]{32}")
WORDS_THAT_SHOW_A_LANGUAGE = 3


def with_note(action: UserAction, last_job: str | None) -> UserAction:
    """Turns a typed argument into a masked note on the last check. A button's argument stays its job's id."""
    if JOB_ID.fullmatch(action.argument):
        return action
    typed = one_line(action.argument[:MAX_CHARACTERS])
    if not action.language_chosen and len(words(typed)) >= WORDS_THAT_SHOW_A_LANGUAGE:
        action = replace(action, language=detect(typed).language, language_chosen=True)
    return replace(action, job_id=last_job, argument="", note=masked(typed))
