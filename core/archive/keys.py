"""Keys for exact look-ups, which stay the same when a text or a URL is copied around."""

import hashlib
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

import regex

from tipline.core.text.folding import fold
from tipline.core.web.trackers import TRACKER

TRACKING = regex.compile(f"{TRACKER.pattern}|ref")
# Signs that change a claim's meaning stay: "-5%" is not "5".
MEANINGFUL = regex.compile(r"(?<!\w)[-−+]?\d+(?:[.,:/]\d+)*|[\p{L}\p{M}]+|\d+|[%<>\p{Sc}]")


def text_key(text: str) -> str:
    return _digest(" ".join(MEANINGFUL.findall(fold(text))))


def url_key(url: str) -> str:
    try:
        address = urlsplit(url.strip() if "//" in url else f"//{url.strip()}")
    except ValueError:
        return _digest(url)
    host = regex.sub(r"^(www|m|amp)\.", "", address.hostname or "")
    path = unquote(address.path).rstrip("/").removesuffix("/amp")
    query = sorted(pair for pair in parse_qsl(address.query) if not TRACKING.fullmatch(pair[0]))
    return _digest(f"{host}{path}?{urlencode(query)}")


def rating_key(publisher: str, rating: str) -> str:
    """Only case and spacing are ignored: "True?" is not "True", nor "Sí" "Si"."""
    return _digest("\n".join(" ".join(text.casefold().split()) for text in (publisher, rating)))


def picture_key(preview: str) -> str:
    """The key of a sent picture, from its base64 preview."""
    return _digest(preview)


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).hexdigest()
