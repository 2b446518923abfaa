"""Hiding personal details: codes, card and identity numbers always; phones, accounts and addresses where needed."""

from collections.abc import Iterable

import regex

from tipline.core.text.cleaning import HIDDEN, clean

MASK = "•••"
FEWEST_DIGITS = 7
_HANDLE = regex.compile(r"(?<![\w@])@\w(?:[\w.]{0,40}\w)?")
_ADDRESS = regex.compile(
    r"[\w.+'-]{1,64}(?:@| @ | ?[\[(](?:at|arroba)[\])] ?)[\w-]{1,63}(?:(?:\.| ?[\[(]dot[\])] ?)[\w-]{1,63})+"
    r"|[\w.+-]{1,64}@\w{2,63}"
    r"|(?:https?://)?(?:www\.)?\b(?:wa\.me|t\.me|(?:chat\.whatsapp|facebook|fb|instagram|tiktok|twitter|x)\.com)/\S+",
    regex.I,
)
# An IBAN, and a wallet's address.
_LETTERED = regex.compile(
    r"\b(?i:[A-Z]{2})\d\d(?:[ -]?(?:[A-Z]{4}|[A-Z\d]{0,3}\d[A-Z\d]{0,3})){3,8}\b"
    r"|\b(?=[A-Za-z]{0,60}\d)[A-Za-z\d]{24,100}\b"
)
_DIGITS = regex.compile(r"(?:\+ ?)?\(?\d(?:(?: ?[\p{Pd}./] ?|\) ?-?| ?\(| {1,2})?\d)+")
_YEAR = r"(?:19|20)\d\d"
_NOT_PERSONAL = regex.compile(
    rf"{_YEAR}(?:\W{{1,3}}{_YEAR})+|(?:{_YEAR}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]{_YEAR})(?: \d\d?(?:\.\d\d)?)?"
    # A round amount, and one with thousands' points that is too short for a phone number.
    r"|[1-9]\d{0,2}(?:[. ]?\d{3})?(?:[. ]?000){2,}|[1-9]\d?[. ]?\d00[. ]?000|[1-9]\d?\.\d{3}\.\d{3}"
)
_CODE_WORD = (
    r"(?:\b(?:(?<!(?:penal|zip|postal|area) )codes?|c[oó]digo(?! (?:penal|postal|civil))|otp|pin|nip|cvv|cvc|passcode"
    r"|password|clave|contraseña|kethaya|murapadaya|verification|verificación)\b|(?:කේත|මුරපද|කෝඩ්|ඕටීපී)\S*|පින්(?!\w))"
)
_ID_WORD = (
    r"(?:\b(?:nic|id|dni|nie|ssn|c[eé]dula|cuil|passport|pasaporte|identity|identidad|card|tarjeta)\b"
    r"|(?:හැඳුනුම්|අයිඩී|පාස්පෝට්|කාඩ්)\S*)"
)
_IS = r"\W{0,3}(?:(?:number|no|is|was|es|era|eka|එක|අංකය|thamai)\W{1,3}){0,2}"
_NOT_AN_AMOUNT = r"(?<![$€£]|\b(?:rs|lkr|usd|රු)\.? ?)(?!\d*000\b)"
_LONG_CODE = rf"{_NOT_AN_AMOUNT}(?:(?:[A-Z]-)?\d{{5,8}}|\d{{3}}[ -]\d{{3}})"
_SECRETS = {
    "card": rf"(?!{_YEAR}\W{_YEAR})[2-6]\d{{3}}(?:(?:[ .-]?\d{{4}}){{3}}|[ -]?\d{{6}}[ -]?\d{{5}})(?<!0{{6}})",
    "CVV after a card": r"(?<=\d{4}[ .-]?\d{4}[ .-]?\d{4}[ .-]?\d{4},? )\d{3}",
    "Sri Lankan NIC": rf"\d{{9}} ?[VX]|{_YEAR}[0-35-8]\d{{7}}(?<!0{{6}})",
    "Spanish DNI or NIE": r"(?:[XYZ]-?\d{7}|\d{8})-?[A-Z]",
    "Mexican CURP": r"[A-Z]{4}\d{6}[HM][A-Z]{5}\w\d",
    "social security number": r"\d{3}-\d\d-\d{4}",
    "named number": rf"(?<={_ID_WORD}{_IS})(?:[A-Z]{{0,2}}\d{{6,19}}|\d{{1,3}}(?:\.\d{{3}}){{2,3}})(?<!000)",
    "named code": rf"(?<={_CODE_WORD}{_IS})\d{{3,8}}(?:[ -]\d{{3}})?(?!(?<=00) [A-Z]{{4}})",
    "named password": rf"(?<={_CODE_WORD}{_IS})(?=[A-Z]*\d)(?=\d*[A-Z])[A-Z\d@#]{{5,30}}",
    "code near its name": rf"(?<={_CODE_WORD}.{{0,60}}){_LONG_CODE}|{_LONG_CODE}(?=.{{0,60}}{_CODE_WORD})",
    "code first": rf"\d{{3,8}}(?:[ -]\d{{3}})?(?= (?:is your|as your|es [ts]u|como [ts]u) .{{0,30}}{_CODE_WORD})",
    "short code last": rf"(?<={_CODE_WORD}[^.!?]{{0,40}}(?: is| es|:) ){_NOT_AN_AMOUNT}(?!{_YEAR})\d{{4}}(?! ?\w)",
}
_SECRET = regex.compile(
    # It is a whole token, and no part of a link, a date or a longer figure.
    r"(?<![\w/+])(?=[A-Z@#-]{0,30}\d)(?<![?&]\w{1,30}=|\d[.,\p{Pd}]|(?<!\d{3})\d (?=\d{3}\b))"
    rf"(?:{'|'.join(_SECRETS.values())})"
    r"(?![A-Z\d%]|[.,\p{Pd}]\d|(?<!\d{4}) \d{3}\b)",
    regex.I | regex.S,
)


def without_secrets(text: str) -> str:
    """Hides card and identity numbers, and a one-time code, PIN or password near a word that calls it one. Amounts
    stay. The text never grows."""
    return _SECRET.sub(HIDDEN, text)


def handles_in(text: str) -> tuple[str, ...]:
    """As they read in a claim, where cleaning has made plain words of them."""
    return tuple(dict.fromkeys(filter(None, (clean(handle).text for handle in _HANDLE.findall(text)[:50]))))


def masked(text: str, handles: Iterable[str] = ()) -> str:
    """An exact amount of seven digits or more, with no separators, looks like an account and is hidden too."""
    for pattern in (_ADDRESS, _HANDLE, _LETTERED):
        text = pattern.sub(MASK, text)
    for handle in sorted(handles, key=len, reverse=True):
        text = regex.sub(rf"(?<!\w){regex.escape(handle)}(?!\w)", MASK, text)
    return _DIGITS.sub(_unless_public, without_secrets(text).replace(HIDDEN, MASK))


def _unless_public(found: regex.Match[str]) -> str:
    is_short = sum(map(str.isdigit, found[0])) < FEWEST_DIGITS
    return found[0] if is_short or _NOT_PERSONAL.fullmatch(found[0]) else MASK
