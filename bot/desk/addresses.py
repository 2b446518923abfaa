"""Reading a digest recipient's address, from the settings or from the desk's form."""

import re
from email.utils import parseaddr

from tipline.core.text.display import one_line
from tipline.core.text.language import LANGUAGES, Language

EMAIL = "email"
LONGEST_ADDRESS = 254
RECIPIENT = re.compile(
    rf"(?:(?P<language>{'|'.join(LANGUAGES)})\s*=\s*)?"
    r"(?:telegram:\s*(?P<telegram>-?\d{1,20})|whatsapp:\s*\+?(?P<whatsapp>\d[\d ()-]{5,22})"
    r"|(?:mailto:)?(?P<email>[\w.+'-]+@[\w.-]+))",
    re.ASCII | re.IGNORECASE,
)
# An email address with an empty label, or a phone number without its country's code.
_UNDELIVERABLE = re.compile(r"(^|[.@])[.@]|\.$|^whatsapp:\+0")


def parse_recipient(text: str) -> tuple[Language, str, str] | None:
    """Returns the language, channel and address in a text such as "si=telegram:-100123"."""
    if not (parts := RECIPIENT.fullmatch(text.strip())):
        return None
    language: Language = next((one for one in LANGUAGES if one == (parts["language"] or "").lower()), "en")
    channel = parts.lastgroup or ""
    address = "whatsapp:+" + re.sub(r"\D", "", parts[channel]) if channel == "whatsapp" else parts[channel]
    return language, channel, address


def parse_form(language: str, channel: str, typed: str) -> tuple[Language, str, str] | None:
    """Like `parse_recipient`, for an address that may be pasted from a mail program or a phone's contacts."""
    if len(typed := one_line(typed).lower()) > LONGEST_ADDRESS:
        return None
    if channel == EMAIL:
        address = parseaddr(typed)[1] if "<" in typed and typed.count("@") == 1 else typed
    else:
        number = re.sub(r"[ ().]|(?<=[\d) ])[-‑–]", "", typed.removeprefix(f"{channel}:").strip())
        address = f"{channel}:{number.removeprefix('00')}"
    found = parse_recipient(f"{language}={address}")
    return found if found and found[1] == channel and not _UNDELIVERABLE.search(found[2]) else None
