"""What to do about an emergency, a scam, harmful advice or a shared code. A reply opens with it."""

from tipline.core.domain.caution import Caution
from tipline.core.safety.directory import Directory
from tipline.core.safety.screening import SURE, Screening
from tipline.core.safety.triage import SIGNS
from tipline.core.text.catalogues import say
from tipline.core.text.language import Language

MOST_SIGNS = 3


def harm_cautions(screening: Screening, language: Language, directory: Directory) -> list[Caution]:
    """The most urgent first."""
    cautions = []
    if danger := screening.danger:
        text = directory.help_if_needed(danger, language, screening.country)
        cautions.append(Caution(kind="danger", text=text, confidence=screening.chances[danger]))
    if screening.scam:
        cautions.append(_scam(screening, language, directory))
    if screening.shows("health"):
        text = say(language, "safety.health")
        cautions.append(Caution(kind="health", text=text, confidence=screening.chances["health"]))
    if screening.has_secret:
        cautions.append(Caution(kind="secret", text=say(language, "safety.secret")))
    return cautions


def victims_advice(language: Language, directory: Directory, country: str | None) -> str:
    return f"{say(language, 'safety.victim')}\n\n{directory.where_to_report(language, country)}"


def _scam(screening: Screening, language: Language, directory: Directory) -> Caution:
    confidence = max(screening.chances.get("scam", 0), SURE if screening.look_alike else 0)
    # The signs were fitted on scams alone, so of any other text they say nothing.
    seen = filter(screening.shows, SIGNS) if screening.shows("scam") else ()
    signs = [*sorted(seen, key=lambda sign: -screening.chances[sign])[:MOST_SIGNS]]
    listed = [sign for sign in SIGNS if sign in signs] + ["look_alike"] * screening.look_alike
    paragraphs = (
        "\n".join([say(language, "safety.scam"), *(f"• {say(language, f'safety.scam.{sign}')}" for sign in listed)]),
        say(language, "safety.scam.advice"),
        directory.where_to_report(language, screening.country),
    )
    heading = say(language, "safety.scam.heading") if confidence >= SURE else ""
    return Caution(kind="scam", text="\n\n".join(paragraphs), heading=heading, confidence=confidence)
