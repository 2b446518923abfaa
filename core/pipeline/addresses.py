"""The links and phone numbers that a message shares with a checked claim."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from tipline.core.domain.entries import FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.matching.matcher import Matching
from tipline.core.matching.relation import Relation
from tipline.core.safety.links import addresses_in
from tipline.core.safety.screening import MOST_ADDRESSES
from tipline.core.text.cleaning import Cleaned, clean
from tipline.core.text.masking import FEWEST_DIGITS, MASK, masked
from tipline.core.web.addresses import page_key
from tipline.core.web.paywalls import unwrapped

SEPARATORS = " ().-"
LONGEST_PREFIX = 4
"""A country's code, and the digit that some put before a mobile number."""
_PHONE = regex.compile(rf"(?<![\w,])\+?\d(?:[{SEPARATORS}]{{0,2}}\d){{{FEWEST_DIGITS - 1},14}}(?!\d)")
_MISSING_SPACE = regex.compile(r"https://\w+\.\p{Lu}\p{Ll}*")


@dataclass(frozen=True)
class Addresses:
    links: tuple[str, ...]
    phones: tuple[str, ...]
    """As written."""

    @classmethod
    def of(cls, cleaned: Cleaned) -> "Addresses":
        bare = (link for link in addresses_in(cleaned.text) if not _MISSING_SPACE.fullmatch(link))
        # Masking tells a phone number from a date or a round amount.
        phones = [number for number in _PHONE.findall(cleaned.text) if MASK in masked(number)]
        return cls((*cleaned.links, *bare)[:MOST_ADDRESSES], tuple(phones[:MOST_ADDRESSES]))

    @classmethod
    def checked_by(cls, fact_check: FactCheck) -> "Addresses":
        """Those in its claim alone. Its summary may name the address that the publisher warns of."""
        return cls.of(clean(fact_check.claim))

    def has(self, address: str) -> bool:
        return self.has_phone(address) if _PHONE.fullmatch(address) else self.has_link(address)

    def has_link(self, link: str) -> bool:
        return any(page_key(unwrapped(link)) == page_key(unwrapped(own)) for own in self.links)

    def has_phone(self, phone: str) -> bool:
        """With or without its country's code."""
        pairs = (sorted((digits(phone), digits(own)), key=len) for own in self.phones)
        return any(long.endswith(short) and len(long) - len(short) <= LONGEST_PREFIX for short, long in pairs)

    def replaced_in(self, sent: "Addresses") -> bool:
        """Whether a message gives another link where these hold a link, or another number where they hold one."""
        links, phones = sent.links if self.links else (), sent.phones if self.phones else ()
        return not (all(map(self.has_link, links)) and all(map(self.has_phone, phones)))


def vouched_for(matchings: Sequence[Matching], *relations: Relation) -> Addresses:
    """The addresses in the claims, so related to a message's, that were found true."""
    near = (one.fact_check for matching in matchings for relation in relations for one in matching.of(relation))
    named = [Addresses.checked_by(one) for one in near if one.verdict == Verdict.TRUE and one.tier < 3]
    links, phones = (link for one in named for link in one.links), (phone for one in named for phone in one.phones)
    return Addresses(tuple(links), tuple(phones))


def digits(phone: str) -> str:
    """Without the zeros that are dialled before it."""
    return str(int("".join(filter(str.isdecimal, phone))))
