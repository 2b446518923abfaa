"""Judges a URL from its text alone, without opening it."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

import regex
from rapidfuzz.distance import OSA

from tipline.core.data_files import read_toml, shipped
from tipline.core.text.folding import fold
from tipline.core.text.frequencies import frequencies
from tipline.core.web.addresses import host_of, parse, site_of

# Chat apps make a link of anything that looks like a domain, with or without "https://".
_ADDRESS = regex.compile(
    r"(?<![\w.-])(?:https?://(?:[^\s/@]{1,100}@)?(?:[\w-]{1,63}\.){1,8}[\w-]{1,63}"
    r"|(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}(?![\w-]))(?::\d+)?(?:[/?#][^\s<>\"”]*)?",
    regex.I,
)
_DEFANGED = regex.compile(r"(?<![\w@\]-])(?=[\w-]{1,63}\[\.\])")
_DISGUISES = [("rn", "m"), ("vv", "w"), ("0", "o"), ("1", "l"), ("i", "l"), ("3", "e"), ("4", "a"), ("5", "s")]
_LOOKS_LATIN = regex.compile(r"[\p{Cyrillic}\p{Greek}]")
_OPAQUE = regex.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w=.-]{12,}|\d{6,}")
_EMAIL = regex.compile(r"[\w.+-]{1,64}@[\w-]{1,63}\.\w")
_SIGNED_TOKEN = regex.compile(r"\beyJ[\w-]{10,}\.")
_PUBLIC_BODY = regex.compile(r"(?:^|\.)(?:gov|gob|edu|ac)(?:\.[a-z]{2})?$")
_SHORT_KEY = regex.compile(r"/(?=.*[A-Z\d])[\w=-]{2,10}")
SHORTENER_LETTERS = 4
LINK_TRAITS = 10
_MISSPELT_FROM = 6
"""The shortest name tested for misspellings. Shorter ones are one letter away from too many honest names."""


@dataclass(frozen=True)
class _LinkLists:
    brands: frozenset[str]
    official: frozenset[str]
    also_words: frozenset[str]
    governments: regex.Pattern[str]
    cheap_endings: frozenset[str]
    usual_endings: frozenset[str]
    bait: frozenset[str]
    secret_parameters: regex.Pattern[str]
    private_actions: regex.Pattern[str]
    private_pages: regex.Pattern[str]


def addresses_in(text: str) -> list[str]:
    written = (found.rstrip(".,;:!?)") for found in _ADDRESS.findall(text))
    addresses = (one if "://" in one else f"https://{one}" for one in written)
    return [one for one in dict.fromkeys(addresses) if host_of(one)]


def defanged(text: str, spared: Collection[str | None] = ()) -> str:
    """Rewrites URLs as "example[.]com", which no app makes a link of. The rest of each URL is dropped, since it may
    hold a secret token."""
    return _ADDRESS.sub(lambda found: found[0] if found[0] in spared else _host_in(found[0]).replace(".", "[.]"), text)


def refanged(text: str) -> str:
    """Makes links again of the hosts that `defanged` left."""
    return _DEFANGED.sub("https://", text).replace("[.]", ".")


def is_look_alike(url: str) -> bool:
    """Whether the URL imitates the name of a brand or an official site."""
    address, lists, site = parse(url), _lists(), site_of(url)
    host = fold(address.host or "")
    if address.user and "." in address.user:
        return True
    if not host or site in lists.official or _PUBLIC_BODY.search(host):
        return False
    if _LOOKS_LATIN.search(host) and host.rpartition(".")[2].isascii():
        return True
    name, _, ending = site.partition(".")
    if name in lists.brands and ending not in lists.cheap_endings and len(ending.rpartition(".")[2]) == 2:
        # Large firms hold their name in most countries.
        return False
    pieces = regex.split(r"[.-]", host.removesuffix(f".{ending}"))
    baited = ending in lists.cheap_endings or not lists.bait.isdisjoint(pieces)
    return bool(lists.governments.search(host)) or any(
        _imitates(piece, brand, baited=baited) for piece in pieces for brand in lists.brands
    )


def is_personal(url: str) -> bool:
    """Whether opening the URL might use up a one-time link, sign in, confirm something, or tell its sender that the
    reader is there."""
    address, lists = parse(url), _lists()
    whole = f"{address.path}?{address.query_string}#{address.fragment}"
    if address.user or _EMAIL.search(whole) or _SIGNED_TOKEN.search(whole):
        return True
    if lists.private_pages.match(f"{host_of(url).removeprefix('www.')}{address.path}"):
        return True
    names = [*address.query, *regex.findall(r"(\w+)=", address.fragment)]
    if any(lists.secret_parameters.fullmatch(name) for name in names):
        return True
    acts = any(map(lists.private_actions.fullmatch, (*address.parts, host_of(url).partition(".")[0])))
    return acts and any(map(_is_key, (*address.parts, *address.query.values())))


def link_traits(url: str) -> tuple[bool, ...]:
    """What the triage is told of a link's shape, for it to weigh with the words."""
    address, lists, site = parse(url), _lists(), site_of(url)
    name, _, ending = site.partition(".")
    return (
        True,
        site in lists.official or bool(_PUBLIC_BODY.search(host_of(url))),
        is_look_alike(url),
        ending in lists.cheap_endings,
        ending.rpartition(".")[2] in lists.usual_endings,
        _is_common(name),
        len(name) <= SHORTENER_LETTERS,
        not name.isalpha(),
        not lists.bait.isdisjoint(regex.split(r"[.-]", host_of(url))),
        bool(_SHORT_KEY.fullmatch(address.path)),
    )


