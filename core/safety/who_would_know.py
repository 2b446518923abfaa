"""Whom a reader can ask about a claim that we could not settle."""

from collections.abc import Sequence
from functools import cache

from tipline.core.claims.claim import Claim
from tipline.core.claims.parsing import parsed
from tipline.core.claims.vocabulary import vocabulary
from tipline.core.data_files import read_toml, shipped
from tipline.core.domain.check import Check
from tipline.core.safety.country_scope import countries_in, is_about_home
from tipline.core.safety.directory import Directory
from tipline.core.text.catalogues import say
from tipline.core.text.folding import fold
from tipline.core.text.language import Language


def who_would_know(check: Check, claims: Sequence[Claim], directory: Directory, country: str | None) -> str:
    """Whom to ask about the first unsettled claim. Empty where a caution already says what to do."""
    if check.withheld or check.warns_of_harm or any(one.kind == "warning" for one in check.cautions):
        return ""
    unsettled = {one.claim for one in check.claims if not one.verdict.decided}
    claim = next((one for one in claims if unsettled & {one.text, one.statement}), None)
    return _body(claim, check.language, directory, country) if claim else ""


def _body(claim: Claim, language: Language, directory: Directory, country: str | None) -> str:
    concepts = parsed(claim).concepts
    groups = {vocabulary().groups.get(key) for key in concepts}
    if "election" in concepts:
        if named := countries_in(claim):
            return directory.body("voting", language, named[0])
        at_home = is_about_home(claim)
        return directory.body("voting", language, country) if at_home else say(language, "safety.body.voting")
    if "diseases" in groups or concepts & {"health", "disease", "vaccine", "medicine", "cure"}:
        return say(language, "report.body.health")
    if "figures" in groups:
        return say(language, "report.body.figures")
    named = [one.english for one in claim.entities if one.english and one.key in _listed("worldwide")]
    # "A video on Facebook" and "the police read WhatsApp" are not the company's to answer.
    if named and not claim.about_media and concepts.isdisjoint(_listed("civic")):
        return say(language, "report.body.named", name=named[0])
    return say(language, "report.body.other")


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(map(fold, read_toml(shipped("tipline.core.safety", "countries.toml"))[name].split(",")))
