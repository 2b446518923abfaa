"""Each country's helplines, and the official bodies that announce warnings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from tipline.core.data_files import read_toml, shipped
from tipline.core.domain.caution import Topic
from tipline.core.errors import TiplineError
from tipline.core.safety.danger import Danger
from tipline.core.text.catalogues import say
from tipline.core.text.countries import Country, country_name
from tipline.core.text.language import Language

WORLD_DIRECTORY = "https://findahelpline.com"
Helpline = Danger | Literal["scam"]


class Service(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    si: str = ""
    es: str = ""
    contact: str
    source: str = ""

    def shown(self, language: Language) -> str:
        return f"{getattr(self, language, '') or self.name}: {self.contact}"


class Services(BaseModel):
    model_config = ConfigDict(extra="forbid")

    languages: list[Language] = []
    emergency: list[Service] = []
    self_harm: list[Service] = []
    scam: list[Service] = []
    hazard: list[Service] = []
    curfew: list[Service] = []
    closure: list[Service] = []
    voting: list[Service] = []

    def shown(self, need: Helpline | Topic, language: Language) -> list[str]:
        return [service.shown(language) for service in getattr(self, need)]


class Directory:
    def __init__(self, extra: Sequence[Path] = ()) -> None:
        self._countries: dict[str, Services] = {}
        for path in (shipped("tipline.core.safety", "directory.toml"), *extra):
            self._countries |= _read(path)

    def help(self, danger: Danger, language: Language, country: str | None) -> str:
        """Returns the whole reply to someone in danger."""
        paragraphs = [[say(language, f"safety.{danger}"), *self._numbers(danger, language, country)]]
        if danger == "self_harm":
            paragraphs[0].append(say(language, "safety.self_harm.elsewhere", directory=WORLD_DIRECTORY))
            paragraphs.append([say(language, "safety.self_harm.now"), *self._numbers("emergency", language, country)])
        paragraphs.append([say(language, "safety.only_a_bot")])
        return "\n\n".join(map("\n".join, paragraphs))

    def help_if_needed(self, danger: Danger, language: Language, country: str | None) -> str:
        """Returns the short advice for a message that may be from someone in danger."""
        return "\n".join([say(language, f"safety.{danger}.unsure"), *self._numbers(danger, language, country)])

    def where_to_report(self, language: Language, country: str | None) -> str:
        bodies = self._numbers("scam", language, country)
        return "\n".join([say(language, "safety.scam.report" if bodies else "safety.scam.report.police"), *bodies])

    def whom_to_ask(self, topic: Topic, language: Language, country: str | None) -> str:
        """Returns the sentence that says which official body to ask."""
        body = self.body(topic, language, country)
        return say(language, "safety.ask.voting" if topic == "voting" else "safety.ask", body=body)

    def body(self, topic: Topic, language: Language, country: str | None) -> str:
        """With no country, a body is named only if the language implies a single country."""
        likely = self._likely(language, country)
        bodies = self._countries[likely[0]].shown(topic, language) if len(likely) == 1 else []
        return "; ".join(bodies) or say(language, f"safety.body.{topic}")

    def _numbers(self, need: Helpline, language: Language, country: str | None) -> list[str]:
        listed = {code: self._countries[code].shown(need, language) for code in self._likely(language, country)}
        if country:
            return [f"• {line}" for line in listed.get(country, [])]
        return [f"• {country_name(code, language)} — {'; '.join(lines)}" for code, lines in listed.items() if lines]

    def _likely(self, language: Language, country: str | None) -> list[str]:
        if country:
            return [country] if country in self._countries else []
        return [code for code, services in self._countries.items() if language in services.languages]


def _read(path: Path) -> dict[str, Services]:
    try:
        return TypeAdapter(dict[Country, Services]).validate_python(read_toml(path))
    except ValidationError as error:
        problem = error.errors()[0]
        raise TiplineError(f"Cannot use {path}: {' '.join(map(str, problem['loc']))}: {problem['msg']}.") from None
