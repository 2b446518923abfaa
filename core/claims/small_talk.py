"""Messages that say nothing to check: a greeting, or "is this true?" about something sent apart."""

from functools import cache

from tipline.core.data_files import read_toml, shipped
from tipline.core.text.folding import words

_LONGEST = 200


def is_greeting(text: str) -> bool:
    """A hello, a thank-you or a goodbye, and nothing else."""
    return is_thanks(text) or _made_of(text, "greetings", "around_greetings")


def is_thanks(text: str) -> bool:
    return _made_of(text, "thanks", "greetings", "around_greetings")


def is_bare_question(text: str) -> bool:
    """Whether the text asks for a check without saying of what, as "Is this true?" does."""
    return (bool(text.strip()) and not text.strip("¿?!¡ \n.") and "?" in text) or _made_of(
        text, "questions", "around_questions", "thanks", "greetings", "around_greetings"
    )


def _made_of(text: str, needed: str, *allowed: str) -> bool:
    if len(text) > _LONGEST:
        return False
    lists, found = _lists(), words(text)
    listed = (any(word in lists[name] for name in (needed, *allowed)) for word in map(_unstretched, found))
    return all(listed) and not lists[needed].isdisjoint(map(_unstretched, found))


def _unstretched(word: str) -> str:
    """Collapses repeated letters, so that "holaaa" reads as "hola"."""
    return "".join(letter for letter, before in zip(word, f" {word}", strict=False) if letter != before)


@cache
def _lists() -> dict[str, frozenset[str]]:
    lists = read_toml(shipped("tipline.core.claims", "small_talk.toml"))
    return {name: frozenset(map(_unstretched, words(listed))) for name, listed in lists.items()}
