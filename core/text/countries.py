"""Countries' codes and names."""

from functools import cache
from typing import Annotated

from babel import Locale
from pydantic import AfterValidator

from tipline.core.text.folding import fold
from tipline.core.text.language import LANGUAGES, Language

_NOT_COUNTRIES = frozenset({"EU", "EZ", "UN", "QO", "XA", "XB", "ZZ"})
_ALSO = {"uk": "GB", "usa": "US", "eeuu": "US", "ee. uu.": "US", "srilanka": "LK", "ලංකාව": "LK"}


def country_code(written: str) -> str | None:
    """From an ISO 3166 code, or a name in one of our languages."""
    return _codes().get(fold(written))


def country_name(code: str, language: Language) -> str:
    return str(Locale(language).territories.get(code, code))


@cache
def country_names(language: Language) -> list[tuple[str, str]]:
    """Each country's code and name, in the order of the names."""
    return sorted(((code, country_name(code, language)) for code in {*_codes().values()}), key=lambda one: fold(one[1]))


def _required(written: str) -> str:
    if code := country_code(written):
        return code
    raise ValueError("give a country's two-letter code, such as LK, ES or MX")


Country = Annotated[str, AfterValidator(_required)]


@cache
def _codes() -> dict[str, str]:
    codes = [code for code in map(str, Locale("en").territories) if code.isalpha() and code not in _NOT_COUNTRIES]
    named = {fold(country_name(code, language)): code for language in LANGUAGES for code in codes}
    return named | _ALSO | {code.lower(): code for code in codes}
