"""The list of live sources: the shipped file, with the operator's laid over it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveInt,
    SecretStr,
    StringConstraints,
    ValidationError,
    model_validator,
)

from tipline.core.data_files import read_toml, shipped
from tipline.core.errors import TiplineError
from tipline.core.text.folding import fold
from tipline.core.text.language import LANGUAGES, Language
from tipline.core.web.addresses import host_of

Kind = Literal[
    "brave",
    "searxng",
    "google-fact-check",
    "wikipedia",
    "gdelt",
    "medlineplus",
    "feed",
    "wordpress",
    "json",
    "page",
    "site",
]
Site = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9.-]+(/[\w/-]*)?$", to_lower=True)]
KEYED: tuple[Kind, ...] = ("brave", "google-fact-check")


class SourceConfig(BaseModel):
    """One source. docs/live-sources.md describes each field."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    kind: Kind
    url: str = Field(default="", repr=False)
    key: SecretStr | None = None
    enabled: bool = True
    languages: tuple[Language, ...] = LANGUAGES
    params: dict[Language, dict[str, str]] = {}
    sites: tuple[Site, ...] = ()
    engine: bool = False
    links: re.Pattern[str] | None = None
    items: str = ""
    fields: dict[Literal["url", "title", "text", "date"], str] = {}
    queries: PositiveInt = 1
    words: Annotated[int, Field(ge=1, le=30)] = 6
    results: Annotated[int, Field(ge=1, le=20)] = 3
    rate: tuple[PositiveInt, Annotated[float, Field(gt=0)]] = (2, 2.0)
    retries: Annotated[int, Field(ge=0, le=5)] = 1
    cache_minutes: Annotated[NonNegativeFloat, Field(le=525_600)] = 15
    read_pages: bool = True
    store: bool = False
    background: bool = False
    own_url: bool = False
    """The operator gave the address, so it may be a private one."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.url and not host_of(self.url.replace("{language}", "en")):
            raise ValueError("url must start with http:// or https://")
        if "{query}" in self.url.partition("?")[0]:
            raise ValueError("{query} must stand after the ? in url")
        needs = {"site": self.sites, "page": self.url and self.links, "json": self.url and "url" in self.fields}
        if self.kind != "searxng" and not needs.get(self.kind, self.url):
            wanted = {"site": "sites", "page": "url and links", "json": "url and fields.url"}.get(self.kind, "url")
            raise ValueError(f"a source of kind {self.kind} needs {wanted}")
        return self

    @property
    def searches(self) -> bool:
        """False for a list of the latest stories, which is searched here."""
        return self.kind not in ("feed", "json", "page") or "{query}" in self.url

    @property
    def can_be_asked(self) -> bool:
        return bool(self.url) and self.kind != "site" and (self.kind not in KEYED or bool(self.key))


def read_rows(
    own_file: Path | None = None, settings: Mapping[str, Mapping[str, str]] | None = None
) -> list[SourceConfig]:
    """A table named like an earlier one changes only the fields that it gives. `settings` has the last word."""
    path = shipped("tipline.core.web_search", "sources.toml")
    tables: dict[str, dict[str, Any]] = {fold(name): {"name": name} | row for name, row in read_toml(path).items()}
    for layer in (read_toml(own_file) if own_file else {}, settings or {}):
        for name, fields in layer.items():
            if not isinstance(fields, Mapping):
                raise TiplineError(f'Cannot use {own_file}: {name} must stand under a source\'s name, like ["Brave"].')
            table = tables.setdefault(fold(name), {"name": name})
            table |= {**fields, "own_url": table.get("own_url", False) or "url" in fields}
    return [_row(table, own_file or path) for table in tables.values()]


def _row(table: dict[str, Any], path: Path) -> SourceConfig:
    try:
        return SourceConfig.model_validate(table)
    except ValidationError as error:
        problem = error.errors()[0]
        place = " ".join(map(str, (table["name"], *problem["loc"][:1])))
        raise TiplineError(f"Cannot use {path}: {place}: {problem['msg'].removeprefix('Value error, ')}.") from None
