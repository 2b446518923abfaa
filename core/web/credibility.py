"""How far a page can be trusted, from its address alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, ValidationError

from tipline.core.data_files import read_toml, shipped
from tipline.core.domain.entries import Tier
from tipline.core.errors import TiplineError
from tipline.core.web.addresses import host_of, parse


def _domain(written: str) -> str:
    """Returns the domain of a list entry, without the scheme and "www." of a pasted URL."""
    url = written if "://" in written else f"https://{written.lstrip('*.')}"
    if not host_of(url) or " " in written:
        raise ValueError("it is not a domain")
    return host_of(url).removeprefix("www.") + parse(url).path.lower().rstrip("/")


Names = dict[Annotated[str, BeforeValidator(_domain)], str]


class CredibilityFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    unedited_hosts: set[str] = set()
    unedited_paths: set[str] = set()
    government: dict[Annotated[str, StringConstraints(pattern="^[A-Za-z]{2}$", to_upper=True)], Names] = {}
    fact_checkers: Names = {}
    tier1: Names = {}
    tier2: Names = {}
    tier3: Names = {}
    blocked: Names = {}


@dataclass(frozen=True)
class Listing:
    name: str = ""
    tier: Tier = 3
    government: str | None = None
    blocked: bool = False
    checks_facts: bool = False


class Credibility:
    """Rates sites from domain lists. A listed domain covers its subdomains, whole labels only, and the most specific
    listing decides."""

    def __init__(self, extra: Sequence[Path] = ()) -> None:
        self._listings: dict[str, Listing] = {}
        self._unedited_hosts: set[str] = set()
        self._unedited_paths: set[str] = set()
        for path in (shipped("tipline.core.web", "credibility.toml"), *extra):
            file = _read(path)
            self._listings |= dict(_listings(file))
            self._unedited_hosts |= file.unedited_hosts
            self._unedited_paths |= file.unedited_paths

    def tier(self, url: str) -> Tier:
        listing, labels, folders = self._find(url)
        if self.blocked(url) or self._unedited_hosts & set(labels) or self._unedited_paths & set(folders):
            return 3
        return listing.tier

    def blocked(self, url: str) -> bool:
        return any(listing.blocked for listing, _, _ in self._matches(url))

    def checks_facts(self, url: str) -> bool:
        return self._find(url)[0].checks_facts and self.tier(url) == 1

    def fact_checkers(self) -> dict[str, str]:
        """Each fact-checker's name, by its domain and path. A blocked site has an empty one, since it may lie under a
        fact-checker's domain."""
        urls = {place: f"https://{place}" for place, one in self._listings.items() if one.checks_facts or one.blocked}
        return {place: self.publisher(url) if self.checks_facts(url) else "" for place, url in urls.items()}

    def publisher(self, url: str) -> str:
        return self._find(url)[0].name or host_of(url).removeprefix("www.")

    def government(self, url: str) -> str | None:
        """Returns the upper-case ISO 3166 code of the government that owns the site, or "EU" for the European Union."""
        return next((listing.government for listing, _, _ in self._matches(url) if listing.government), None)

    def _find(self, url: str) -> tuple[Listing, list[str], list[str]]:
        return next(self._matches(url), (Listing(), [], []))

    def _matches(self, url: str) -> Iterator[tuple[Listing, list[str], list[str]]]:
        """Yields each listing that covers the URL, most specific first, with the host labels and path segments left
        over."""
        labels = host_of(url).split(".")
        folders = [folder for folder in parse(url).path.lower().split("/") if folder]
        for start in range(len(labels)):
            for depth in range(min(len(folders), 4), -1, -1):
                if listing := self._listings.get("/".join([".".join(labels[start:]), *folders[:depth]])):
                    yield listing, labels[:start], folders[depth:]


def _read(path: Path) -> CredibilityFile:
    try:
        return CredibilityFile.model_validate(read_toml(path))
    except ValidationError as error:
        problem = error.errors()[0]
        place = " ".join(map(str, problem["loc"][:3]))
        raise TiplineError(
            f'Cannot use {path}: {place}: {problem["msg"]}; a row is "example.org" = "Name", under a heading such as'
            " [tier2]."
        ) from None


def _listings(file: CredibilityFile) -> Iterator[tuple[str, Listing]]:
    for country, names in file.government.items():
        yield from ((domain, Listing(name, 1, country)) for domain, name in names.items())
    yield from ((domain, Listing(name, 1, checks_facts=True)) for domain, name in file.fact_checkers.items())
    tiers: dict[Tier, Names] = {1: file.tier1, 2: file.tier2, 3: file.tier3}
    for tier, names in tiers.items():
        yield from ((domain, Listing(name, tier)) for domain, name in names.items())
    yield from ((domain, Listing(name, blocked=True)) for domain, name in file.blocked.items())