def _is_key(piece: str) -> bool:
    """Whether part of a URL looks like a secret token, rather than a headline slug with a number in it."""
    return bool(_OPAQUE.fullmatch(piece)) and len(regex.findall(r"(?<![^-_])[a-z]{2,}(?![^-_.])", piece)) < 3


def _imitates(piece: str, brand: str, *, baited: bool) -> bool:
    if brand in _lists().also_words:
        # "Amazon" and "Dialog" name other things too.
        rest = piece.replace(brand, "", 1)
        return (piece == brand and baited) or (brand in piece and rest in _lists().bait) or _disguises(piece, brand)
    if piece == brand or _disguises(piece, brand):
        return True
    if len(brand) < _MISSPELT_FROM:
        return brand in piece and piece.replace(brand, "", 1) in _lists().bait
    return _plain(brand) in _plain(piece) or (OSA.distance(piece, brand) == 1 and not _is_common(piece))


def _disguises(piece: str, brand: str) -> bool:
    return piece != brand and _plain(piece) == _plain(brand) and not _is_common(piece)


def _plain(name: str) -> str:
    for disguise, letter in _DISGUISES:
        name = name.replace(disguise, letter)
    return name


def _is_common(word: str) -> bool:
    return word in frequencies("en") or word in frequencies("es")


def _host_in(written: str) -> str:
    return regex.split(r"[/?#]", written.split("://", 1)[-1] if regex.match(r"(?i)https?:", written) else written)[0]


@cache
def _lists() -> _LinkLists:
    listed = read_toml(shipped("tipline.core.safety", "links.toml"))

    def either(name: str) -> regex.Pattern[str]:
        return regex.compile("|".join(listed[name].split()), regex.I)

    return _LinkLists(
        brands=frozenset(listed["brands"]),
        official=frozenset(" ".join(listed["brands"].values()).split()),
        also_words=frozenset(listed["also_words"].split()),
        governments=either("governments"),
        cheap_endings=frozenset(listed["cheap_endings"].split()),
        usual_endings=frozenset(listed["usual_endings"].split()),
        bait=frozenset(listed["bait"].split()),
        secret_parameters=either("secret_parameters"),
        private_actions=either("private_actions"),
        private_pages=either("private_pages"),
    )
