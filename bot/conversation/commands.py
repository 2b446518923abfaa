"""The commands of a private chat."""

from dataclasses import replace

from babel import Locale

from tipline.bot.channels.messages import Address, Button, Incoming, Text
from tipline.bot.conversation.answers import ANSWERS
from tipline.bot.conversation.notices import notice, phrase
from tipline.bot.conversation.person import TO_THE_DESK, with_note
from tipline.bot.conversation.turn import Memory, Turn, UserAction
from tipline.core.reports.follow_up_answers import FOLLOW_UPS
from tipline.core.text.folding import fold
from tipline.core.text.language import LANGUAGES, Language

COMMANDS = ("start", "help", "language", "person", "privacy", "forget")
VOTES = ("helpful", "wrong")
SUBSCRIBING = ("subscribe", "unsubscribe")
ACTION_COMMANDS = (*VOTES, *SUBSCRIBING, *ANSWERS, *TO_THE_DESK, *FOLLOW_UPS, "follow", "pdf", "card")
FORGETTING = {"forget": "forgotten", "stop": "stopped"}
AUTOMATIC = "auto"


def obey(turn: Turn, message: Incoming, language: Language, name: str, argument: str) -> Turn:
    address, memory = message.address, turn.memory
    if name in FORGETTING:
        # Whatever came earlier in the burst is forgotten with the rest.
        return Turn(Memory(), texts=[notice(address, language, FORGETTING[name])], forgets=True)
    if name == "language":
        return _choose_language(turn, address, language, argument)
    if name in ACTION_COMMANDS:
        job_id, chosen = argument or memory.last_job, memory.language is not None
        action = UserAction(name, address, language, chosen, job_id, message.quoted_id, message.acknowledged, argument)
        action = with_note(action, memory.last_job) if name in TO_THE_DESK else action
        return replace(turn, actions=[*turn.actions, action])
    if name == "erase":
        buttons = (Button(label=phrase(language, f"button.{one}"), sends=f"/{one}") for one in ("forget", "keep"))
        question = notice(address, language, "erase", *buttons)
        return replace(turn, memory=replace(memory, asked_to_erase=True), texts=[*turn.texts, question])
    if name == "start":
        text = notice(address, language, "start", *language_buttons())
    else:
        text = notice(address, language, name if name in (*COMMANDS, "thanks", "keep") else "unknown_command")
    return replace(turn, texts=[*turn.texts, text])


def language_named(typed: str) -> Language | None:
    return next((code for code in LANGUAGES if fold(typed) in _names(code)), None)


def language_buttons() -> tuple[Button, ...]:
    return tuple(Button(label=phrase(code, "language.name"), sends=f"/language {code}") for code in LANGUAGES)


def language_question(address: Address, language: Language) -> Text:
    automatic = Button(label=phrase(language, "language.button"), sends=f"/language {AUTOMATIC}")
    return notice(address, language, "language", *language_buttons(), automatic)


def _choose_language(turn: Turn, address: Address, language: Language, typed: str) -> Turn:
    text: Text
    if fold(typed) == AUTOMATIC:
        chosen, text = None, notice(address, language, "language.automatic")
    elif chosen := language_named(typed):
        text = notice(address, chosen, "language.chosen")
    else:
        chosen, text = turn.memory.language, language_question(address, language)
    return replace(turn, memory=replace(turn.memory, language=chosen), texts=[*turn.texts, text])


def _names(code: Language) -> set[str]:
    return {code, *(fold(Locale(reader).languages[code]) for reader in LANGUAGES)}
