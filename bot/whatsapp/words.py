"""Commands as plain words, in both directions."""

from functools import cache

from tipline.bot.conversation.answers import ANSWERS, answer_words
from tipline.bot.conversation.commands import language_named
from tipline.bot.conversation.notices import phrase
from tipline.bot.conversation.person import TO_THE_DESK
from tipline.core.data_files import read_toml, shipped
from tipline.core.text.folding import words
from tipline.core.text.language import LANGUAGES, Language
from tipline.core.text.phrase_lists import read_phrases

LONGEST_COMMAND = 60
SHORTEST_LANGUAGE_NAME = 3


@cache
def _table() -> dict[str, dict[str, tuple[str, ...]]]:
    table = read_toml(shipped("tipline.bot.whatsapp", "words.toml"))
    return {
        command: {language: read_phrases(listed) for language, listed in languages.items()}
        for command, languages in table.items()
    }


@cache
def _commands() -> dict[tuple[str, ...], str]:
    lists = ((name, spellings) for name, languages in _table().items() for spellings in languages.values())
    return {tuple(words(word)): name for name, spellings in lists for word in spellings}


def command_in(text: str) -> str | None:
    typed = tuple(words(text)) if len(text) <= LONGEST_COMMAND else ()
    if name := _commands().get(typed):
        return f"/{name}"
    # Only the word that replies show takes a note, since a pasted dialogue may begin "Agent:".
    word, _, note = text.partition(":")
    before_colon = words(word) if len(word) <= LONGEST_COMMAND else []
    for name in TO_THE_DESK:
        if any(words(spellings[0]) == before_colon for spellings in _table()[name].values()):
            return f"/{name} {note.strip()}"
    if len(typed) == 2 and _commands().get(typed[:1]) == "language":
        return "/language auto" if _commands().get(typed[1:]) == "language auto" else f"/language {typed[1]}"
    # "si" and "es" are words too, so a language stands alone only by its name.
    if len(typed) == 1 and len(typed[0]) >= SHORTEST_LANGUAGE_NAME and (language := language_named(typed[0])):
        return f"/language {language}"
    return None


def language_of(text: str) -> Language | None:
    """WhatsApp does not say in which language an app is, but a command's word does."""
    typed = words(text.partition(":")[0]) or words(text)
    for languages in _table().values():
        for language in reversed(LANGUAGES):
            if any(words(word) in (typed, typed[:1]) for word in languages[language]):
                return language
    return None


def word_for(command: str, language: Language) -> str | None:
    name, _, argument = command.removeprefix("/").partition(" ")
    if name == "language" and (chosen := language_named(argument)):
        return phrase(chosen, "language.name").upper()
    if name == "keep":
        return answer_words("no", language)[0].upper()
    if name in ANSWERS:
        return answer_words(name, language)[0].upper()
    spellings = _table().get(f"{name} {argument}") or _table().get(name)
    return spellings[language][0].upper() if spellings else None
