"""Fits and measures the models of `core/claims/traits.py`.

    python benchmarks/claim_traits.py [--show] [--held-out] [--write] [--library]

The examples are the sections of labels/claim_traits.txt, and every claim and wording of the library:

    alert                    a live hazard alert, curfew, closure or polling notice
    present, present local   any other claim whose time is the present
    hearsay                  the present is named, but is not the claim's time
    past, general, local     a disaster of the past, a lasting claim, undated news
    rule                     a law, fee, benefit, tax or visa rule
    topic                    a subject, of which nothing is said
    library alert, library rule   the addresses of the library's entries of those kinds

`lore` is fitted on the sentences that the hazard-warning list finds: those that are no live alert.

A fifth is held out by hash, an entry's wordings together. The rest is cross-validated, and only its errors are shown.
`--write` fits on everything. `--library` counts the entries that would not lend to their own wordings.
"""

import argparse
import json
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from zlib import crc32

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from tipline.core.archive.library import read_library
from tipline.core.claims.parsing import parsed
from tipline.core.claims.recency import ASIDE_FROM, present_times
from tipline.core.claims.traits import Trait, features
from tipline.core.claims.understanding import RULE_FROM, TOPIC_FROM, understand
from tipline.core.data_files import shipped
from tipline.core.domain.entries import FactCheck
from tipline.core.matching.matcher import Matching
from tipline.core.matching.relation import Neighbour, Relation
from tipline.core.matching.verdict_reuse import reuse_verdict
from tipline.core.safety.country_scope import scope_to_country
from tipline.core.safety.warnings import LORE_FROM, is_explicit, listed_warnings, with_listed_warnings

LABELS = Path(__file__).parent / "labels" / "claim_traits.txt"
FOLDS = 5
SMALLEST_WEIGHT = 0.1
THRESHOLDS: dict[Trait, float] = {
    "alert": 0.5,
    "lore": LORE_FROM,
    "aside": ASIDE_FROM,
    "rule": RULE_FROM,
    "topic": TOPIC_FROM,
}


@dataclass(frozen=True)
class Example:
    text: str
    features: dict[str, float]
    holds: bool
    fold: int
    """0 is held out."""


def sections() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for line in LABELS.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = found.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            section.append(line)
    return found


def library() -> Iterator[tuple[FactCheck, str]]:
    """Each entry, with its claim among its wordings, and its section."""
    listed = sections()
    for entry in read_library():
        kind = next((name for name in ("alert", "rule") if entry.url in listed[f"library {name}"]), None)
        whole = entry.model_copy(update={"wordings": (entry.claim, *entry.wordings)})
        yield whole, kind or ("present" if entry.timeless else "general")


def examples() -> dict[Trait, list[Example]]:
    rows = [(text, name, text) for name, texts in sections().items() if "library" not in name for text in texts]
    rows += [(text, name, entry.url) for entry, name in library() for text in entry.wordings]
    found: dict[Trait, list[Example]] = {trait: [] for trait in THRESHOLDS}
    for text, name, group in rows:
        claim, fold = understand(text), crc32(group.encode()) % FOLDS
        parts = parsed(claim)
        whole, times = features(parts), present_times(parts)
        found["alert"].append(Example(text, whole, name == "alert", fold))
        for _, sentence in listed_warnings(claim):
            found["lore"].append(Example(text, features(sentence), name != "alert", fold))
        found["topic"].append(Example(text, whole, name == "topic", fold))
        if name not in ("present local", "local", "topic"):
            # News of a price or a ban may well be a rule too.
            found["rule"].append(Example(text, whole, name == "rule", fold))
        if times and name in ("hearsay", "alert", "present", "present local"):
            found["aside"] += [
                Example(text, features(parts, at), name == "hearsay" or at != times[-1], fold) for at in times
            ]
    return found


def fit(learnt: list[Example]) -> dict[str, float]:
    """The weight of each feature; that of "" is the intercept."""
    columns = DictVectorizer()
    rows = columns.fit_transform([one.features for one in learnt])
    model = LogisticRegression(C=5, class_weight="balanced", max_iter=500).fit(rows, [one.holds for one in learnt])
    weights = zip(columns.feature_names_, model.coef_[0].tolist(), strict=True)
    kept = {name: round(weight, 2) for name, weight in weights if abs(weight) >= SMALLEST_WEIGHT}
    return kept | {"": round(float(model.intercept_[0]), 2)}


def measure(trait: Trait, labelled: list[Example], *, held_out: bool, show: bool) -> set[str]:
    """Prints the error rates, and returns the texts in which the trait was found."""
    scored = []
    for fold in (0,) if held_out else range(1, FOLDS):
        weights = fit([one for one in labelled if one.fold not in (0, fold)])
        for one in (one for one in labelled if one.fold == fold):
            odds = weights[""] + sum(weights.get(name, 0) * value for name, value in one.features.items())
            scored.append((one, 1 / (1 + math.exp(-odds))))
    count = Counter((one.holds, chance >= THRESHOLDS[trait]) for one, chance in scored)
    found, alarms = count[True, True], count[False, True]
    print(f"{trait}: found {found}/{found + count[True, False]}, false alarms {alarms}/{alarms + count[False, False]}")
    for one, chance in scored if show and not held_out else ():
        if one.holds != (chance >= THRESHOLDS[trait]):
            print(f"  {'missed' if one.holds else 'fired'} {chance:.2f} {one.text}")
    return {one.text for one, chance in scored if chance >= THRESHOLDS[trait]}


def measure_all(*, held_out: bool, show: bool) -> None:
    labelled = examples()
    found = {trait: measure(trait, own, held_out=held_out, show=show) for trait, own in labelled.items()}
    listed = {one.text for one in labelled["lore"]}
    warned = found["alert"] | (listed - found["lore"]) | {one for one in listed if is_explicit(one, understand(one))}
    count = Counter((one.holds, one.text in warned) for one in labelled["alert"] if (one.fold == 0) == held_out)
    print(f"alert, with the list: found {count[True, True]}, missed {count[True, False]},", end=" ")
    print(f"false alarms {count[False, True]}")


def refusals(*, show: bool) -> None:
    """An alert or an old rule is rightly refused. Any other entry should lend to all of its wordings."""
    count, today = Counter[str](), datetime.now(UTC).date()
    for entry, name in library():
        same, refused = Neighbour(entry, understand(entry.claim), Relation.SAME, 1.0), []
        for text in entry.wordings:
            matching = with_listed_warnings(Matching(understand(text), neighbours=(same,)), today)
            lent = reuse_verdict(scope_to_country(matching, entry.country or "LK"), "en", today)
            refused += [text] if not lent else []
        kind = name if name in ("alert", "rule") else "other"
        count.update({f"{kind} entries": 1, f"{kind} entries refused": bool(refused)})
        count.update({f"{kind} texts": len(entry.wordings), f"{kind} texts refused": len(refused)})
        if show and refused and kind == "other":
            print(f"  {len(refused)} refused: {refused[0]}")
    print(*(f"{name}: {number}" for name, number in sorted(count.items())), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for flag in ("--show", "--held-out", "--write", "--library"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args()
    if options.library:
        refusals(show=options.show)
    elif options.write:
        weights = {trait: fit(labelled) for trait, labelled in examples().items()}
        text = json.dumps(weights, ensure_ascii=False, separators=(",", ":"))
        shipped("tipline.core.claims", "traits.json").write_text(text + "\n", encoding="utf-8")
    else:
        measure_all(held_out=options.held_out, show=options.show)


if __name__ == "__main__":
    main()
